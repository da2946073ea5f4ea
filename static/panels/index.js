/** The side panels, in order. The first is open by default. Each is loaded when it is first shown. */
import { el } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { lazy } from "../shell/lazy.js";

/** @typedef {import("../shell/tabbed.js").Panel<import("../supervised/experiment.js").Experiment>} Panel */

/**
 * @param {() => Promise<Pick<Panel, "create">>} module
 * @returns {Panel["create"]}
 */
function onceShown(module) {
  const load = lazy(module);
  return (experiment, shown) => {
    const place = el("div", { "aria-busy": "true" });
    effect([shown], async () => {
      const panel = shown.value && place.parentNode && (await load());
      if (panel && place.parentNode) place.replaceWith(panel.create(experiment, shown));
    });
    return place;
  };
}

export const CODE = { id: "code", title: "Code", create: onceShown(() => import("./code.js")) };

/** @type {Panel[]} */
export const PANELS = [
  { id: "bias-variance", title: "Bias/variance", create: onceShown(() => import("./bias-variance.js")) },
  { id: "sweep", title: "Sweep", create: onceShown(() => import("./sweep.js")) },
  { id: "folds", title: "Folds", create: onceShown(() => import("./folds.js")) },
  { id: "metrics", title: "Metrics", create: onceShown(() => import("./metrics.js")) },
  { id: "inside", title: "Inside", create: onceShown(() => import("./inside.js")) },
  { id: "distances", title: "Distances", create: onceShown(() => import("./distances.js")) },
  CODE,
];
