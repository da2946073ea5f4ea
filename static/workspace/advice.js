/** Measured advice on the present settings, as a remark with a button for each remedy. */
import { Study } from "../api/study.js";
import { errorFormat } from "../lib/format.js";
import { withValue } from "../lib/objects.js";
import { effect, Signal } from "../lib/signal.js";
import { remarkOf, verdictsShown } from "../ui/bottom-line.js";
import { inWords } from "../ui/problems.js";
import { follow } from "./follow.js";
import { isBlank } from "./own-data/source.js";

/** @import { Action, Remark } from "../ui/bottom-line.js" */

const TRYING = "Trying other settings…";

/**
 * @param {import("./experiment.js").Experiment} experiment
 * @param {() => void} remember makes the next change one that Back undoes
 */
export function advice(experiment, remember) {
  const { task, spec, visible, trainer } = experiment;
  /** @type {Study<Api.Advice>} */
  const study = new Study("advise");
  const request = () =>
    task === "unsupervised" || isBlank(spec.value.data) || trainer.problems.value.length
      ? null
      : experiment.request();
  const wanted = new Signal(false);
  effect([visible, verdictsShown], () => wanted.set(visible.value && verdictsShown.value));
  follow(study, experiment, wanted, [trainer.problems], request);

  /** @param {number} index */
  function apply(index) {
    const values = Object.entries(study.frame.value?.remedies[index].set ?? {});
    remember();
    experiment.change(
      values.reduce((all, [path, value]) => withValue(all, path.split("."), value), spec.value),
    );
  }

  /** @returns {Remark | null} */
  function remark() {
    const [asked, answer] = [request(), study.frame.value];
    if (!asked) return null;
    if (answer && study.answers(asked)) {
      const actions = answer.remedies.map(({ label, error }, index) => ({
        label,
        figure: errorFormat(task)(error),
        run: () => apply(index),
      }));
      return { ...remarkOf(answer), actions };
    }
    /** @type {(text: string, ...actions: Action[]) => Remark} */
    const note = (text, ...actions) => ({ kind: "waiting", title: "", text, actions });
    const state = study.state.value;
    if (state === "idle") return note(TRYING);
    if (state !== "stopped") return note(TRYING, { label: "Stop", run: () => study.stop() });
    const text = study.problems.length
      ? `No advice. ${inWords(study.problems)}`
      : "No other settings were tried.";
    return note(text, { label: "Try again", run: () => study.reset() });
  }

  return { remark, signals: [spec, study.frame, study.state] };
}
