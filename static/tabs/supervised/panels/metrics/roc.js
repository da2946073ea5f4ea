import { el } from "../../../../lib/dom.js";
import { Chart, lineTrace } from "../../../../plot/chart.js";
import { classColour } from "../../../../plot/palette.js";

const CHANCE = { colour: "muted", width: 1, dash: [3, 3] };
const AXIS = { range: [-0.02, 1.02], dtick: 0.5 };

/** Each class against the rest, as the threshold falls. */
export function rocChart() {
  const chart = new Chart("ROC curves", { l: 1.9, r: 0.4, t: 0.3, b: 1.3 }, 150);
  return {
    element: el("figure", {}, chart.element, el("figcaption", {}, "ROC: true against false positive rate.")),
    /** @param {Api.Roc[]} curves */
    show(curves) {
      chart.draw(() => ({
        traces: [
          lineTrace([0, 1], [0, 1], CHANCE),
          ...curves.map((roc) =>
            lineTrace(roc.false_positive_rate, roc.true_positive_rate, {
              colour: classColour(roc.class_index),
              width: 2.2,
            }),
          ),
        ],
        x: { ...AXIS },
        y: { ...AXIS },
      }));
    },
  };
}
