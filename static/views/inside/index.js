/** What the Inside panel can show: the views that come only when asked for, by their kind, and two more. */
import { backprop } from "./backprop.js";
import { gradients } from "./gradients.js";
import { lift } from "./lift.js";
import { margins } from "./margins.js";
import { members } from "./members.js";
import { network } from "./network.js";
import { summary } from "./summary.js";
import { transfer } from "./transfer.js";
import { tree } from "./tree.js";
import { warp } from "./warp.js";
import { weightPath } from "./weight-path.js";

/** @type {Record<string, import("./mount.js").InsideView>} */
export const INSIDE_VIEWS = {
  backprop,
  gradients,
  lift,
  margins,
  members,
  network,
  tree,
  warp,
  weight_path: weightPath,
  transfer,
  summary,
};
