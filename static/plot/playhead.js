import { el } from "../lib/dom.js";
import { insideStyle } from "./chart.js";

/** Of a chart of a run's steps. */
export const CURVE_MARGINS = { l: 3, r: 0.9, t: 0.4, b: 1.3 };

/**
 * A line over a chart at the step on screen, which veils the steps after it.
 * @param {import("./chart.js").Margins} margins the chart's
 */
export function playhead(margins = CURVE_MARGINS) {
  const future = el("div", { class: "future", hidden: true });
  return {
    element: el("div", { class: "playhead", style: insideStyle(margins) }, future),
    /**
     * @param {number} share how far along the chart the step is
     * @param {{status: string} | null} [frame] if it is a run's last, there is nothing to veil
     */
    show(share, frame = { status: "running" }) {
      future.hidden = frame?.status !== "running";
      future.style.translate = `${100 * share}%`;
    },
  };
}
