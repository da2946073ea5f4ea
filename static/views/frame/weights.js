import { el } from "../../lib/dom.js";
import { className, measured } from "../../lib/format.js";
import { bars } from "../../plot/bars.js";
import { classColour } from "../../plot/palette.js";

const MOST_SHOWN = 24;

/**
 * One row of weights as signed bars: all of them, or the largest, in their own order.
 * @param {string[]} names
 * @param {number[]} values
 * @param {(value: number) => string} colourOf
 */
function weightBars(names, values, colourOf) {
  const largest = [...values.keys()]
    .sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]))
    .slice(0, MOST_SHOWN);
  const chart = bars();
  chart.show(
    largest
      .sort((a, b) => a - b)
      .map((i) => ({
        label: names[i],
        value: values[i],
        text: measured(values[i]),
        colour: colourOf(values[i]),
      })),
  );
  return chart.element;
}

/** @type {import("./index.js").Renderer<Api.Views["weights"]>} */
export const weights = {
  element({ label, names: symbols, values }, { classes }, { axes }) {
    const names = symbols.map((symbol) => axes.named(symbol));
    const cut = names.length > MOST_SHOWN && el("span", {}, `the ${MOST_SHOWN} largest of ${names.length}`);
    const rows =
      classes && values.length > 1
        ? values.flatMap((row, index) => [
            el("h4", {}, className(classes[index])),
            weightBars(names, row, () => classColour(index)),
          ])
        : [weightBars(names, values[0], (value) => (classes ? classColour(Number(value > 0)) : "fit"))];
    return el("div", { class: "weights" }, el("h3", {}, label, cut), ...rows);
  },
};
