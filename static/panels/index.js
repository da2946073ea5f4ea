/** The side panels, in order. The first is open by default. */
import { biasVariance } from "./bias-variance.js";
import { code } from "./code.js";
import { distances } from "./distances.js";
import { folds } from "./folds.js";
import { inside } from "./inside.js";
import { metrics } from "./metrics.js";
import { sweep } from "./sweep.js";

/** @import { Signal } from "../lib/signal.js" */
/** @import { Experiment } from "../supervised/experiment.js" */

/**
 * @typedef {object} Panel
 * @property {string} id
 * @property {string} title
 * @property {(experiment: Experiment, shown: Signal<boolean>) => HTMLElement} create
 *   a panel does no work while it is not shown
 */

/** @type {Panel[]} */
export const PANELS = [biasVariance, sweep, folds, metrics, inside, distances, code];
