/** The Compare tab: several models on several datasets. */

import { ask } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { Study } from "../../api/study.js";
import { el, fill } from "../../lib/dom.js";
import { BadLink, encodeLink } from "../../lib/link.js";
import { same, sameItems } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { gridOver } from "../../plot/grid.js";
import { Sample } from "../../plot/sample.js";
import { bottomLine } from "../../ui/bottom-line.js";
import { choices } from "../../ui/choices.js";
import { addExportTable } from "../../ui/export-tables.js";
import { notify } from "../../ui/notices.js";
import { form } from "../../ui/settings/form.js";
import { sidebarOf } from "../../ui/settings/sidebar.js";
import { studyStatus } from "../../ui/study-status.js";
import { loadRealIn } from "../../workspace/own-data/real.js";
import { axesOf, isOwn } from "../../workspace/own-data/source.js";
import { loadTables } from "../../workspace/own-data/table-store.js";
import { gallery, leaders } from "./gallery.js";
import { Lineup, TASKS } from "./lineup.js";

/** @import { Part } from "./lineup.js" */

const CELLS = 56;

/**
 * Makes a change once the tables that it needs are loaded.
 * @param {Api.Catalog} catalog
 * @param {Api.Settings} needed a state that names them
 * @param {() => void} change
 */
async function whenLoaded(catalog, needed, change) {
  try {
    await Promise.all([loadTables([needed]), loadRealIn([needed], catalog)]);
    change();
  } catch (error) {
    if (!(error instanceof BadLink)) throw error;
    notify("link", `This comparison cannot be shown: ${error.message}.`);
  }
}

/**
 * What the numbers in the cells are.
 * @param {Api.Settings[]} datasets
 * @param {Sample[]} samples their points, once those have arrived
 * @param {number} replicates
 */
function explanation(datasets, samples, replicates) {
  const rest = "± its standard error; time of one fit. Green: the best, or too close to tell.";
  const outOfBag = samples.some(({ data }) => !data.validation)
    ? " With no validation rows, each fit is judged on the rows that its sample left out, and the fit shown has no error."
    : "";
  if (datasets.every(isOwn)) {
    const judges = " All are judged on the same validation rows, so another split may rank them otherwise.";
    return `Validation error of the fit shown, and the mean of ${replicates} fits on bootstrap samples ${rest}${outOfBag || judges} The test rows stay sealed.`;
  }
  const tables = datasets.some(isOwn)
    ? ` On a table, these are validation errors and bootstrap samples.${outOfBag}`
    : "";
  return `True error of the fit shown, and the mean of ${replicates} fits on other draws ${rest}${tables}`;
}

/**
 * A box to tick for each kind.
 * @param {import("../../workspace/router.js").Host} host
 * @param {Lineup} lineup
 * @param {Part} part
 * @param {string} title
 */
function checklist({ catalog, visible }, lineup, part, title) {
  const group = el("div", { class: "choices pills", role: "group", "aria-label": title });
  /** @type {Api.Entry[]} */
  let listed = [];
  /** @param {string} kind */
  const toggle = (kind) =>
    whenLoaded(catalog, { data: lineup.startOf(part, kind) ?? { kind } }, () => lineup.toggle(part, kind));
  effect([lineup.state, visible], () => {
    const included = lineup.state.value[part];
    const entries = lineup.entries(part);
    const labelFor = (/** @type {Api.Entry} */ { kind, title, description }) =>
      el(
        "label",
        { "data-topic": title, "data-help": description },
        el("input", { type: "checkbox", value: kind, onchange: () => toggle(kind) }),
        el("span", {}, title),
      );
    if (!sameItems(listed, entries)) fill(group, ...entries.map(labelFor));
    listed = entries;
    for (const box of group.querySelectorAll("input")) {
      box.checked = included.some(({ kind }) => kind === box.value);
      box.disabled = included.every(({ kind }) => kind === box.value);
    }
  });
  return el("section", { "data-path": part }, el("h2", {}, title), group);
}

/**
 * What the finished table says; nothing, where it does not decide.
 * @param {Api.Comparison} comparison
 * @param {string[]} models
 * @param {Api.Settings[]} datasets
 */
function conclusion(comparison, models, datasets) {
  const ahead = datasets.map((_, i) => leaders(comparison, i));
  const everywhere = models.filter((_, j) => ahead.every((row) => row[j]));
  // A model that was not run on a dataset has not lost there, so nothing is said of every dataset.
  const incomplete = comparison.refusals.flat().some(Boolean);
  const beaten = models.every((_, j) => ahead.some((row, i) => !row[j] && !comparison.refusals[i][j]));
  const guessed = datasets.some(({ kind }) => kind === "random_labels")
    ? " On random labels every model is at chance on new points."
    : "";
  if (models.length < 2 || everywhere.length === models.length) return ["", guessed.trim()];
  if (beaten) return ["No winner", `None of these models is among the best on every dataset.${guessed}`];
  if (incomplete) return ["", guessed.trim()];
  const names = new Intl.ListFormat("en-GB").format(everywhere);
  const where = datasets.length > 1 ? "each of these datasets" : "this dataset";
  return [
    "Ahead here",
    `${names} ${everywhere.length > 1 ? "are" : "is"} among the best on ${where}.${guessed}`,
  ];
}

/**
 * @param {import("../../workspace/router.js").Host} host
 * @returns {import("../../workspace/router.js").Workspace}
 */
