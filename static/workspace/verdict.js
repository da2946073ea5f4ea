/** The bottom line: what the numbers on screen say, what does better, and anything that went wrong. */
import { effect } from "../lib/signal.js";
import { bottomLine, remarkOf, verdictsShown } from "../ui/bottom-line.js";
import { advice } from "./advice.js";
import { isHandMade } from "./hand-made.js";
import { thresholdRemark, USUAL_THRESHOLD } from "./threshold.js";

/** @import { Remark } from "../ui/bottom-line.js" */

/** @type {Record<string, string | undefined>} */
const STATUS_TITLES = { diverged: "Diverged", not_converged: "Not converged" };

/**
 * @param {Api.Fit} frame
 * @param {Remark | null} advised about the end of training. It takes the place of the fit's own diagnosis, unless
 *   that is a comparison with a naive model
 * @returns {Remark[]}
 */
function remarksOn({ status, warnings, diagnosis, naive }, advised) {
  const text = warnings.join(" ");
  const title = STATUS_TITLES[status] ?? (text && "Note");
  /** @type {Remark[]} */
  const remarks = title ? [{ kind: "warning", title, text }] : [];
  if (diagnosis && (naive || !advised)) remarks.push({ ...remarkOf(diagnosis), always: Boolean(naive) });
  return advised ? [...remarks, advised] : remarks;
}

/**
 * @param {import("./experiment.js").Experiment} experiment
 * @param {() => void} remember
 */
export function verdict(experiment, remember) {
  const { frame, trainer, player, layout } = experiment;
  const [line, { remark, signals }] = [bottomLine(), advice(experiment, remember)];
  effect([experiment.spec, verdictsShown], () => {
    const advised = experiment.task !== "unsupervised" && !isHandMade(experiment.spec.value.model);
    line.element.classList.toggle("advising", advised);
    line.element.classList.toggle("awaited", advised && verdictsShown.value);
  });
  effect([frame, trainer.problems, player.playing, verdictsShown, layout.simple, ...signals], () => {
    const atEnd = verdictsShown.value && frame.value?.status !== "running";
    const moved = frame.value && thresholdRemark(frame.value, () => experiment.decide(USUAL_THRESHOLD));
    const remarks = frame.value && remarksOn(frame.value, moved ?? (atEnd ? remark() : null));
    const said = layout.simple.value ? remarks?.filter(({ kind }) => kind === "warning") : remarks;
    line.show(said ?? null, trainer.problems.value, player.playing.value);
  });
  return line.element;
}
