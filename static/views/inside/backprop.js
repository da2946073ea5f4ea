/** Backpropagation for one training point, a step at a time: forward to the loss, and back to every weight. */

import { el, fill, setText } from "../../lib/dom.js";
import { fixed, measured } from "../../lib/format.js";
import { along, argmax, clamp, extent, isIndex, shareOf } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { Diagram, lettering } from "../../plot/diagram.js";
import { rings } from "../../plot/marks.js";
import { classShape, colour } from "../../plot/palette.js";
import { linkButton } from "../../ui/buttons.js";
import { iconButton } from "../../ui/icons.js";
import { instruction, pictureBox, remark } from "../../ui/panel-parts.js";
import { stageOf, stagesOf, titleOf, working } from "./network/arithmetic.js";
import { indentFor, inputLabel, Wiring } from "./network/wiring.js";

/** @import { Mark } from "../../plot/surface.js" */
/** @import { Sample } from "../../plot/sample.js" */
/** @import { Stage } from "./network/arithmetic.js" */
/** @import { Part } from "./network/wiring.js" */

/** @typedef {Api.Views["backprop"]} View */

/** If the outputs' δ are all smaller than this, the point has next to nothing left to teach the network. */
const FITTED = 0.01;

/**
 * The labelled training point nearest to a place on the plot.
 * @param {Sample} sample
 * @param {number[] | null} place
 */
function nearestRow(sample, place) {
  const { home, data } = sample;
  const [across, up] = place ?? [along(home.x, 0.5), along(home.y, 0.5)];
  let [least, nearest] = [Infinity, data.train.rows[0]];
  for (const [i, row] of data.train.rows.entries()) {
    const [x, y] = sample.positionOf(row);
    const distance = Math.hypot(
      shareOf(home.x, x) - shareOf(home.x, across),
      shareOf(home.y, y) - shareOf(home.y, up),
    );
    if (distance < least && data.train.y?.[i] !== null) [least, nearest] = [distance, row];
  }
  return nearest;
}

/** @param {Api.Numbers} values */
const largest = (values) => Math.max(...extent(values).map(Math.abs)) || 1;

/** @param {number} value */
const brief = (value) =>
  Math.abs(value) >= 0.1 && Math.abs(value) < 100
    ? fixed(value, 2)
    : Math.abs(value) < 1e-3 && value
      ? value.toExponential(0).replaceAll("-", "−")
      : measured(value, 2);

/**
 * Each layer's edges: its gradients once the backward pass has reached it, and else its weights.
 * @param {View} view
 * @param {Stage} stage
 */
const gapsOf = ({ layers, inputs }, stage) => [
  null,
  ...layers.map(({ weights, gradient }, i) => ({
    weights: stage.way === "back" && i + 1 >= stage.layer ? gradient : weights,
    sources: [...(layers[i - 1]?.outputs ?? inputs).keys()],
  })),
];

/**
 * Each unit's box: empty, then with its output, and on the way back with its δ.
 * @param {View} view
 * @param {Wiring} wiring
 * @param {Stage} stage
 * @returns {Mark}
 */
