/** A supervised run's steps, as the timeline and the curves lay them out. */
import { along, clamp, shareOf } from "../lib/numbers.js";

/** @import { Run } from "./trainer.js" */

/**
 * Steps along an axis: logarithmic if the frames crowd at the start, as an SVM's do.
 * @param {Run} run
 */
export function timeAxis({ frames, lastStep, spec }) {
  const newest = frames.at(-1)?.step ?? 0;
  const last = lastStep ?? spec.model.training?.epochs ?? newest;
  const log = !spec.model.training && frames.length > 8 && frames[frames.length >> 1].step < newest / 5;
  const first = log ? 1 : (frames[0]?.step ?? 0);
  const warp = log ? Math.log10 : (/** @type {number} */ step) => step;
  /** @type {Api.Range} */
  const range = [warp(first), warp(Math.max(last, first + 1))];
  return {
    log,
    range,
    /** @param {number} step */
    shareAt: (step) => clamp(shareOf(range, warp(Math.max(step, first))), 0, 1),
    /** @param {number} share */
    stepAt: (share) => (share === 0 ? 0 : Math.round(log ? 10 ** along(range, share) : along(range, share))),
  };
}
