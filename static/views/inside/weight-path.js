/** A linear model's best weights as its penalty grows, above the weights that it has now. */

import { el, fill } from "../../lib/dom.js";
import { className } from "../../lib/format.js";
import { extent, padded } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { throttle } from "../../lib/timing.js";
import { Chart, insideStyle } from "../../plot/chart.js";
import { lettering } from "../../plot/diagram.js";
import { curve, rings } from "../../plot/marks.js";
import { classColour } from "../../plot/palette.js";
import { Surface } from "../../plot/surface.js";
import { addExportTable } from "../../ui/export-tables.js";
import { pictureBox, remark, say } from "../../ui/panel-parts.js";
import { weights } from "../frame/weights.js";
import { changeModel } from "./network/editing.js";

/** @import { Mark } from "../../plot/surface.js" */

/** @typedef {Api.Views["weight_path"]} View */

const MARGINS = { l: 1.1, r: 2.6, t: 0.3, b: 1.5 };
/** The names stand to the left of the chart, and reach up to the lines. */
const NAME_MARGINS = { ...MARGINS, l: 0, r: -1.4 };
/** With a weight larger than this the axis is asinh: linear near zero, and logarithmic beyond. */
const LARGEST_LINEAR = 20;
const LINE_COLOURS = ["validation", "variance", "bias", "negative", "good", "noise"];

/**
 * Each line's name beside its left end, the largest first, as far as there is room.
 * @param {{name: string, heights: number[], paint: string}[]} paths
 * @returns {Mark}
 */
const nameMarks = (paths) => (pen) => {
  /** @type {number[]} */
  const taken = [];
  for (const { name, heights, paint } of paths.toSorted(
    (a, b) => Math.abs(b.heights[0]) - Math.abs(a.heights[0]),
  )) {
    const y = pen.y(heights[0]);
    if (taken.some((other) => Math.abs(other - y) < 0.9 * pen.fontSize)) continue;
    taken.push(y);
    lettering(pen, 0.82 * pen.fontSize, "right", paint);
    pen.context.fillText(name, pen.x(1), y, pen.x(1));
  }
};

/** @param {Api.Range} range of asinh */
function asinhTicks([low, high]) {
  const decades = Math.ceil(Math.max(-low, high) / Math.LN10);
  const stride = Math.ceil(decades / 3);
  const sizes = Array.from({ length: 4 }, (_, i) => 10 ** (i * stride + stride - 1));
  const values = [0, ...sizes, ...sizes.map((size) => -size)];
  const written = (/** @type {number} */ value) =>
    Math.abs(value) > 1e3 ? value.toExponential() : String(value);
  const ticktext = values.map((value) => written(value).replace("+", "").replace("-", "−"));
  return { tickvals: values.map(Math.asinh), ticktext };
}

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, feed, open }) {
  const { viewFrame } = feed("weight_path", () => ({ only: "last" }));
  const [axes, surface] = [
    new Chart("", MARGINS, 0),
    new Surface("Each weight against the strength of the penalty."),
  ];
  const names = new Surface("");
  const margin = el(
    "div",
    { class: "path-names" },
    el("div", { class: "within", style: insideStyle(NAME_MARGINS) }, names.element),
  );
  const [words, present] = [remark(), el("div")];
  surface.element.addEventListener("click", (event) => {
    const decay = Number((10 ** surface.pointAt(event)[0]).toPrecision(1));
    if (viewFrame.value) changeModel(experiment, viewFrame.value.view.setting, decay);
  });

  effect([viewFrame], () => {
    if (!viewFrame.value) return surface.draw({ only: [] });
    const { view } = viewFrame.value;
    const linear = Math.max(...extent(...view.values).map(Math.abs)) <= LARGEST_LINEAR;
    const x = view.decays.map(Math.log10);
    const paths = view.values.map((values, i) => ({
      name: view.names[i],
      heights: linear ? values : values.map(Math.asinh),
      paint: view.classes ? classColour(view.classes[i]) : LINE_COLOURS[i % LINE_COLOURS.length],
    }));
    const window = { x: extent(x), y: padded(extent([0], ...paths.map(({ heights }) => heights)), 0.07) };
    const details = experiment.run.value?.final?.details;
    const automatic = details?.kind === "linear" ? details.automatic : {};
    const own = view.decays.indexOf(
      experiment.run.value?.spec.model[view.setting] ?? automatic[view.setting],
    );
    const now =
      own < 0
        ? []
        : [
            curve([x[own], x[own]], window.y, { colour: "ink", width: 1.5, dash: [5, 4] }),
            rings(
              paths.map(({ heights }) => [x[own], heights[own]]),
              3,
              { colour: "ink", width: 1.5 },
            ),
          ];
    const traces = paths.map(({ heights, paint }) => curve(x, heights, { colour: paint, width: 2.2 }));
    surface.draw({ only: [...traces, ...now] }, window);
    names.draw({ only: [nameMarks(paths)] }, { x: [0, 1], y: window.y });
    margin.style.setProperty("--letters", String(Math.max(0, ...paths.map(({ name }) => name.length))));
    axes.draw(() => ({
      traces: [],
      x: { type: "log", range: [...window.x], dtick: 2, exponentformat: "power", minexponent: 0 },
      y: { range: [...window.y], side: "right", ...(linear ? { nticks: 6 } : asinhTicks(window.y)) },
    }));
    const which =
      view.total > paths.length ? `The ${paths.length} largest of the ${view.total} best` : "The best";
    say(
      words,
      `${which} weights at each ${view.setting === "l1" ? "L1 penalty" : "L2 penalty"}. The penalty is now ${own < 0 ? "0, off to the left" : "at the dashed line"}.`,
      "Click to set it.",
    );
  });
  const showPresent = () => {
    const [run, frame] = [experiment.run.value, experiment.frame.value];
    const view = frame?.views.find((each) => each.kind === "weights");
    if (open.value && run && frame && view) fill(present, weights.element?.(view, frame, run.sample));
  };
  effect([experiment.frame, open], throttle(60, showPresent));

  const lines = el("div", { class: "within", style: insideStyle(MARGINS) }, surface.element);
  const picture = el("div", { class: "beside" }, margin, pictureBox(axes.element, lines));
  addExportTable(picture, "Weight path", () => {
    if (!viewFrame.value) return null;
    const { view, sample } = viewFrame.value;
    return view.values.flatMap((values, i) => {
      const owner = view.classes && { class: className(sample.classes?.[view.classes[i]] ?? "") };
      return values.map((weight, k) => ({ ...owner, feature: view.names[i], decay: view.decays[k], weight }));
    });
  });
  return [picture, words, present];
}

/** @type {import("./mount.js").InsideView} */
export const weightPath = {
  title: "Weights",
  help: "The regularization path: how the weights shrink as the penalty grows. It is L1 if that is on, and else L2.",
  create,
};
