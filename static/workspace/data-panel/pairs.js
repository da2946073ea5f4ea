/** The best pairs of columns as small scatter plots. A click puts one on the main plot. */
import { el, fill, setText } from "../../lib/dom.js";
import { extent, padded } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { Sample } from "../../plot/sample.js";
import { Surface } from "../../plot/surface.js";
import { remark, say } from "../../ui/panel-parts.js";

/** @import { Look } from "./index.js" */

const MOST_DRAWN = 400;

/**
 * Some of the training rows, evenly spread, and none of the others.
 * @param {Api.Data} data
 * @returns {Api.Data}
 */
function thinned(data) {
  const { x, y, rows } = data.train;
  const count = Math.min(x.length, MOST_DRAWN);
  const places = Array.from({ length: count }, (_, i) => Math.floor((i * x.length) / count));
  /** @type {<T>(list: T[]) => T[]} */
  const some = (list) => places.map((i) => list[i]);
  return {
    ...data,
    train: { x: some(x), y: y && some(y), rows: some(rows) },
    validation: null,
    test: null,
    plane: null,
  };
}

/** @param {(columns: number[]) => void} plot */
function tile(plot) {
  const [across, up, surface] = [el("span"), el("span"), new Surface("")];
  let columns = [0, 1];
  const element = el(
    "button",
    { type: "button", class: "mini", onclick: () => plot(columns) },
    el("span", { class: "head" }, up),
    el("span", { class: "picture" }, surface.element),
    el("span", { class: "foot" }, across, "→"),
  );
  return {
    element,
    /**
     * @param {Api.Data} data
     * @param {import("../../plot/axes.js").Axes} axes
     * @param {Api.Range} [range] of the target's colours
     */
    show(data, axes, range) {
      ({ columns } = axes);
      const [x, y] = columns.map((column) =>
        padded(extent(data.train.x.map((inputs) => inputs[column]).filter((value) => value !== null)), 0.08),
      );
      const sample = new Sample({ ...data, area: { x, y } }, axes);
      if (range) sample.range = range;
      const look = { radius: 1.25 * sample.radius, edge: null, opacity: 0.85 };
      surface.draw({ only: [sample.dots(data.train, look)] }, sample.home);
      setText(across, axes.titles[0]);
      setText(up, `↑ ${axes.titles[1]}`);
      element.title = element.ariaLabel = `Plot ${axes.titles[1]} against ${axes.titles[0]}`;
    },
    /** @param {number[]} plotted */
    mark(plotted) {
      element.ariaPressed = String(columns.every((column) => plotted.includes(column)));
    },
  };
}

/** @param {import("../experiment.js").Experiment} experiment */
export function pairs(experiment) {
  const { spec, sample } = experiment;
  const [grid, note] = [el("div", { class: "minis" }), remark()];
  /** @type {ReturnType<typeof tile>[]} */
  const tiles = [];
  /** @param {number[]} plotted */
  const plot = (plotted) => {
    const { data } = spec.value;
    // The pairs on screen may still be those of other columns.
    if (Math.max(...plotted) >= experiment.axesOf(spec.value).count) return;
    experiment.changeData({ ...data, plotted, plane: data.plane === "principal" ? "follow" : data.plane });
  };
  const mark = () => {
    for (const each of tiles) each.mark(experiment.axesShown.columns);
  };
  effect([spec, sample], mark);
  return {
    element: el("div", { class: "pairs" }, note, grid),
    /** @param {Look} look */
    show({ description, data, axes }) {
      const [few, { target }] = [thinned(data), description];
      while (tiles.length < description.pairs.length) tiles.push(tile(plot));
      for (const [i, { columns }] of description.pairs.entries())
        tiles[i].show(few, axes.over(columns), target ? [target.low ?? 0, target.high ?? 1] : undefined);
      fill(grid, ...description.pairs.map((_, i) => tiles[i].element));
      grid.dataset.count = String(description.pairs.length);
      const about = data.train.y ? axes.target : "the other inputs";
      say(note, `The pairs that say most about ${about}.`, "Click one to plot it.");
      mark();
    },
  };
}
