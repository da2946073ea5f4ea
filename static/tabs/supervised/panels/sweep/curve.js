/** One setting: a line for each measure, in a band of one standard error. A triangle marks a mere bound. */
import { extent } from "../../../../lib/numbers.js";
import { lineTrace, logAxis, numberTicks } from "../../../../plot/chart.js";
import { colour } from "../../../../plot/palette.js";
import { valueText } from "../../../../ui/settings/leaves.js";
import { axisOf } from "./axes.js";
import { boundOf, measuresOf, WIDE } from "./measures.js";

/** @import { Leaf } from "./axes.js" */

export const MARGINS = { l: 3, r: 0.4, t: 0.4, b: 1.4 };
/** About how many characters fit along the axis. */
const AXIS_CHARACTERS = 44;
/** An error that ends above this many times the best leaves the chart, or it would flatten the rest. A peak is kept. */
const RUNAWAY = 300;

/**
 * Labels for as many of the values as have room.
 * @param {number[]} places
 * @param {string[]} texts
 */
function ticks(places, texts) {
  let reached = -Infinity;
  const kept = [...places.keys()]
    .toSorted((a, b) => places[a] - places[b])
    .filter((i) => {
      const half = (texts[i].length + 1) / 2 / AXIS_CHARACTERS;
      if (places[i] - half < reached) return false;
      reached = places[i] + half;
      return true;
    });
  return { tickvals: kept.map((i) => places[i]), ticktext: kept.map((i) => texts[i]), tickangle: 0 };
}

/**
 * @param {Api.Sweep} sweep
 * @param {Leaf} leaf
 * @param {boolean} decomposed whether bias and variance are drawn
 * @returns {import("../../../../plot/chart.js").Figure}
 */
export function curveFigure(sweep, leaf, decomposed) {
  const { values, loss, best } = sweep;
  const places = values.map(axisOf(values, leaf));
  /** @param {Api.SweepRow} row */
  const placeOf = (row) => places[values.indexOf(row.value)];
  const rows = sweep.rows.toSorted((a, b) => placeOf(a) - placeOf(b));
  const x = rows.map(placeOf);
  const measures = measuresOf(sweep, decomposed);
  /** @type {(name: (typeof measures)[0]["name"], side?: number) => number[]} */
  const heights = (name, side = 0) =>
    rows.map((row) => {
      const bound = boundOf(row, name);
      if (bound !== null) return side < 0 ? 0 : bound;
      const height = (row[name] ?? 0) + side * (row.standard_error[name] ?? 0);
      return name === "variance" && loss === "zero_one" ? height : Math.max(height, 0);
    });

  const [least, most] = extent(heights(measures[0].name).filter((error) => error > 0));
  const log = loss === "squared" && most > WIDE * least;
  const [bottom, top] = extent([0], ...measures.map(({ name }) => heights(name)));
  const floor = log ? least / (decomposed ? 50 : 5) : -Infinity;
  const errors = heights(measures[0].name);
  const runsAway = Math.max(errors[0], errors[errors.length - 1]) > RUNAWAY * least;
  /** @param {number[]} y */
  const plotted = (y) => y.map((height) => Math.max(height, floor / 2));

  const bands = measures.map(({ name, stroke }) => ({
    x: [...x, ...x.toReversed()],
    y: plotted([...heights(name, 1), ...heights(name, -1).toReversed()]),
    mode: "none",
    fill: "toself",
    fillcolor: `${colour(stroke.colour)}${log ? "14" : "26"}`,
  }));
  const lines = measures.toReversed().flatMap(({ name, stroke }) => {
    const y = plotted(heights(name));
    /** @param {boolean} bounded */
    const where = (bounded) =>
      rows.map((row, i) => ((boundOf(row, name) !== null) === bounded ? y[i] : null));
    const line = lineTrace(x, where(false), stroke);
    if (rows.every((row) => boundOf(row, name) === null)) return [line];
    const paint = colour(stroke.colour);
    return [
      // The dots show an estimate that stands alone between bounds.
      { ...line, mode: "lines+markers", marker: { size: 4, color: paint } },
      {
        ...line,
        y: where(true),
        mode: "markers",
        cliponaxis: false,
        marker: { symbol: "triangle-down-open", size: 7, color: paint },
      },
    ];
  });
  const star = (best === null ? [] : [sweep.rows[best]]).map((row) => ({
    x: [placeOf(row)],
    y: plotted([row[measures[0].name] ?? 0]),
    mode: "markers",
    cliponaxis: false,
    marker: { symbol: "star", size: 15, color: colour("good"), line: { color: colour("card"), width: 1 } },
  }));
  const texts = values.map((value) => valueText(leaf.field, value));
  const reach = top || 1;
  return {
    traces: [...bands, ...lines, ...star],
    x: { range: [0, 1], showgrid: false, ...ticks(places, texts) },
    y: log
      ? logAxis(floor, runsAway ? RUNAWAY * least : top)
      : {
          type: "linear",
          range: [bottom - 0.02 * reach, 1.08 * reach],
          nticks: 6,
          tickformat: loss === "zero_one" ? "~%" : numberTicks(1.08 * reach),
        },
  };
}

/**
 * The stretch of the axis that is nearest to each value, as a style.
 * @param {Api.SweptValue[]} values
 * @param {Leaf} leaf
 */
export function columnStyles(values, leaf) {
  const places = values.map(axisOf(values, leaf));
  const order = places.toSorted((a, b) => a - b);
  return places.map((place) => {
    const i = order.indexOf(place);
    const left = i ? (order[i - 1] + place) / 2 : 0;
    const right = i < order.length - 1 ? (order[i + 1] + place) / 2 : 1;
    return `left: ${100 * left}%; width: ${100 * (right - left)}%; --at: ${(100 * (place - left)) / (right - left)}%`;
  });
}
