/** The losses as curves against the margin, with the training points on them. */

import { el, setText } from "../../lib/dom.js";
import { measured } from "../../lib/format.js";
import { effect } from "../../lib/signal.js";
import { Chart, insideStyle } from "../../plot/chart.js";
import { swatch } from "../../plot/legend.js";
import { band, curve, dots, words } from "../../plot/marks.js";
import { Surface } from "../../plot/surface.js";
import { choices } from "../../ui/choices.js";
import { addExportTable } from "../../ui/export-tables.js";
import { pictureBox, remark } from "../../ui/panel-parts.js";
import { dotsOf, rowsOf } from "./points.js";

/** @typedef {Api.Views["margins"]} View */

const MARGINS = { l: 2.2, r: 0.6, t: 0.3, b: 1.3 };
/** @type {Record<string, {title: string, colour: string, note: string}>} */
const LOSSES = {
  zero_one: { title: "0-1", colour: "ink", note: "counts mistakes, and has no gradient to follow" },
  hinge: { title: "Hinge", colour: "bias", note: "ignores points with a margin over 1" },
  logistic: {
    title: "Logistic",
    colour: "variance",
    note: "never reaches 0, so every point adds to the gradient",
  },
  squared: { title: "Squared", colour: "validation", note: "also penalizes points far on the correct side" },
};

/** The axes stay still, and close in on where the losses differ. @type {import("../../plot/surface.js").Window} */
const WINDOW = { x: [-3.2, 6.2], y: [-0.2, 4.4] };

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, feed }) {
  const names = Object.keys(LOSSES);
  const wanted = experiment.option("margin_loss", ["trained", ...names]);
  const { viewFrame } = feed("margins", () => ({ heavy: true }));
  const [axes, surface] = [new Chart("", MARGINS, 0), new Surface("Four losses against the margin.")];
  const [means, note] = [names.map(() => el("b")), remark()];
  const options = Object.entries(LOSSES).map(([value, { title, colour }], i) => {
    const key = swatch({ label: title, stroke: { colour, width: 3 } });
    return { value, title, content: el("span", {}, el("i", { class: "key" }, key, title), means[i]) };
  });
  const picker = choices("Loss", "segments losses", options, (name) => wanted.set(name));

  const [bottom, top] = WINDOW.y;
  axes.draw(() => ({
    traces: [],
    x: { range: [...WINDOW.x], dtick: 1 },
    y: { range: [bottom, top], dtick: 1 },
  }));
  effect([viewFrame, wanted], () => {
    if (!viewFrame.value) return surface.draw({ only: [] });
    const { view, sample } = viewFrame.value;
    const name = wanted.value === "trained" ? (view.trained ?? "zero_one") : wanted.value;
    const [losses, curves] = [view.losses, view.curves].map((flat) => rowsOf(flat, view.names.length));
    const points = dotsOf(sample, view.y, view.margins, losses[view.names.indexOf(name)]);
    const beyond = points.filter(({ x, y }) => x < WINDOW.x[0] || x > WINDOW.x[1] || y > top).length;
    const marks = [
      band(
        [WINDOW.x[0], 0],
        () => bottom,
        () => top,
        "danger",
        0.06,
      ),
      ...view.names.map((each, i) => {
        const look = each === name ? { width: 3.2 } : { width: 1.8, opacity: 0.55 };
        return curve(view.along, curves[i], { colour: LOSSES[each].colour, ...look });
      }),
      dots(points, { radius: 5, opacity: 0.85 }),
      words([0, 0.94 * top], "wrong  ", "right"),
      words([0, 0.94 * top], "  right", "left"),
      words([WINDOW.x[1], 0.94 * top], beyond ? `${beyond} of ${points.length} off the chart` : "", "right"),
    ];
    surface.draw({ only: marks }, WINDOW);
    picker.show(name);
    for (const [i, each] of names.entries())
      setText(means[i], measured(view.means[view.names.indexOf(each)]));
    const trained = name === view.trained ? ", which this model is trained on," : "";
    setText(
      note,
      `Loss by margin, and each loss's mean over the training points. The ${LOSSES[name].title.toLowerCase()} loss${trained} ${LOSSES[name].note}.`,
    );
  });

  const picture = pictureBox(
    axes.element,
    el("div", { class: "within", style: insideStyle(MARGINS) }, surface.element),
  );
  addExportTable(picture, "Margins", () => {
    if (!viewFrame.value) return null;
    const { view } = viewFrame.value;
    const losses = rowsOf(view.losses, view.names.length);
    return Array.from(view.margins, (margin, i) => ({
      margin,
      ...Object.fromEntries(view.names.map((name, row) => [name, losses[row][i]])),
    }));
  });
  return [picker.element, picture, note];
}

/** @type {import("./mount.js").InsideView} */
export const margins = {
  title: "Losses",
  help: "Each loss of a point, by its margin: how far it is on the correct side.",
  create,
};
