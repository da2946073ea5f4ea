/** Hiding and revealing labels, and the naive model that a method for unlabelled points is measured against. */

import { el, fill, setText } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { argmax, shareOf } from "../lib/numbers.js";
import { same, withValue } from "../lib/objects.js";
import { effect } from "../lib/signal.js";
import { keyElement } from "../plot/legend.js";
import { lines, rings } from "../plot/marks.js";
import { classShape } from "../plot/palette.js";
import { linkButton } from "../ui/buttons.js";
import { settingsOf } from "../ui/settings/schema.js";

/** @import { Experiment } from "./experiment.js" */
/** @import { Run, Spec } from "./trainer.js" */

export const LABELS = ["data", "labels"];
const REVEALED = ["data", "revealed"];
const NAIVE = { colour: "flag", width: 2.2, dash: [1.5, 3.5] };
const RING = { colour: "ink", width: 1.6 };
/** How near a click must be, as a share of the plot's side. */
const REACH = 0.035;

/**
 * New settings, with the labels that go with them: those that a model is for, for as long as it is chosen, and
 * as many as before on another dataset. Revealed points belong to one draw.
 * @param {Experiment} experiment which still has the settings before
 * @param {Spec} spec
 * @param {import("../ui/settings/implied.js").Implied} implied
 * @returns {Spec}
 */
export function withLabels(experiment, spec, implied) {
  if (!("labels" in spec.data)) return spec;
  const before = experiment.spec.value;
  const { labels, labels_per_class, labelled_share } = before.data;
  let { data } = spec;
  if (labels && data.kind !== before.data.kind) data = { ...data, labels, labels_per_class, labelled_share };
  const [left, chosen] = [before, spec].map(
    ({ model }) => experiment.entry("model", model.kind).schema["x-data"],
  );
  // The user's own points have no such setting, so coming from them is like choosing the model anew.
  if (!labels || !same(left, chosen))
    data = implied.switch(
      settingsOf("data", experiment.entry("data", data.kind)),
      data,
      labels && left,
      chosen,
    );
  const sameDraw = ["kind", "seed", "labels"].every((name) => data[name] === before.data[name]);
  return { ...spec, data: sameDraw ? data : { ...data, revealed: [] } };
}

/**
 * Reveals the label of the hidden point at a click, or hides a revealed one again.
 * @param {Experiment} experiment
 * @param {number[]} point
 * @returns {boolean} whether there is such a point
 */
export function reveal(experiment, point) {
  const [spec, sample] = [experiment.spec.value, experiment.run.value?.sample];
  /** @type {number[] | undefined} */
  const before = sample && experiment.request().data.revealed;
  if (!sample || !before) return false;
  const { x, y } = experiment.window.value ?? sample.home;
  const rows = sample.data.train.rows.filter(
    (row, i) => sample.data.train.y?.[i] === null || before.includes(row),
  );
  const gaps = rows.map((row) => {
    const at = sample.positionOf(row);
    return Math.hypot(shareOf(x, at[0]) - shareOf(x, point[0]), shareOf(y, at[1]) - shareOf(y, point[1]));
  });
  const nearest = argmax(gaps.map((gap) => -gap));
  if (!(gaps[nearest] < REACH)) return false;
  const row = rows[nearest];
  const revealed = before.includes(row) ? before.filter((other) => other !== row) : [...before, row];
  experiment.change(withValue(spec, REVEALED, revealed));
  return true;
}

/**
 * A ring around each revealed point.
 * @param {Run} run
 * @returns {import("../plot/sample.js").Scene}
 */
export function revealedScene({ spec, sample }) {
  const rows = sample.data.train.rows.filter((row) => spec.data.revealed?.includes(row));
  const points = rows.map((row) => sample.positionOf(row));
  const key = { label: "Revealed", shape: classShape(0), colour: RING.colour, hollow: true };
  return rows.length ? { marks: [rings(points, 15, RING)], keys: [key] } : { marks: [], keys: [] };
}

/**
 * The words under the choice of labels that say how many were revealed, and how to hide them.
 * @param {Experiment} experiment
 */
export function revealedNote(experiment) {
  const { spec } = experiment;
  const words = el("span");
  const hide = linkButton("Hide all", () => experiment.change(withValue(spec.value, REVEALED, [])));
  const element = el("p", { class: "note" }, el("span", {}, words, hide));
  effect([spec], () => {
    const count = spec.value.data.revealed?.length ?? 0;
    element.hidden = !count;
    setText(words, `${count} revealed. Click one to hide it again. `);
  });
  return element;
}

/**
 * @param {Api.Fit} frame
 * @returns {import("../plot/sample.js").Scene}
 */
export const naiveScene = ({ naive }) => ({
  marks: naive ? [lines(naive.boundary, NAIVE)] : [],
  keys: naive ? [{ label: "Naive", stroke: NAIVE }] : [],
});

/** @param {Experiment} experiment */
export function naiveFigures({ frame }) {
  const element = el("dl", { class: "naive" });
  /** @type {(name: string, title: Node | string, text: string) => HTMLElement} */
  const row = (name, title, text) =>
    el("div", { "data-score": name }, el("dt", {}, title), el("dd", {}, text));
  effect([frame], () => {
    const { naive, labelled_share: share } = frame.value ?? {};
    const { true: whole, validation } = naive?.metrics ?? {};
    const error = whole
      ? `${percent(whole.error)} true`
      : validation && `${percent(validation.error)} validation`;
    element.hidden = !error && !share;
    fill(
      element,
      naive &&
        error &&
        row("Naive", keyElement({ label: `Naive: ${naive.name.toLowerCase()}`, stroke: NAIVE }), error),
      share &&
        row(
          "Labelled share",
          "Labelled share",
          `${percent(share.estimated)} estimated${share.true === null ? "" : `, ${percent(share.true)} true`}`,
        ),
    );
  });
  return element;
}
