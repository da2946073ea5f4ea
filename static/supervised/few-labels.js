/** Hiding and revealing labels, and the naive model that a method for unlabelled points is measured against. */
import { el, fill } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { argmax, shareOf } from "../lib/numbers.js";
import { effect } from "../lib/signal.js";
import { keyElement } from "../plot/legend.js";
import { lines } from "../plot/marks.js";

/** @import { Experiment } from "./experiment.js" */
/** @import { Spec } from "./trainer.js" */

const NAIVE = { colour: "flag", width: 2.2, dash: [1.5, 3.5] };
/** How near a click must be, as a share of the plot's side. */
const REACH = 0.035;

/**
 * New settings, with the labels that go with them: those that a newly chosen model is for, or as many as before
 * on another dataset. Revealed points belong to one draw.
 * @param {Spec} spec
 * @param {Spec} before
 * @param {Api.Entry} model
 * @returns {Spec}
 */
export function withLabels(spec, before, model) {
  if (!("labels" in spec.data)) return spec;
  const { labels, labels_per_class, labelled_share } = before.data;
  const data = {
    ...spec.data,
    ...(spec.data.kind !== before.data.kind && labels && { labels, labels_per_class, labelled_share }),
    ...(spec.model.kind !== before.model.kind && model.schema["x-data"]),
  };
  const sameDraw = ["kind", "seed", "labels"].every((name) => data[name] === before.data[name]);
  return { ...spec, data: sameDraw ? data : { ...data, revealed: [] } };
}

/**
 * Reveals the label of the hidden point at a click, if there is one.
 * @param {Experiment} experiment
 * @param {number[]} point
 */
export function reveal(experiment, point) {
  const [spec, sample] = [experiment.spec.value, experiment.run.value?.sample];
  if (!sample || !spec.data.revealed) return false;
  const { x, y } = experiment.window.value ?? sample.home;
  const hidden = sample.data.train.rows.filter((_, i) => sample.data.train.y[i] === null);
  const gaps = hidden.map((row) => {
    const at = sample.positionOf(row);
    return Math.hypot(shareOf(x, at[0]) - shareOf(x, point[0]), shareOf(y, at[1]) - shareOf(y, point[1]));
  });
  const nearest = argmax(gaps.map((gap) => -gap));
  if (!(gaps[nearest] < REACH)) return false;
  const revealed = [...new Set([...spec.data.revealed, hidden[nearest]])];
  experiment.change({ ...spec, data: { ...spec.data, revealed } });
  return true;
}

/**
 * @param {Api.Fit} frame
 * @returns {import("./sample.js").Scene}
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
