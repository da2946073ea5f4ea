/** The model's description, and the views that come with every frame. */
import { el, fill } from "../../lib/dom.js";
import { effect } from "../../lib/signal.js";
import { throttle } from "../../lib/timing.js";
import { elementOf } from "../frame/index.js";

/** @type {import("./mount.js").InsideView} */
export const summary = {
  title: "Facts",
  help: "What the model reports of itself.",

  create({ experiment, open }) {
    const element = el("div", { class: "summary" });
    const draw = () => {
      const [run, frame] = [experiment.run.value, experiment.frame.value];
      if (!open.value || !run || !frame) return;
      const { description } = experiment.entry("model", run.spec.model.kind);
      fill(
        element,
        el("p", {}, description),
        ...frame.views.map((view) => elementOf(view, frame, run.sample)),
      );
    };
    effect([experiment.frame, open], throttle(60, draw));
    return [element];
  },
};
