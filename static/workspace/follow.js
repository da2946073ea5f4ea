/** What the panels that run a study have in common. */
import { effect } from "../lib/signal.js";

/** @import { Experiment } from "./experiment.js" */

/**
 * Keeps a study on the present settings while its panel is shown. The main plot and its curves go first.
 * @param {import("../api/study.js").Study<Api.Setting>} study
 * @param {Experiment} experiment
 * @param {import("../lib/signal.js").Signal<boolean>} shown
 * @param {{watch(watcher: () => void): void}[]} choices the panel's own, on which `request` depends
 * @param {() => object | null} request
 */
export function follow(study, { spec, run, calm }, shown, choices, request) {
  effect([spec, run, calm, study.state, shown, ...choices], () => {
    const wanted = shown.value && run.value ? request() : null;
    if (!wanted) study.reset();
    else if (calm.value) study.start(wanted);
    else study.abandonUnless(wanted);
  });
}

/**
 * A way to show a scene on the main plot, and to take it away without disturbing another panel's.
 * @param {Experiment} experiment
 */
export function featurer({ featured }) {
  /** @type {import("../plot/sample.js").Scene | null} */
  let own = null;
  return (/** @type {typeof own} */ scene) => {
    if (scene || featured.value === own) featured.set(scene);
    own = scene;
  };
}
