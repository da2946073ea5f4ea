/** The marks of the contour map. */
import { along, padded } from "../../lib/numbers.js";
import { valueField } from "../../plot/fields.js";
import { dots, lines, trace } from "../../plot/marks.js";
import { classShape, colour } from "../../plot/palette.js";
import { selectedLast, strokeOf } from "./racers.js";

/** @import { Stroke } from "../../plot/marks.js" */
/** @import { Mark } from "../../plot/surface.js" */
/** @import { Standing } from "./racers.js" */

export const HEIGHT_COLOURS = ["height-0", "height-1", "height-2"];
export const STAR = { shape: classShape(6), colour: "star" };
/** @type {Record<"gradient" | "momentum" | "sizes", Stroke>} */
export const FORCES = {
  gradient: { colour: "ink", width: 2.2 },
  momentum: { colour: "ink", width: 2.2, dash: [5, 3] },
  sizes: { colour: "ink", width: 1.2, opacity: 0.6 },
};
/** Of the map's width. */
const FINEST = 1 / 1000;
const LONGEST_ARROW = 85;
const LONGEST_RADIUS = 34;

/** @param {Api.LossMap} grid */
export const ground = (grid) => [
  valueField(grid, grid.shade, [0, 255], HEIGHT_COLOURS),
  lines(grid.contours, { colour: "contour", width: 0.9 }),
];

/** @param {number[]} point */
export const starAt = ([x, y]) => ({ x, y, shape: STAR.shape, paint: () => colour(STAR.colour) });
export const STAR_LOOK = { radius: 10, edge: "point-edge" };

/**
 * The parts of a path's steps that are in or near the window. A canvas would bend those that reach far beyond it.
 * @param {Standing} standing
 * @param {import("../../plot/surface.js").Window} window
 */
function inView({ path, at }, window) {
  const edges = [padded(window.x, 0.05), padded(window.y, 0.05)];
  /** @type {{x: number[], y: number[], starts: number[]}} */
  const kept = { x: [], y: [], starts: [] };
  const fine = edges.map(([low, high]) => (high - low) * FINEST);
  let joined = false;
  for (let step = 0; step < at; step++) {
    // A path at rest would pile thousands of steps on one pixel.
    const [x, y] = [
      path[2 * step + 2] - kept.x[kept.x.length - 1],
      path[2 * step + 3] - kept.y[kept.y.length - 1],
    ];
    if (joined && Math.abs(x) < fine[0] && Math.abs(y) < fine[1]) continue;
    let [enters, leaves] = [0, 1];
    for (let axis = 0; axis < 2; axis++) {
      const [from, by] = [path[2 * step + axis], path[2 * step + 2 + axis] - path[2 * step + axis]];
      const [low, high] = [(edges[axis][0] - from) / by, (edges[axis][1] - from) / by];
      [enters, leaves] = [Math.max(enters, Math.min(low, high)), Math.min(leaves, Math.max(low, high))];
    }
    if (enters < leaves) {
      if (!joined) kept.starts.push(kept.x.length);
      for (const share of joined ? [leaves] : [enters, leaves]) {
        kept.x.push(along([path[2 * step], path[2 * step + 2]], share));
        kept.y.push(along([path[2 * step + 1], path[2 * step + 3]], share));
      }
    }
    joined = enters < leaves && leaves === 1;
  }
  return kept;
}

/**
 * Each path so far, and its optimizer's shape at its head.
 * @param {Standing[]} all
 * @param {import("../../plot/surface.js").Window} window
 */
export function trails(all, window) {
  const ordered = selectedLast(all);
  const paths = ordered.map((standing) => lines(inView(standing, window), strokeOf(standing)));
  const heads = ordered.map(({ point: [x, y], shape, paint }) => ({ x, y, shape, paint }));
  return { paths, heads: dots(heads, { radius: 6 }) };
}

/**
 * @param {number[]} point
 * @param {number[]} reach right and up, in line widths
 * @param {Stroke} stroke
 * @returns {Mark}
 */
const arrow =
  ([a, b], reach, stroke) =>
  (pen) => {
    const { context, unit } = pen;
    const length = Math.hypot(...reach) * unit;
    if (!(length > 8 * unit)) return;
    context.translate(pen.x(a), pen.y(b));
    context.rotate(Math.atan2(-reach[1], reach[0]));
    context.beginPath();
    context.moveTo(0, 0);
    context.lineTo(length - 6 * unit, 0);
    trace(pen, stroke);
    context.beginPath();
    for (const side of [-1, 0, 1]) context.lineTo(length - 10 * unit * Math.abs(side), 4.5 * unit * side);
    context.fillStyle = colour(stroke.colour);
    context.fill();
  };

/**
 * At a path's head: downhill, where its momentum carries it, and an ellipse in the proportions of its step sizes.
 * The two arrows share a scale, which is stretched as they fade, since gradients fall by many powers of ten.
 * @param {Standing} standing
 * @returns {Mark[]}
 */
export function forces({ point, gradient, momentum, stepSize, details, diverged }) {
  if (diverged) return [];
  const longest = Math.max(Math.hypot(...gradient), Math.hypot(...(momentum ?? [])));
  const first = Math.hypot(details.gradient[0], details.gradient[1]);
  const scale = (-LONGEST_ARROW * Math.min(1, (longest / first) ** 0.2)) / longest;
  /** @param {number[]} vector */
  const reach = (vector) => vector.map((part) => scale * part);
  /** @type {Mark} */
  const ellipse = (pen) => {
    const [wide, high] = stepSize.map(
      (size) => (LONGEST_RADIUS * pen.unit * size) / Math.max(...stepSize) || 0,
    );
    pen.context.beginPath();
    pen.context.ellipse(pen.x(point[0]), pen.y(point[1]), wide, high, 0, 0, 2 * Math.PI);
    trace(pen, FORCES.sizes);
  };
  const carried = momentum ? [arrow(point, reach(momentum), FORCES.momentum)] : [];
  return [ellipse, ...carried, arrow(point, reach(gradient), FORCES.gradient)];
}
