/** The side panels, in order. The first is open by default. Each is loaded when it is first shown. */
import { CODE, onceShown } from "../../../workspace/dock.js";

/** @type {import("../../../workspace/dock.js").Panel[]} */
export const PANELS = [
  { id: "bias-variance", title: "Bias/variance", create: onceShown(() => import("./bias-variance.js")) },
  { id: "sweep", title: "Sweep", create: onceShown(() => import("./sweep.js")) },
  { id: "folds", title: "Folds", create: onceShown(() => import("./folds.js")) },
  { id: "metrics", title: "Metrics", create: onceShown(() => import("./metrics.js")) },
  { id: "inside", title: "Inside", create: onceShown(() => import("./inside.js")) },
  { id: "distances", title: "Distances", create: onceShown(() => import("./distances.js")) },
  CODE,
];