const numberMarks = (view, wiring, stage) => (pen) => {
  const { context } = pen;
  for (const [layer, count] of wiring.counts.entries()) {
    const returned = stage.way === "back" && layer >= stage.layer;
    const reached = stage.way !== "forward" || layer <= stage.layer;
    const values = layer ? view.layers[layer - 1][returned ? "blame" : "outputs"] : view.inputs;
    const full = largest(values);
    for (let unit = 0; unit < count; unit++) {
      const { x, y, width, height } = wiring.box(layer, unit);
      context.beginPath();
      context.roundRect(x - width / 2, y - height / 2, width, height, returned ? height / 2 : 2);
      Object.assign(context, { fillStyle: colour("card"), globalAlpha: 1 }).fill();
      context.strokeStyle = colour(returned ? "flag" : reached ? "muted" : "track");
      if (height > 6) context.stroke();
      if (!reached) continue;
      context.globalAlpha = ((height > 9 ? 0.35 : 1) * Math.abs(values[unit])) / full;
      Object.assign(context, { fillStyle: colour(values[unit] < 0 ? "minus" : "plus") }).fill();
      const pixels = Math.min(
        1.3 * pen.fontSize,
        Math.max(0.62 * height, Math.min(height - 1, 12)),
        width / 3.6,
      );
      if (pixels < 7.5) continue;
      lettering(pen, pixels, "center");
      context.fillText(brief(values[unit]), x, y + 0.5, width - 3);
      lettering(pen, Math.min(pixels, 0.82 * pen.fontSize), "right");
      if (layer === 0) context.fillText(inputLabel(view.names[unit]), x - width / 2 - 4, y);
    }
  }
};

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, feed, overlay }) {
  const step = experiment.freeOption("backprop_step", 0, isIndex);
  /** @type {{sample?: Sample, place?: number[] | null, row?: number}} */
  let found = {};
  const { viewFrame } = feed(
    "backprop",
    ({ sample }) => {
      const place = experiment.picked.value;
      if (sample !== found.sample || place !== found.place)
        found = { sample, place, row: nearestRow(sample, place) };
      return { focus: { row: found.row } };
    },
    [experiment.picked],
  );
  /** @type {{wiring: Wiring, gaps: ReturnType<typeof gapsOf>} | null} */
  let drawn = null;
  /** @type {Diagram<Part>} */
  const diagram = new Diagram("The network, with the numbers of this step.", {
    at: (x, y) => drawn?.wiring.at(x, y, drawn.gaps) ?? null,
    beside: (from, right, down) => drawn?.wiring.beside(from, right, down) ?? null,
    choose(part) {
      if (!part || !viewFrame.value) return;
      const { view } = viewFrame.value;
      const back = stageOf(view, step.value).way === "back" && part.layer > 0;
      step.set(back ? stagesOf(view) - part.layer : part.layer);
    },
  });

  /** @param {number} by */
  const move = (by) => {
    const last = viewFrame.value ? stagesOf(viewFrame.value.view) - 1 : 0;
    step.set(clamp(Math.min(step.value, last) + by, 0, last));
  };
  const back = iconButton("back", "Previous step of backpropagation", () => move(-1));
  const on = iconButton("forward", "Next step of backpropagation", () => move(1));
  const [title, count, words] = [el("b"), el("span", { class: "count instruction" }), remark()];
  words.classList.add("arithmetic");
  const rewind = instruction(linkButton("Rewind the training", () => experiment.player.seek(0)));
  const fitted = el("span", {}, "This point is already fitted, so the error term δ is near 0. ", rewind);

  effect([viewFrame, step, diagram.size, diagram.pointed], () => {
    if (!viewFrame.value) return diagram.draw({ diagram: [], pointed: [] });
    const { view, sample } = viewFrame.value;
    const [stage, stages] = [stageOf(view, step.value), stagesOf(view)];
    const counts = [view.inputs.length, ...view.layers.map(({ outputs }) => outputs.length)];
    const indent = indentFor(view.names, view.names.some((name) => name.length > 3) ? 3.1 : 1.8);
    const wiring = new Wiring(counts, diagram.size.value, 5.6, 2.6, indent);
    const live = stage.way === "loss" ? -1 : stage.layer;
    const gaps = gapsOf(view, stage);
    const edges = gaps.flatMap((gap, layer) =>
      gap ? [wiring.edges(layer, gap, largest(gap.weights), layer === live ? 1 : 0.18)] : [],
    );
    drawn = { wiring, gaps: gaps.map((gap, layer) => (layer === live ? gap : null)) };
    const pointed = diagram.pointed.value;
    // Unless another is pointed at, the sums shown are those of the unit that matters most to the loss.
    const unit = argmax(view.layers[stage.layer - 1]?.blame.map(Math.abs) ?? [0]);
    const part = pointed?.layer === live && wiring.has(pointed) ? pointed : { layer: stage.layer, unit };
    diagram.draw({
      diagram: [...edges, numberMarks(view, wiring, stage)],
      pointed: live > 0 ? [wiring.highlight(part)] : [],
    });

    setText(title, titleOf(view, stage));
    setText(count, `${Math.min(step.value + 1, stages)} of ${stages}`);
    back.disabled = step.value === 0;
    on.disabled = step.value >= stages - 1;
    words.ariaLive = experiment.player.playing.value ? "off" : "polite";
    fill(words, ...working(view, stage, part, sample.classes).map((line) => el("span", {}, line)));
    if (stage.layer === 0) words.append(instruction("Click the plot to follow another point."));
    fitted.hidden = view.layers[view.layers.length - 1].blame.some((delta) => Math.abs(delta) >= FITTED);
    rewind.hidden = viewFrame.value.step === 0;
    const keys = [{ label: "The point", shape: classShape(0), colour: "muted", ringed: true }];
    overlay({ marks: [rings([sample.positionOf(view.row)], 12, { colour: "ink", width: 3 })], keys });
  });

  return [
    el("div", { class: "controls" }, back, on, title, count),
    pictureBox(diagram.element),
    words,
    el("p", { class: "fitted" }, fitted),
  ];
}

/** @type {import("./mount.js").InsideView} */
export const backprop = {
  title: "Backprop",
  help: "Backpropagation: one point's forward and backward pass, a step at a time.",
  create,
};
