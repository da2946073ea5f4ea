/** Own data for one workspace: the parts that it puts in its sidebar and on its plot. */

import { el, setText } from "../../lib/dom.js";
import { chosen } from "../../lib/format.js";
import { effect } from "../../lib/signal.js";
import { action, linkButton } from "../../ui/buttons.js";
import { closeSheet, openSheet } from "../../ui/dialog.js";
import { acceptTables } from "../../ui/drops.js";
import { icon } from "../../ui/icons.js";
import { onDemand } from "../../ui/lazy.js";
import { Drawing } from "./drawing.js";
import { counted, MOST_POINTS, rowsText } from "./selection.js";
import { drawOn } from "./sheet.js";
import { sliceControls } from "./slice.js";
import { copyOf, FEWEST_TO_SPLIT, isOwn } from "./source.js";
import { tableSummary } from "./summary.js";
import { awaited } from "./table-store.js";
import { choiceOf, selectionOf, tableFor } from "./tabular.js";
import { toolbar } from "./toolbar.js";

/** @import { Experiment } from "../experiment.js" */
/** @import { Sample } from "../../plot/sample.js" */

/** Where the sidebar stands beside the plot, as in workspace.css. */
const WIDE = matchMedia("(width >= 1100px)");
const QUICK_ROWS = 2000;
const NO_ORIGIN = { classes: null, names: null, dates: null };

const loadDialog = onDemand(() => import("./dialog.js"));
const loadPredicting = onDemand(() => import("./predict-dialog.js"));

/** @param {import("../trainer.js").Run} run */
const isOfOwn = ({ spec, sample }) => spec.data.kind === "points" || sample.axes.tabular;

/**
 * How many points there are, which are left out, and how the rest are split.
 * @param {Experiment} owner
 */
function census({ spec, run, task }) {
  const { data } = spec.value;
  const table = tableFor(data);
  const selected = table && selectionOf(data, task);
  const count = selected?.x.length ?? data.points.length;
  const text =
    table && selected
      ? rowsText(table, choiceOf(data, task), selected.usable, count)
      : `${counted(count, "point")}.`;
  const splits = run.value && isOfOwn(run.value) ? run.value.sample.data : null;
  if (task === "unsupervised" || !splits) return text;
  const { train, validation, test } = splits;
  if (!validation && !test) {
    const wanted = data.validation_fraction || data.test_fraction;
    return wanted ? `${text} None is held out until ${FEWEST_TO_SPLIT} have an answer.` : text;
  }
  const parts = Object.entries({ training: train, validation, test }).flatMap(([name, split]) =>
    split
      ? [`${chosen(split.x.length - (table ? (split.y?.filter((y) => y === null).length ?? 0) : 0))} ${name}`]
      : [],
  );
  return `${text} Split: ${parts.join(", ")}.`;
}

/**
 * Another size of sample that is worth offering: fewer rows if these are refused or slow, else all; or 0.
 * @param {ReturnType<typeof selectionOf>} selected
 * @param {Api.Problem[]} problems
 */
function sizeToOffer({ x, usable }, problems) {
  if (x.length > QUICK_ROWS) return QUICK_ROWS;
  if (x.length >= 100 && problems.some(({ msg }) => /fewer points/i.test(msg)))
    return Math.floor(x.length / 2);
  return x.length < usable ? Math.min(usable, MOST_POINTS) : 0;
}

export class OwnData {
  /** The last dataset on the plot that was no drawing. @type {{sample: Sample, title: string, own: boolean} | null} */
  #origin = null;
  /** The dialog that was last opened. While it is open, it takes the files. */
  #dialog = /** @type {{sheet: HTMLDialogElement, take: (file: File) => unknown} | null} */ (null);
  #home = el("div", { class: "own-tools" });
  #beside = el("div", { class: "own-tools" });

  /**
   * @param {Experiment} owner
   * @param {() => string} title of the present dataset
   */
  constructor(owner, title) {
    this.owner = owner;
    this.drawing = new Drawing(owner);
    owner.run.watch(() => {
      const [run, { kind }] = [owner.run.value, owner.spec.value.data];
      if (!run || run.sample.axes.area || run.spec.data.kind !== (kind === "table" ? "points" : kind)) return;
      this.#origin = { sample: run.sample, title: title(), own: run.spec.data.kind === "points" };
    });
    const tools = toolbar(this.drawing);
    const place = () => (WIDE.matches ? this.#home : this.#beside).append(tools);
    WIDE.addEventListener("change", place);
    place();
    acceptTables(owner.visible, (file) => this.#take(file));
  }

  /** @param {File} file */
  async #take(file) {
    if (this.#dialog?.sheet.open) return this.#dialog.take(file);
    const { openDropped, showTableDialog } = await loadDialog();
    closeSheet();
    return openDropped(this.owner, file, () => {
      const dialog = showTableDialog(this.owner);
      this.#dialog = dialog;
      return dialog;
    });
  }

  /** @param {boolean} columnsOnly */
  async #chooseColumns(columnsOnly) {
    this.#dialog = (await loadDialog()).showTableDialog(this.owner, columnsOnly);
  }

  async #predict() {
    this.#dialog = (await loadPredicting()).showPredictDialog(this.owner);
  }

