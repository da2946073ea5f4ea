/** How each kind of view is shown: on the plot, in the Inside panel, or both. Unknown kinds are passed over. */
import { facts } from "./facts.js";
import { levels } from "./levels.js";
import { markedRows } from "./marked-rows.js";
import { tube } from "./tube.js";
import { weights } from "./weights.js";

/** @import { Sample, Scene } from "../supervised/sample.js" */

/**
 * @template View
 * @typedef {object} Renderer
 * @property {(view: View, frame: Api.Fit, sample: Sample) => Scene} [scene]
 * @property {(view: View, frame: Api.Fit, sample: Sample) => HTMLElement} [element]
 */

/** @type {{[Kind in keyof Api.Views]: Renderer<Api.Views[Kind]>}} */
const RENDERERS = { facts, levels, marked_rows: markedRows, tube, weights };

/** @param {Api.View} view */
const rendererOf = (view) => /** @type {Renderer<Api.View> | undefined} */ (RENDERERS[view.kind]);

/** @type {(view: Api.View, frame: Api.Fit, sample: Sample) => Scene} */
export const sceneOf = (view, frame, sample) =>
  rendererOf(view)?.scene?.(view, frame, sample) ?? { marks: [], keys: [] };

/** @type {(view: Api.View, frame: Api.Fit, sample: Sample) => HTMLElement | undefined} */
export const elementOf = (view, frame, sample) => rendererOf(view)?.element?.(view, frame, sample);
