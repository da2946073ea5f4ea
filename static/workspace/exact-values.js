/** The steps of a run come with their predicted values rounded for drawing. What prints those asks for the exact ones. */
import { ask } from "../api/client.js";
import { gridOver } from "../plot/grid.js";

/** @param {Api.Fit} frame */
export const hasRoundedValues = (frame) => Boolean(frame.rounded && frame.grid?.value);

/**
 * Puts the exact values into a frame, unless it has them.
 * @param {import("./trainer.js").Run} run
 * @param {Api.Fit} frame
 * @param {AbortSignal} [signal]
 */
export async function makeExact({ spec, sample }, frame, signal) {
  if (!frame.grid || !hasRoundedValues(frame)) return;
  const { x, y } = frame.grid.area;
  const request = { ...spec, grid: gridOver({ x, y: y ?? x }, sample.axes), until: frame.step };
  Object.assign(frame, { grid: (await ask("fit", request, signal)).grid, rounded: false });
}
