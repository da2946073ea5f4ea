/** Scores on each split. The test split stays sealed until it is asked for, and seals again at any change. */

import { el, setText } from "../../../lib/dom.js";
import { errorFormat, fixed, measured } from "../../../lib/format.js";
import { effect, Signal } from "../../../lib/signal.js";
import { choices } from "../../../ui/choices.js";
import { icon } from "../../../ui/icons.js";
import { confusionMatrix } from "./metrics/confusion.js";
import { rocChart } from "./metrics/roc.js";

/** @typedef {"train" | "validation" | "test"} SplitName */

/** @type {{value: SplitName, title: string}[]} */
const SPLITS = [
  { value: "train", title: "Training" },
  { value: "validation", title: "Validation" },
  { value: "test", title: "Test" },
];
const SEALED =
  "Choose by validation error. A test error that guided your choices is no longer a fair estimate.";
const R_SQUARED =
  "R² is 1 for a perfect fit, 0 for predicting these points' mean, and negative for worse than that.";

/** @param {number | null} value */
const score = (value) => (value === null ? "–" : Math.abs(value) < 100 ? fixed(value, 3) : measured(value));

/**
 * @param {Api.Task} task
 * @returns {{label: string, help: string, text: (metrics: Api.Metrics) => string}[]}
 */
function rowsFor(task) {
  const format = errorFormat(task);
  /** @type {ReturnType<typeof rowsFor>} */
  const common = [
    {
      label: "Error",
      help: "The share misclassified, or the mean squared error.",
      text: ({ error }) => format(error),
    },
    {
      label: "Standard error",
      help: "How much the error would vary from one set of this many points to another.",
      text: ({ standard_error }) => `± ${format(standard_error)}`,
    },
  ];
  if (task === "regression") {
    return [
      ...common,
      {
        label: "Root of the error",
        help: "In the units of y.",
        text: ({ error }) => measured(Math.sqrt(error)),
      },
      { label: "R²", help: R_SQUARED, text: ({ r_squared }) => score(r_squared) },
      { label: "Points", help: "How many the split holds.", text: ({ count }) => String(count) },
    ];
  }
  const of = "Of the second class if there are two; else the mean over the classes.";
  return [
    ...common,
    { label: "F1", help: `The harmonic mean of precision and recall. ${of}`, text: ({ f1 }) => score(f1) },
    { label: "AUC", help: `The area under the ROC curve. ${of}`, text: ({ auc }) => score(auc) },
  ];
}

/** @type {import("../../../workspace/dock.js").Panel["create"]} */
export function create({ task, frame, spec }, shown) {
  const sealed = new Signal(true);
  const split = new Signal(/** @type {SplitName} */ ("validation"));
  spec.watch(() => {
    sealed.set(true);
    if (split.value === "test") split.set("validation");
  });

  const rows = rowsFor(task).map((row) => ({
    ...row,
    cells: SPLITS.map(({ value }) => el("td", { "data-split": value })),
  }));
  const unseal = el(
    "button",
    { type: "button", class: "seal", title: SEALED, onclick: () => sealed.set(false) },
    icon("lock"),
    "Unseal",
  );
  const seal = el("td", { rowspan: rows.length }, unseal);
  const table = el(
    "table",
    { class: "scores" },
    el("tr", {}, el("td"), ...SPLITS.map(({ title }) => el("th", { scope: "col" }, title))),
    ...rows.map(({ label, help, cells }, i) =>
      el("tr", {}, el("th", { scope: "row", title: help }, label), ...cells, i === 0 && seal),
    ),
  );
  const picker = choices("Split", "segments", SPLITS, (value) => {
    if (value === "test") sealed.set(false);
    split.set(value);
  });
  const [matrix, roc] = [confusionMatrix(), rocChart()];
  const element = el("div", { class: "metrics" }, table);
  if (task === "regression") element.append(el("p", {}, R_SQUARED), el("p", {}, SEALED));
  else element.append(picker.element, el("div", { class: "pair" }, matrix.element, roc.element));

  effect([frame, shown, sealed, split], () => {
    if (!shown.value || !frame.value) return;
    const { metrics: all, classes } = frame.value;
    seal.hidden = !sealed.value || !all.test;
    for (const { cells, text } of rows) {
      for (const [i, { value }] of SPLITS.entries()) {
        const scores = all[value];
        cells[i].hidden = value === "test" && !seal.hidden;
        setText(cells[i], cells[i].hidden ? "" : scores ? text(scores) : "–");
      }
    }
    // The user's own data may have no held-out points.
    const pictured = all[split.value] ? split.value : "train";
    for (const input of picker.element.querySelectorAll("input"))
      input.disabled = !all[/** @type {SplitName} */ (input.value)];
    picker.show(pictured);
    const scores = all[pictured];
    if (!classes || !scores) return;
    matrix.show(classes, scores.confusion ?? []);
    roc.show(scores.roc ?? []);
  });
  return element;
}
