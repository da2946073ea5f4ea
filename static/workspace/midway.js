/** Steering gradient training while it runs: a new learning rate from some epoch on, and more epochs. */

import { el, fill } from "../lib/dom.js";
import { chosen } from "../lib/format.js";
import { same, valueAt, withValue } from "../lib/objects.js";
import { effect } from "../lib/signal.js";
import { linkButton } from "../ui/buttons.js";
import { settingsOf } from "../ui/settings/schema.js";

/** @import { Experiment } from "./experiment.js" */
/** @import { Spec } from "./trainer.js" */

export const RATE = ["model", "training", "learning_rate"];
const CHANGES = ["model", "training", "rate_changes"];
const EPOCHS = ["model", "training", "epochs"];
const EPOCHS_ADDED = 300;

/**
 * @param {Spec} spec
 * @returns {{epoch: number, learning_rate: number}[]}
 */
export const rateChanges = (spec) => valueAt(spec, CHANGES) ?? [];

/**
 * The epoch on screen, if the timeline is partway through gradient training; else 0.
 * @param {Experiment} experiment
 */
function epochMidway({ run, frame, player, trainer }) {
  const midway = player.cursor.value !== null && frame.value?.status === "running" && trainer.current;
  return midway && run.value && valueAt(run.value.spec, CHANGES) ? (frame.value?.step ?? 0) : 0;
}

/**
 * The settings as the controls show them: midway, the learning rate is the one in force from here on.
 * @param {Experiment} experiment
 */
export function shownSpec(experiment) {
  const [spec, epoch] = [experiment.spec.value, epochMidway(experiment)];
  const inForce = rateChanges(spec).findLast((change) => change.epoch <= epoch);
  return epoch && inForce ? withValue(spec, RATE, inForce.learning_rate) : spec;
}

/**
 * Takes an edit made with a control. Midway, a new learning rate applies to the later epochs only.
 * @param {Experiment} experiment
 * @param {Spec} edited
 * @param {Api.Path} path
 */
export function edit(experiment, edited, path) {
  const [spec, epoch] = [experiment.spec.value, epochMidway(experiment)];
  if (!epoch || !same(path, RATE)) return experiment.change(edited);
  const earlier = rateChanges(spec).filter((change) => change.epoch < epoch);
  const rate = valueAt(edited, RATE);
  const unchanged = rate === (earlier.at(-1)?.learning_rate ?? valueAt(spec, RATE));
  const changes = unchanged ? earlier : [...earlier, { epoch, learning_rate: rate }];
  experiment.changeAfter(withValue(spec, CHANGES, changes), epoch);
}

/**
 * The words under the learning rate that say what moving it will do, and what was changed.
 * @param {Experiment} experiment
 */
export function rateNote(experiment) {
  const [hint, history] = [el("span"), el("span")];
  const clear = () => experiment.change(withValue(experiment.spec.value, CHANGES, []));
  effect([experiment.spec], () => {
    const spec = experiment.spec.value;
    const changes = rateChanges(spec).map(
      (change) => `${chosen(change.learning_rate)} after epoch ${change.epoch}`,
    );
    const button = linkButton("Clear changes", clear);
    if (changes.length)
      fill(history, `Starts at ${chosen(valueAt(spec, RATE))}, then ${changes.join(", ")}. `, button);
    else fill(history);
  });
  effect([experiment.frame, experiment.player.cursor], () => {
    const epoch = epochMidway(experiment);
    hint.classList.toggle("live", epoch > 0);
    hint.textContent = epoch
      ? `A change now applies after epoch ${epoch}.`
      : "Rewind to change it partway through.";
  });
  return el("p", { class: "note" }, hint, history);
}

/**
 * How many more epochs the run on screen can be given: none unless it ran all of its own.
 * @param {Experiment} experiment
 */
export function epochsToAdd(experiment) {
  const final = experiment.run.value?.final;
  const epochs = valueAt(experiment.spec.value, EPOCHS);
  if (!experiment.settled || !final?.checkpoint || final.status === "diverged" || final.step < epochs)
    return 0;
  const training = settingsOf("model", experiment.entry("model")).fields?.find(
    ({ name }) => name === "training",
  );
  const most = training?.schema.properties?.epochs.maximum ?? Infinity;
  return Math.min(EPOCHS_ADDED, most - epochs);
}

/** @param {Experiment} experiment */
export function trainFurther(experiment) {
  const spec = experiment.spec.value;
  const epochs = valueAt(spec, EPOCHS);
  const longer = withValue(spec, EPOCHS, epochs + epochsToAdd(experiment));
  // The cosine schedule spans all the epochs, so a longer run differs from its first step.
  if (spec.model.training.schedule === "cosine") return experiment.replay(longer, 0);
  experiment.changeAfter(longer, epochs);
  experiment.player.cursor.set(epochs);
  experiment.player.play();
}
