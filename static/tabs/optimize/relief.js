/** The surface and its paths in 3D. Height is the loss itself; colour is the map's. */
import { extent, mean, padded } from "../../lib/numbers.js";
import { ramp } from "../../plot/palette.js";
import { beads, sheet, thread } from "../../plot/space.js";
import { HEIGHT_COLOURS, STAR_LOOK, starAt } from "./map.js";
import { selectedLast, strokeOf } from "./racers.js";

/** @import { Box } from "../../plot/space.js" */

const CORNERS = 37;

/** @param {Api.LossMap} grid */
export function relief({ size, area, x, y, loss, shade }) {
  const picks = Array.from({ length: CORNERS }, (_, i) => Math.round((i * (size - 1)) / (CORNERS - 1)));
  /** @type {(column: number, row: number) => number} */
  const cell = (column, row) => picks[row] * size + picks[column];
  /** @type {Box} */
  const box = { ...area, z: padded(extent(loss), 0.001), names: ["a", "b", "loss"] };
  const [xs, ys] = [x, y].map((centres) => picks.map((i) => centres[i]));
  const scale = ramp(HEIGHT_COLOURS);
  /** Lit from one side, and faintly checked, so that its shape shows from any angle.
   * @type {(heights: number[], column: number, row: number) => string} */
  const paint = (heights, column, row) => {
    const level = mean([shade[cell(column, row)], shade[cell(column + 1, row + 1)]]) / 255;
    const rise = ((heights[2] - heights[0]) / (box.z[1] - box.z[0])) * CORNERS;
    const light = 0.95 + 0.09 * Math.tanh(rise / 3) - 0.025 * ((column + row) % 2);
    return `rgb(${scale(level).map((channel) => Math.round(channel * light))})`;
  };
  return { box, solids: [sheet(xs, ys, (column, row) => loss[cell(column, row)], paint)] };
}

/**
 * The stretches of each path that lie over the drawn part of the surface, and the stars.
 * @param {import("./racers.js").Standing[]} all
 * @param {Api.Race} race
 * @param {Box} box
 */
export function reliefTrails(all, { optima, least_loss }, { x, y }) {
  /** @param {number[]} point */
  const inside = ([a, b]) => a >= x[0] && a <= x[1] && b >= y[0] && b <= y[1];
  const ordered = selectedLast(all);
  const threads = ordered.flatMap((standing) => {
    /** @type {number[][][]} */
    const stretches = [[]];
    for (let i = 0; i <= standing.at; i++) {
      const point = [standing.path[2 * i], standing.path[2 * i + 1], standing.details.loss[i]];
      if (inside(point)) stretches.at(-1)?.push(point);
      else stretches.push([]);
    }
    return stretches.filter(({ length }) => length > 1).map((points) => thread(points, strokeOf(standing)));
  });
  const heads = ordered
    .filter(({ point }) => inside(point))
    .map(({ point, loss, shape, paint }) => ({ x: point[0], y: point[1], z: loss, shape, paint }));
  const stars = optima.filter(inside).map((point) => ({ ...starAt(point), z: least_loss ?? 0 }));
  return { paths: threads, stars: [beads(stars, STAR_LOOK)], heads: [beads(heads, { radius: 6 })] };
}
