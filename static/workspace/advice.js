/** Measured advice on the present settings, as a remark with a button for each remedy. */
import { serverBusy } from "../api/client.js";
import { Study } from "../api/study.js";
import { errorFormat } from "../lib/format.js";
import { withValue } from "../lib/objects.js";
import { effect, Signal } from "../lib/signal.js";
import { remarkOf, remediesLimitedTo, verdictsShown } from "../ui/bottom-line.js";
import { inWords } from "../ui/problems.js";
import { follow } from "./follow.js";
import { isHandMade } from "./hand-made.js";
import { isBlank } from "./own-data/source.js";

/** @import { Action, Remark } from "../ui/bottom-line.js" */

const TRYING = "Trying other settings…";
const QUIET_MS = 10_000;
/** The plot's error is far from the mean if they differ by this factor, and by this share of the baseline's error. */
const FAR = { factor: 1.4, share: 0.04 };

/** Whether the server has been full lately. Asking it for advice too would slow everyone's plots. */
const serverFull = new Signal(false);
/** @type {ReturnType<typeof setTimeout> | undefined} */
let quiet;
serverBusy.watch(() => {
  clearTimeout(quiet);
  serverFull.set(true);
  if (!serverBusy.value) quiet = setTimeout(() => serverFull.set(false), QUIET_MS);
});

/**
 * Drops a sentence such as "With 1,000 points it is 7.2%." if a button says the same.
 * @param {string} text
 * @param {Action[]} actions
 */
const withoutRepeats = (text, actions) =>
  text.replace(/ With ([^.]+) it is \S+\.(?= |$)/, (sentence, name) =>
    actions.some(({ label }) => label === name) ? "" : sentence,
  );

/**
 * @param {import("./experiment.js").Experiment} experiment
 * @param {() => void} remember makes the next change one that Back undoes
 */
export function advice(experiment, remember) {
  const { task, spec, visible, trainer, layout } = experiment;
  /** @type {Study<Api.Advice>} */
  const study = new Study("advise");
  /** Advice is for the usual threshold only. */
  const thresholded = new Signal(false);
  effect([experiment.frame], () => thresholded.set(typeof experiment.frame.value?.threshold === "number"));
  const request = () =>
    task === "unsupervised" ||
    isHandMade(spec.value.model) ||
    isBlank(spec.value.data) ||
    thresholded.value ||
    trainer.problems.value.length
      ? null
      : experiment.request();
  const wanted = new Signal(false);
  effect([visible, verdictsShown, serverFull, layout.simple], () =>
    wanted.set(visible.value && verdictsShown.value && !serverFull.value && !layout.simple.value),
  );
  follow(study, experiment, wanted, [trainer.problems, thresholded], request);

  /** @param {number} index */
  function apply(index) {
    const values = Object.entries(study.frame.value?.remedies[index].set ?? {});
    remember();
    experiment.change(
      values.reduce((all, [path, value]) => withValue(all, path.split("."), value), spec.value),
    );
  }

  /**
   * A sentence for when the plot's own error is far from the mean that the advice gives.
   * @param {Api.Advice} answer
   * @param {Api.Fit | null} frame
   */
  function luck({ error, of_one_fit }, frame) {
    const own = frame?.metrics.true ?? frame?.metrics.validation;
    if (!own || !error || of_one_fit) return "";
    const [low, high] = [Math.min(own.error, error), Math.max(own.error, error)];
    if (high < FAR.factor * low || high - low < FAR.share * (own.baseline_error ?? 0)) return "";
    return ` The plot's ${errorFormat(task)(own.error)} is from just one ${frame?.metrics.true ? "draw" : "split"}.`;
  }

  /** @returns {Remark | null} */
  function remark() {
    const [asked, answer] = [request(), study.frame.value];
    if (!asked) return null;
    if (answer && study.answers(asked)) {
      const offered = remediesLimitedTo.value;
      const actions = answer.remedies.flatMap(({ label, set, error }, index) =>
        offered && !offered.includes(Object.keys(set)[0])
          ? []
          : { label, figure: errorFormat(task)(error), run: () => apply(index) },
      );
      const said = remarkOf(answer);
      const text = `${withoutRepeats(said.text, actions)}${luck(answer, experiment.frame.value)}${actions.length ? " Error with:" : ""}`;
      return { ...said, text, actions };
    }
    /** @type {(text: string, ...actions: Action[]) => Remark} */
    const note = (text, ...actions) => ({ kind: "waiting", title: "", text, actions });
    if (serverFull.value) return note("Advice waits until the server is less busy.");
    const state = study.state.value;
    if (state === "idle") return note(TRYING);
    if (state !== "stopped") return note(TRYING, { label: "Stop", run: () => study.stop() });
    const text = study.problems.length
      ? `No advice. ${inWords(study.problems)}`
      : "No other settings were tried.";
    return note(text, { label: "Try again", run: () => study.reset() });
  }

  return { remark, signals: [spec, serverFull, remediesLimitedTo, study.frame, study.state] };
}
