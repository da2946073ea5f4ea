/** What the model on screen shows of itself. */
import { el, fill } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { throttle } from "../lib/timing.js";
import { elementOf } from "../views/index.js";

/** @type {import("./index.js").Panel} */
export const inside = {
  id: "inside",
  title: "Inside",

  create(experiment, shown) {
    const element = el("div", { class: "inside" });
    const draw = () => {
      const [run, frame] = [experiment.run.value, experiment.frame.value];
      if (!shown.value || !run || !frame) return;
      const { description } = experiment.entry("model", run.spec.model.kind);
      fill(
        element,
        el("p", {}, description),
        ...frame.views.map((view) => elementOf(view, frame, run.sample)),
      );
    };
    effect([experiment.frame, shown], throttle(60, draw));
    return element;
  },
};
