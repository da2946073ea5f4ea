/** The parts of a request that say where, and at which step, a model is to be drawn. */

/** @import { Axes } from "./axes.js" */
/** @import { Window } from "./surface.js" */

/**
 * @param {Window | null} window
 * @param {number} inputs
 */
export const gridRequest = (window, inputs, size = inputs === 1 ? 512 : 128) => ({
  size,
  encoding: "base64",
  probability: false,
  lines: true,
  ...(window && { x: window.x, y: inputs === 1 ? null : window.y }),
});

/**
 * The same for any dataset: over a drawing's own area, or a slice of more than two inputs.
 * @param {Window | null} window
 * @param {Axes} axes
 * @param {number} [size]
 */
export const gridOver = (window, axes, size) => ({
  ...gridRequest(window ?? axes.area ?? null, axes.inputs, size),
  ...axes.slice,
});

/**
 * The `until` that gives a frame's model again.
 * @param {Api.Fit} frame
 */
export const untilOf = (frame) => (frame.status === "running" ? frame.step : undefined);
