import { el, setText } from "../lib/dom.js";
import { linkButton } from "./buttons.js";
import { inWords } from "./problems.js";

/**
 * How far a study is, in words and as a bar, with a button to stop it or to run it again.
 * @param {import("../api/study.js").Study<Api.Setting>} study
 * @param {() => void} again
 */
export function studyStatus(study, again) {
  const [text, notes] = [el("span"), el("p", { class: "problem" })];
  const bar = el("progress", { "aria-label": "Models trained" });
  const onclick = () => (study.state.value === "stopped" ? again() : study.stop());
  const button = linkButton("", onclick);
  return {
    element: el("div", { class: "study-status" }, text, bar, button),
    notes,
    /**
     * @param {Api.Frame | null} frame null if the last one is of other settings
     * @param {number} done
     * @param {number} wanted
     * @param {string} summary what to say once it has ended
     */
    show(frame, done, wanted, summary) {
      const state = study.state.value;
      const count = wanted ? `${done} of ${wanted}` : "the start";
      const working = state === "starting" || state === "running";
      const waiting = frame && frame.status !== "running" ? "" : "Waiting for the fit";
      const words = {
        idle: waiting,
        starting: wanted ? count : "Starting",
        running: wanted ? count : "Starting",
        stopped: study.problems.length ? "Not run" : `Stopped at ${count}`,
        done: "",
      };
      setText(text, words[state] || summary);
      bar.hidden = !working;
      bar.value = wanted && done / wanted;
      button.hidden = !working && state !== "stopped";
      setText(button, working ? "Stop" : "Run again");
      setText(notes, [inWords(study.problems), ...(frame?.warnings ?? [])].join(" ").trim());
    },
  };
}
