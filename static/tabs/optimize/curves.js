/** Each optimizer's loss against the step. The lines go on a canvas, so that they keep up with a drag. */

import { el, fill, setText } from "../../lib/dom.js";
import { measured } from "../../lib/format.js";
import { clamp, extent } from "../../lib/numbers.js";
import { same } from "../../lib/objects.js";
import { effect } from "../../lib/signal.js";
import { Chart } from "../../plot/chart.js";
import { swatch } from "../../plot/legend.js";
import { curve } from "../../plot/marks.js";
import { playhead } from "../../plot/playhead.js";
import { Surface } from "../../plot/surface.js";
import { addExportTable } from "../../ui/export-tables.js";
import { selectedLast, standings, strokeOf } from "./racers.js";

const MARGINS = { l: 3, r: 1.3, t: 0.5, b: 1.3 };
/** The axis reaches at most this many powers of ten above and below the starting loss. */
const [ABOVE, BELOW] = [3, 8];
const STRETCHES = 250;

/**
 * Whole powers of ten, which seldom change during a drag.
 * @param {Api.Numbers[]} powers
 * @returns {Api.Range}
 */
function decades(powers) {
  const [low, high] = extent(...powers);
  const first = Math.ceil(powers[0][0]);
  return [clamp(Math.floor(low), first - BELOW, first - 1), Math.min(Math.ceil(high), first + ABOVE)];
}

/**
 * A long run has more steps than the chart has pixels: of each stretch, only the lowest and the highest are kept.
 * @param {Api.TypedArray} values
 * @param {number} stretch
 */
function thinned(values, stretch) {
  const steps = [0];
  for (let first = 1; first < values.length; first += stretch) {
    let [low, high] = [first, first];
    for (let i = first; i < Math.min(first + stretch, values.length); i++) {
      if (values[i] < values[low]) low = i;
      if (values[i] > values[high]) high = i;
    }
    steps.push(Math.min(low, high));
    if (low !== high) steps.push(Math.max(low, high));
  }
  return { steps, heights: steps.map((step) => values[step]) };
}

/** Where the axis of steps ends. @param {import("./state.js").Run} run */
const lastStep = ({ frames }) => Math.max(1, frames.length - 1);

/** @param {import("./state.js").OptimizeState} state */
export function curves(state) {
  const { run, selected, player } = state;
  const [axes, surface] = [
    new Chart("", MARGINS, 100),
    new Surface("Each optimizer's loss against the step"),
  ];
  const [future, caption, list] = [playhead(MARGINS), el("span"), el("dl", { class: "standings" })];
  future.element.prepend(surface.element);

  effect([run, selected], () => {
    if (!run.value) return;
    const { frames, least_loss } = run.value;
    const all = selectedLast(standings(state, run.value));
    const powers = all.map(({ details }) =>
      details.loss.map((loss) => Math.log10(Math.max(loss - (least_loss ?? 0), 1e-300))),
    );
    /** @type {import("../../plot/surface.js").Window} */
    const window = { x: [0, lastStep(run.value)], y: decades(powers) };
    if (!same(window, surface.window) || !axes.element.childElementCount) {
      const dtick = Math.ceil((window.y[1] - window.y[0]) / 5);
      axes.draw(() => ({
        traces: [],
        x: { range: [...window.x], showgrid: false, nticks: 7, ...(window.x[1] < 7 && { dtick: 1 }) },
        y: {
          type: "log",
          range: [...window.y],
          dtick,
          exponentformat: "e",
          minexponent: 4,
        },
      }));
    }
    const lines = all.map((standing, i) => {
      const { steps, heights } = thinned(powers[i], Math.ceil(frames.length / STRETCHES));
      return curve(steps, heights, strokeOf(standing));
    });
    surface.draw({ only: lines }, window);
    setText(
      caption,
      least_loss ? `How far the loss is above its least, ${measured(least_loss)}, by step` : "Loss by step",
    );
  });

  /** @type {HTMLElement[]} */
  let values = [];
  /** @type {string[]} */
  let labels = [];
  effect([run, player.frame], () => {
    if (!run.value || !player.frame.value) return;
    const all = standings(state, run.value);
    if (
      !same(
        labels,
        all.map(({ label }) => label),
      )
    ) {
      [labels, values] = [all.map(({ label }) => label), all.map(() => el("dd"))];
      fill(
        list,
        ...all.map((key, i) => el("div", {}, el("dt", { class: "key" }, swatch(key), key.label), values[i])),
      );
    }
    for (const [i, { loss, diverged }] of all.entries()) {
      setText(values[i], diverged ? "Diverged" : measured(loss));
      values[i].classList.toggle("diverged", diverged);
    }
    list.classList.toggle(
      "wordy",
      labels.some(({ length }) => length > 20),
    );
    future.show(player.frame.value.step / lastStep(run.value), player.frame.value);
  });

  const chart = el("div", { class: "curves" }, el("div", { class: "lines" }, axes.element, future.element));
  const element = el(
    "section",
    { class: "card", "aria-label": "Loss" },
    el("h2", {}, "Loss"),
    list,
    chart,
    el("div", { class: "caption" }, caption),
  );
  addExportTable(element, "Paths", () =>
    (run.value ? standings(state, run.value) : []).flatMap(({ label, path, details }) =>
      Array.from(details.loss, (loss, step) => ({
        optimizer: label,
        step,
        a: path[2 * step],
        b: path[2 * step + 1],
        loss,
      })),
    ),
  );
  return element;
}
