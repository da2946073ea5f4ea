/** The Compare tab: several models on several datasets. */

import { ask } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { Study } from "../../api/study.js";
import { el, fill } from "../../lib/dom.js";
import { encodeLink } from "../../lib/link.js";
import { same, sameItems } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { gridRequest } from "../../plot/grid.js";
import { Sample } from "../../plot/sample.js";
import { bottomLine } from "../../ui/bottom-line.js";
import { choices } from "../../ui/choices.js";
import { addExportTable } from "../../ui/export-tables.js";
import { form } from "../../ui/settings/form.js";
import { sidebarOf } from "../../ui/settings/sidebar.js";
import { studyStatus } from "../../ui/study-status.js";
import { gallery, leaders } from "./gallery.js";
import { Lineup, TASKS } from "./lineup.js";

/** @import { Part } from "./lineup.js" */

const CELLS = 56;

/**
 * A box to tick for each kind.
 * @param {Lineup} lineup
 * @param {Part} part
 * @param {string} title
 */
function checklist(lineup, part, title) {
  const group = el("div", { class: "choices pills", role: "group", "aria-label": title });
  /** @type {Api.Entry[]} */
  let listed = [];
  effect([lineup.state], () => {
    const included = lineup.state.value[part];
    const entries = lineup.entries(part);
    const labelFor = (/** @type {Api.Entry} */ { kind, title, description }) =>
      el(
        "label",
        { "data-topic": title, "data-help": description },
        el("input", { type: "checkbox", value: kind, onchange: () => lineup.toggle(part, kind) }),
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
export function compareWorkspace({ catalog, visible, onChange, remember, stateOf }) {
  const lineup = new Lineup(catalog);
  const { state } = lineup;
  /** @type {Study<Api.Comparison>} */
  const study = new Study("compare");
  const request = () => ({ ...lineup.request(), grid: gridRequest(null, 2, CELLS), frames: 12 });

  /** The points of the datasets that were last asked for. */
  const points = new Signal({
    datasets: /** @type {Api.Settings[]} */ ([]),
    samples: /** @type {Sample[]} */ ([]),
  });
  const requester = new Requester();
  effect([state, visible, study.state], () => (visible.value ? study.start(request()) : study.reset()));
  effect([state, visible], () => {
    const { datasets } = request();
    if (!visible.value || same(datasets, points.value.datasets)) return requester.stop();
    requester.run(async (signal) => {
      const drawn = datasets.map((data) => ask("data", { data, grid: gridRequest(null, 2, 16) }, signal));
      points.set({ datasets, samples: (await Promise.all(drawn)).map((data) => new Sample(data)) });
    });
  });

  const tasks = /** @type {(keyof typeof TASKS)[]} */ (Object.keys(TASKS));
  const taskPicker = choices(
    "Task",
    "segments",
    tasks.map((value) => ({ value, title: TASKS[value].title })),
    (task) => {
      remember();
      lineup.turnTo(task);
    },
  );
  const numbers = form(
    lineup.fields,
    "classification",
    () => state.value,
    (next) => state.set(next),
  );
  const sidebar = sidebarOf(
    el("section", { "data-path": "task" }, taskPicker.element),
    checklist(lineup, "datasets", "Datasets"),
    checklist(lineup, "models", "Models"),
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
    const { datasets, models, seed } = request();
    const frame = study.answers(request()) ? study.frame.value : null;
    const drawn = same(datasets, points.value.datasets);
    taskPicker.show(task);
    numbers.show(state.value, 2);
    table.element.classList.toggle("stale", !frame);
    element.dataset.phase = frame && frame.status !== "running" && drawn ? "complete" : "streaming";
    const summary = `True error of the fit shown, and the mean of ${replicates} fits on other draws ± its standard error; time of one fit. Green: the best, or too close to tell.`;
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
