/** The size of each layer's gradient through training, on a logarithmic axis. */

import { el, fill, setText } from "../../lib/dom.js";
import { chosen, measured } from "../../lib/format.js";
import { extent } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { Chart, lineTrace } from "../../plot/chart.js";
import { ramp } from "../../plot/palette.js";
import { playhead } from "../../plot/playhead.js";
import { addExportTable } from "../../ui/export-tables.js";
import { pictureBox, remark } from "../../ui/panel-parts.js";
import { theme } from "../../ui/theme.js";
import { timeAxis } from "../../workspace/time-axis.js";
import { changeModel } from "./network/editing.js";
import { layerName } from "./network/wiring.js";

/** @import { Experiment } from "../../workspace/experiment.js" */

/** @typedef {Api.Views["gradients"]} View */

const MARGINS = { l: 2.8, r: 0.8, t: 0.4, b: 1.3 };
/** The axis spans at least this many powers of ten, so that layers with like gradients look alike. */
const FEWEST_DECADES = 6;
const MOST_DECADES = 16;

/**
 * @param {number} layer from 0
 * @param {number} layers
 */
const paintOf = (layer, layers) =>
  `rgb(${ramp(["layer-first", "layer-middle", "layer-last"])(layer / (layers - 1))})`;

/** @param {View} view */
function describe({ sizes, dead, widths }) {
  const [first, last] = [sizes[0], sizes[sizes.length - 1]];
  const total = (/** @type {number[]} */ counts) =>
    counts.slice(0, -1).reduce((sum, count) => sum + count, 0);
  const lost = total(dead) ? ` Dead neurons: ${total(dead)} of ${total(widths)}.` : "";
  const what = "The root mean square of each layer's gradient, by epoch.";
  if (sizes.length === 1) return what;
  if (!first || !last) return `${what} ${first ? "The output's" : "The first layer's"} is now zero.${lost}`;
  const times = chosen(Number(Math.max(first / last, last / first).toPrecision(2)));
  const compared =
    times === "1" ? "as large as" : `${times} times ${first < last ? "smaller" : "larger"} than`;
  return `${what} The first layer's is now about ${compared} the output's.${lost}`;
}

/**
 * A menu for one of the model's settings.
 * @param {Experiment} experiment
 * @param {string} name
 */
function settingMenu(experiment, name) {
  const {
    title,
    enum: values = [],
    "x-control": control,
  } = experiment.entry("model").schema.properties?.[name] ?? {};
  const onchange = () => changeModel(experiment, name, select.value);
  const options = values.map((value) => el("option", { value }, control?.labels?.[value] ?? value));
  const select = el("select", { onchange }, ...options);
  effect([experiment.spec], () => {
    select.value = experiment.spec.value.model[name];
  });
  return values.length > 0 && el("label", {}, title, select);
}

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, feed }) {
  const { viewFrame, viewFrames } = feed("gradients");
  const chart = new Chart("The size of each layer's gradient, by epoch", MARGINS, 200);
  const future = playhead(MARGINS);
  const [menus, list, words] = [
    el("div", { class: "controls" }),
    el("dl", { class: "layer-list" }),
    remark(),
  ];
  const history = () => [...viewFrames.value.values()].sort((a, b) => a.step - b.step);

  effect([viewFrames], () => {
    const [all, run] = [history(), experiment.run.value];
    chart.element.classList.toggle("stale", all.length < 2);
    if (!all.length || !run || (all.length < 2 && run.frames.length !== 1)) return;
    const [least, most] = extent(all.flatMap(({ view }) => view.sizes.filter(Boolean).map(Math.log10)));
    const top = Number.isFinite(most) ? Math.ceil(most) : 0;
    const bottom = Math.max(top - MOST_DECADES, Math.min(top - FEWEST_DECADES, Math.floor(least)));
    const steps = all.map(({ step }) => step);
    chart.draw(() => ({
      traces: all[0].view.sizes.map((_, layer, { length }) => {
        const sizes = all.map(({ view }) => view.sizes[layer] || null);
        const trace = lineTrace(steps, sizes, { colour: "ink", width: 1.8 });
        return { ...trace, line: { ...trace.line, color: paintOf(layer, length) } };
      }),
      x: { range: timeAxis(run).range, showgrid: false, nticks: 6 },
      y: {
        type: "log",
        range: [bottom, top],
        dtick: Math.ceil((top - bottom) / 7),
        exponentformat: "power",
        minexponent: 0,
      },
    }));
  });
  effect([viewFrame, theme], () => {
    const run = experiment.run.value;
    if (!viewFrame.value || !run) return;
    const { view, step } = viewFrame.value;
    if (!menus.childElementCount) fill(menus, ...view.settings.map((name) => settingMenu(experiment, name)));
    future.show(timeAxis(run).shareAt(step));
    const rows = view.sizes.map((size, layer, { length }) => {
      const name = el(
        "dt",
        { style: `border-color: ${paintOf(layer, length)}` },
        layerName(layer + 1, length + 1),
      );
      return el("div", {}, name, el("dd", {}, measured(size, 2)));
    });
    fill(list, ...rows.reverse());
    setText(words, describe(view));
  });

  const picture = pictureBox(chart.element, future.element);
  addExportTable(picture, "Gradients", () =>
    history().flatMap(({ view, step }) =>
      view.sizes.map((size, layer) => ({ epoch: step, layer: layer + 1, size, dead: view.dead[layer] })),
    ),
  );
  return [menus, el("div", { class: "beside" }, picture, list), words];
}

/** @type {import("./mount.js").InsideView} */
export const gradients = {
  title: "Gradients",
  help: "How large each layer's gradient is through training.",
  create,
};