export function compareWorkspace(host) {
  const { catalog, visible, onChange, remember, stateOf } = host;
  const lineup = new Lineup(host);
  const { state } = lineup;
  /** @type {Study<Api.Comparison>} */
  const study = new Study("compare", (before, frame) => ({
    ...frame,
    grids: frame.grids?.map((row, i) => row.map((grid, j) => grid ?? before.grids?.[i][j] ?? null)) ?? null,
  }));
  const axes = () =>
    lineup
      .datasets()
      .map((data) =>
        axesOf(data, state.value.task, catalog.datasets.find(({ kind }) => kind === data.kind)?.inputs ?? 2),
      );
  const request = () => ({
    ...lineup.request(),
    grids: axes().map((each) => gridOver(null, each, CELLS)),
    frames: 12,
    repeat_grids: false,
  });

  /** The points of the datasets that were last asked for. */
  const points = new Signal({
    datasets: /** @type {Api.Settings[]} */ ([]),
    samples: /** @type {Sample[]} */ ([]),
  });
  const requester = new Requester();
  effect([state, visible, study.state], () => (visible.value ? study.start(request()) : study.reset()));
  effect([state, visible], () => {
    const [datasets, sent, plotted] = [lineup.datasets(), lineup.request().datasets, axes()];
    if (!visible.value || same(datasets, points.value.datasets)) return requester.stop();
    requester.run(async (signal) => {
      const drawn = sent.map((data, i) =>
        ask("data", { data, grid: gridOver(null, plotted[i], 16), held_out: false }, signal),
      );
      points.set({
        datasets,
        samples: (await Promise.all(drawn)).map((data, i) => new Sample(data, plotted[i])),
      });
    });
  });

  const tasks = /** @type {(keyof typeof TASKS)[]} */ (Object.keys(TASKS));
  const taskPicker = choices(
    "Task",
    "segments",
    tasks.map((value) => ({ value, title: TASKS[value].title })),
    (task) =>
      whenLoaded(catalog, lineup.leftIn(task), () => {
        remember();
        lineup.turnTo(task);
      }).finally(() => taskPicker.show(state.value.task)),
  );
  const numbers = form(
    lineup.fields,
    "classification",
    () => state.value,
    (next) => state.set(next),
  );
  const sidebar = sidebarOf(
    el("section", { "data-path": "task" }, taskPicker.element),
    checklist(host, lineup, "datasets", "Datasets"),
    checklist(host, lineup, "models", "Models"),
    el("section", {}, numbers.element),
  );
  const [table, status] = [gallery(), studyStatus(study, () => study.reset())];
  const verdict = bottomLine();
  const element = el(
    "div",
    { class: "workspace compare" },
    el(
      "section",
      { class: "stage", "aria-label": "Gallery" },
      el("div", { class: "gallery-frame" }, table.element),
      status.element,
      status.notes,
    ),
    verdict.element,
    sidebar,
  );

  /** @type {object | null} */
  let laid = null;
  effect([state, study.frame, study.state, points, visible], () => {
    const { task, replicates } = state.value;
    const [asked, datasets] = [request(), lineup.datasets()];
    const { models, seed } = asked;
    const frame = study.answers(asked) ? study.frame.value : null;
    const drawn = same(datasets, points.value.datasets);
    taskPicker.show(task);
    numbers.show(state.value, 2);
    numbers.rowAt(["n"])?.element.toggleAttribute("hidden", datasets.every(isOwn));
    table.element.classList.toggle("stale", !frame);
    element.dataset.phase = frame && frame.status !== "running" && drawn ? "complete" : "streaming";
    const summary = explanation(datasets, drawn ? points.value.samples : [], replicates);
    status.show(frame, frame?.fits ?? 0, frame?.planned_fits ?? 0, summary);
    const names = lineup
      .headings("models")
      .map(({ title, detail }) => (detail ? `${title} (${detail})` : title));
    const [lead = "", text] = frame && frame.status !== "running" ? conclusion(frame, names, datasets) : [];
    verdict.show(text ? [{ kind: "finding", title: lead, text }] : [], [], false);
    if (!frame) return;
    if (!same(laid, state.value)) {
      table.lay(lineup.headings("datasets"), lineup.headings("models"));
      laid = state.value;
    }
    // A model that is pinned there stays pinned beside the one that a cell opens.
    const { tab } = TASKS[task];
    const pin = stateOf(tab)?.options?.pin;
    table.link((i, j) =>
      encodeLink({ tab, data: datasets[i], model: models[j], seed, ...(pin && { options: { pin } }) }),
    );
    table.show(frame, drawn ? points.value.samples : [], task);
  });
  addExportTable(element, "Comparison", () => {
    const frame = study.answers(request()) ? study.frame.value : null;
    const columns = /** @type {const} */ ([
      "error",
      "standard_error",
      "train_error",
      "seconds",
      "diverged",
      "grid_error",
    ]);
    return (
      frame &&
      lineup.headings("datasets").flatMap((dataset, i) =>
        lineup.headings("models").map((model, j) => ({
          dataset: `${dataset.title} ${dataset.detail}`.trim(),
          model: `${model.title} ${model.detail}`.trim(),
          ...Object.fromEntries(columns.map((name) => [name, frame[name]?.[i][j] ?? null])),
          refusal: frame.refusals[i][j],
        })),
      )
    );
  });
  state.watch(onChange);
  return { element, save: () => state.value, restore: (saved) => lineup.restore(saved) };
}
