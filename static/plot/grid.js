/** The parts of a request that say where, and at which step, a model is to be drawn. */

/** @import { Axes } from "./axes.js" */
/** @import { Window } from "./surface.js" */

/** A side: of the main plot, and the fewest that many inputs bring any plot down to. */
const [CELLS, FEWEST_CELLS] = [128, 24];

/**
 * @param {Window | null} window
 * @param {number} inputs
 */
export const gridRequest = (window, inputs, size = inputs === 1 ? 512 : CELLS) => ({
  size,
  encoding: "packed",
  probability: false,
  lines: true,
  ...(window && { x: window.x, y: inputs === 1 ? null : window.y }),
});

/**
 * The same for any dataset: over a drawing's own area, or a plane of more than two inputs.
 * @param {Window | null} window
 * @param {Axes} axes
 * @param {number} [size] left out for the main plot, which also asks how its points fare
 */
export function gridOver(window, axes, size) {
  const grid = gridRequest(window ?? axes.area ?? null, axes.inputs, size);
  const fewer = axes.inputs > 1 && Math.max(FEWEST_CELLS, Math.round((grid.size * axes.mostCells) / CELLS));
  return { ...grid, size: Math.min(grid.size, fewer || Infinity), points: !size, ...axes.request };
}

/**
 * The `until` that gives a frame's model again.
 * @param {Api.Fit} frame
 */
export const untilOf = (frame) => (frame.status === "running" ? frame.step : undefined);
