import { el, setText } from "../../lib/dom.js";
import { errorFormat } from "../../lib/format.js";
import { effect } from "../../lib/signal.js";
import { keyElement } from "../../plot/legend.js";
import { MEASURES } from "../../workspace/errors.js";

/**
 * The errors of the frame on screen, in large type. It is also the curves' legend.
 * @param {import("../../workspace/experiment.js").Experiment} experiment
 */
export function scoreboard({ frame, task }) {
  const format = errorFormat(task);
  const scores = MEASURES.map(({ label, help, unknown = "", stroke, error }) => {
    const value = el("dd", { style: `color: var(--${stroke.colour})` });
    effect([frame], () => {
      const number = frame.value ? error(frame.value.metrics) : undefined;
      setText(value, number === undefined ? "–" : format(number));
      value.title = frame.value && number === undefined ? unknown : "";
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
