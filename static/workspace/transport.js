/** A supervised run's timeline, with its changes of rate and the offer to train on. */

import { el, fill, setText } from "../lib/dom.js";
import { capitalized, chosen } from "../lib/format.js";
import { effect } from "../lib/signal.js";
import { linkButton } from "../ui/buttons.js";
import { transportBar } from "../ui/timeline/transport.js";
import { isHandMade } from "./hand-made.js";
import { epochsToAdd, rateChanges, trainFurther } from "./midway.js";
import { timeAxis } from "./time-axis.js";
import { isSingle } from "./trainer.js";

/**
 * @param {import("./experiment.js").Experiment} experiment
 * @param {(frame: Api.Fit) => string} [phaseOf] what a step does, if that has a name
 */
export function transport(experiment, phaseOf) {
  const { player, played: run, trainer } = experiment;
  const { frame } = player;
  const flags = el("div", { class: "flags" });
  const further = linkButton("", () => trainFurther(experiment));
  const bar = transportBar(player, (share) => (run.value ? timeAxis(run.value).stepAt(share) : 0), {
    beforePlay: () => experiment.catchUp(),
    extras: [further, flags],
  });

  for (const approach of ["pointerenter", "focusin", "keydown", "click"])
    bar.element.addEventListener(approach, () => trainer.film());

  effect([run, frame, trainer.busy, trainer.early], () => {
    if (!run.value || !frame.value) return;
    const { lastStep } = run.value;
    const { step, step_name, status } = frame.value;
    const single = isSingle(run.value);
    const name = run.value === experiment.run.value ? capitalized(step_name) : `Pinned: ${step_name}`;
    const text = `${name} ${chosen(step)}${lastStep === null ? "" : ` of ${chosen(lastStep)}`}`;
    const share = status === "running" ? timeAxis(run.value).shareAt(step) : 1;
    const named = [text, phaseOf?.(frame.value)].filter(Boolean).join(": ");
    const early = trainer.early.value?.frames[0];
    if (early) bar.show(`${capitalized(early.step_name)} ${chosen(early.step)} so far`, 1, single);
    else if (single)
      bar.show(`Fitted ${isHandMade(run.value.spec.model) ? "by hand" : "in one step"}`, share, true);
    else bar.show(named, share);
    const extra = epochsToAdd(experiment);
    further.hidden = extra <= 0;
    setText(further, `Train ${extra} more`);
  });
  effect([run], () => {
    if (!run.value) return;
    const { shareAt } = timeAxis(run.value);
    const changes = rateChanges(run.value.spec).filter(({ epoch }) => shareAt(epoch) < 1);
    fill(flags, ...changes.map(({ epoch }) => el("span", { style: `left: ${100 * shareAt(epoch)}%` })));
  });

  return bar.element;
}