  /** Goes back to the last drawing, or else starts from the dataset on screen. A table's rows need asking. */
  #draw() {
    const { owner, drawing } = this;
    const copy =
      this.#origin &&
      !this.#origin.own &&
      copyOf(this.#origin.sample, owner.task, this.#origin.sample.axes.tabular);
    if (!drawing.active) owner.changeData(drawing.last ?? { kind: "drawing", ...copy });
  }

  #copy() {
    if (!this.#origin) return;
    const { sample, own } = this.#origin;
    const copy = () => {
      this.drawing.replace({
        ...NO_ORIGIN,
        standardize: false,
        ...copyOf(sample, this.owner.task, own || sample.axes.tabular),
      });
      closeSheet();
    };
    if (!own) return copy();
    const text =
      "The plotted columns and the target will be copied. A drawing is always part of the link, so anyone who gets the link gets them too.";
    openSheet(
      "Draw on your table",
      "",
      el("p", {}, text),
      el("div", { class: "actions" }, action("Copy the rows", copy, "main"), action("Cancel", closeSheet)),
    );
  }

  /** The two buttons that lead to own data. */
  buttons() {
    const { owner } = this;
    /** @type {(kind: "drawing" | "table", title: string, help: string, onclick: () => void) => HTMLElement} */
    const button = (kind, title, help, onclick) => {
      const attributes = { type: "button", class: "action", "data-topic": title, "data-help": help, onclick };
      const element = el("button", attributes, icon(kind), title);
      effect([owner.spec], () => {
        element.ariaPressed = String(owner.spec.value.data.kind === kind);
      });
      return element;
    };
    const element = el(
      "div",
      { class: "own-buttons", "data-path": "data.own" },
      button("drawing", "Draw", "Add, erase and move points by hand. The model follows as you draw.", () =>
        this.#draw(),
      ),
      button(
        "table",
        "Table",
        "Open a CSV or xlsx file of your own. You can also drop or paste one anywhere.",
        () => this.#chooseColumns(false),
      ),
    );
    // A link that waits for its table sends the user to this button, in the simple view too.
    effect([awaited], () => element.classList.toggle("needed", Boolean(awaited.value)));
    return element;
  }

  /**
   * What goes under the choice of dataset.
   * @param {{value: Api.Problem[], watch(watcher: () => void): void}} problems why the last fit was refused
   */
  controls(problems) {
    const { owner, drawing } = this;
    const [name, text] = [el("b"), el("span")];
    const button = linkButton("");
    const note = el("p", { class: "census" }, name, " ", text, " ", button);
    effect([owner.spec, owner.run, problems], () => {
      const { data } = owner.spec.value;
      note.hidden = !isOwn(data);
      if (note.hidden) return;
      setText(name, data.kind === "table" ? (tableFor(data)?.name ?? "") : "");
      setText(text, census(owner));
      const size = data.kind !== "table" ? 0 : sizeToOffer(selectionOf(data, owner.task), problems.value);
      button.hidden = drawing.active ? !this.#origin : !size;
      button.onclick = () => (drawing.active ? this.#copy() : owner.changeData({ ...data, sample: size }));
      const origin = this.#origin?.own ? "your table" : this.#origin?.title;
      setText(button, drawing.active ? `Start from ${origin}` : `Use ${chosen(size)} rows`);
    });
    const dialogs = { columns: () => this.#chooseColumns(true), predict: () => this.#predict() };
    return [this.#home, tableSummary(owner, note, dialogs), sliceControls(owner)];
  }

  /**
   * Lets the user draw on a plot.
   * @param {import("../../plot/surface.js").Surface} surface with the layers "ink" and "brush"
   * @returns {HTMLElement} goes above the plot: it holds the tools while the sidebar is out of sight
   */
  onPlot(surface) {
    drawOn(this.drawing, surface);
    return this.#beside;
  }
}
