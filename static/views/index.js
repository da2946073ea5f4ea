/** How each kind of view is shown: on the plot, in the Inside panel, or both. Unknown kinds are passed over. */
import { backprop } from "./backprop.js";
import { classLines } from "./class-lines.js";
import { cuts } from "./cuts.js";
import { ellipses } from "./ellipses.js";
import { facts } from "./facts.js";
import { gradients } from "./gradients.js";
import { levels } from "./levels.js";
import { lift } from "./lift.js";
import { links } from "./links.js";
import { margins } from "./margins.js";
import { markedRows } from "./marked-rows.js";
import { members } from "./members.js";
import { memberships } from "./memberships.js";
import { network } from "./network.js";
import { residuals } from "./residuals.js";
import { sizedRows } from "./sized-rows.js";
import { tree } from "./tree.js";
import { tube, uncertainty } from "./tube.js";
import { warp } from "./warp.js";
import { weightPath } from "./weight-path.js";
import { weights } from "./weights.js";

/** @import { Exhibit } from "../panels/inside/exhibit.js" */
/** @import { Sample, Scene } from "../supervised/sample.js" */

/**
 * @template View
 * @typedef {object} Renderer
 * @property {(view: View, frame: Api.Fit, sample: Sample) => Scene} [scene]
 * @property {(view: View, frame: Api.Fit, sample: Sample) => HTMLElement} [element]
 * @property {Exhibit} [exhibit] for a view that comes only when asked for
 */

/** @type {{[Kind in keyof Api.Views]?: Renderer<Api.Views[Kind]>}} */
const RENDERERS = {
  links,
  memberships,
  backprop,
  band: uncertainty,
  class_lines: classLines,
  cuts,
  ellipses,
  members,
  residuals,
  sized_rows: sizedRows,
  facts,
  gradients,
  levels,
  lift,
  margins,
  marked_rows: markedRows,
  network,
  tree,
  tube,
  warp,
  weight_path: weightPath,
  weights,
};

/** @type {Record<string, Exhibit>} by the kind of their view */
export const VIEW_EXHIBITS = Object.fromEntries(
  Object.entries(RENDERERS).flatMap(([kind, { exhibit }]) => (exhibit ? [[kind, exhibit]] : [])),
);

/** @param {Api.View} view */
const rendererOf = (view) => /** @type {Renderer<Api.View> | undefined} */ (RENDERERS[view.kind]);

/** @type {(view: Api.View, frame: Api.Fit, sample: Sample) => Scene} */
export const sceneOf = (view, frame, sample) =>
  rendererOf(view)?.scene?.(view, frame, sample) ?? { marks: [], keys: [] };

/** @type {(view: Api.View, frame: Api.Fit, sample: Sample) => HTMLElement | undefined} */
export const elementOf = (view, frame, sample) => rendererOf(view)?.element?.(view, frame, sample);
