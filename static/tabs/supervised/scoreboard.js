import { el, setText } from "../../lib/dom.js";
import { errorFormat } from "../../lib/format.js";
import { effect } from "../../lib/signal.js";
import { keyElement } from "../../plot/legend.js";
import { baselineHelp, MEASURES } from "../../workspace/errors.js";

/**
 * The errors of the frame on screen, in large type, each over its baseline. It is also the curves' legend.
 * @param {import("../../workspace/experiment.js").Experiment} experiment
 */
export function scoreboard({ frame, task }) {
  const format = errorFormat(task);
  const scores = MEASURES.map(({ label, term = "", help, unknown = "", stroke, error, baseline }) => {
    const value = el("dd", { style: `color: var(--${stroke.colour})` });
    effect([frame], () => {
      const number = frame.value ? error(frame.value.metrics) : undefined;
      setText(value, number === undefined ? "–" : format(number));
      const floor = frame.value && baseline?.(frame.value.metrics);
      if (frame.value && number === undefined) value.dataset.note = "unknown";
      else value.dataset.note = typeof floor === "number" ? `baseline ${format(floor)}` : term;
      value.title =
        frame.value && number === undefined ? unknown : baseline ? `${help} ${baselineHelp(task)}` : "";
    });
    return el(
      "div",
      { title: help, "data-score": label },
      el("dt", {}, keyElement({ label, stroke })),
      value,
    );
  });
  return el("dl", { class: `scoreboard ${task}` }, ...scores);
}
