import { el, setText } from "../lib/dom.js";
import { chosen } from "../lib/format.js";
import { effect } from "../lib/signal.js";
import { linkButton } from "../ui/buttons.js";
import { timeAxis } from "./time-axis.js";

/**
 * How far training is, and a way to stop it. The stylesheet holds it back for a moment, so short waits show nothing.
 * An early frame on the plot is named at once.
 * @param {import("./experiment.js").Experiment} experiment
 */
export function progress(experiment) {
  const { run, trainer, player } = experiment;
  const [text, bar] = [el("span"), el("progress", { "aria-label": "Training" })];
  const onclick = () => {
    if (!trainer.busy.value) return experiment.catchUp();
    trainer.stop();
    player.pause();
  };
  const button = linkButton("", onclick);
  const element = el("div", { class: "progress" }, text, bar, button);

  effect([run, trainer.early, trainer.busy, trainer.problems, experiment.spec, player.playing], () => {
    const busy = trainer.busy.value;
    const early = trainer.early.value?.frames[0];
    const streamed =
      trainer.current && run.value?.phase === "streaming" ? run.value.frames.at(-1) : undefined;
    const newest = early ?? streamed;
    const stopped = !busy && !experiment.settled && !trainer.problems.value.length;
    // With the final fit on screen, the user waits for nothing: the frames arrive behind it.
    const waiting = busy && !(trainer.current && run.value?.final);
    element.hidden = !waiting && !stopped;
    [bar.hidden, button.hidden] = [stopped || Boolean(early), Boolean(early)];
    setText(button, stopped ? "Train again" : "Stop");
    if (stopped) setText(text, trainer.current ? "Stopped" : "Stopped: the plot shows earlier settings");
    else setText(text, newest ? `Training: ${newest.step_name} ${chosen(newest.step)}` : "Training");
    if (streamed && run.value?.spec.model.training) bar.value = timeAxis(run.value).shareAt(streamed.step);
    else bar.removeAttribute("value");
  });
  return element;
}
