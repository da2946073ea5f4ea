import { el, setText } from "../../../lib/dom.js";
import { iconButton } from "../../icons.js";
import { placeThumb } from "./slider.js";

const NEW_WIDTH = 8;

/**
 * A network's hidden layers: a stepper for how many, and an upright slider for each one's width.
 * @type {import("./index.js").Widget}
 */
export const layers = {
  suits: ({ item }) => item?.schema.type === "integer",

  create({ field, title, attributes, set }) {
    const { minItems = 0, maxItems = 10 } = field.schema;
    const { minimum = 1, maximum = 64 } = field.item?.schema ?? {};
    const stops = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 48, 64].filter(
      (width) => width >= minimum && width <= maximum,
    );
    /** @type {number[]} */
    let widths = [];

    const columns = Array.from({ length: maxItems }, (_, layer) => {
      const oninput = () => set(widths.with(layer, stops[input.valueAsNumber]));
      const label = `Neurons in layer ${layer + 1}`;
      const input = el("input", { type: "range", max: stops.length - 1, "aria-label": label, oninput });
      const readout = el("span");
      return { input, readout, element: el("div", { class: "layer" }, input, readout) };
    });
    const fewer = iconButton("minus", "Remove a layer", () => set(widths.slice(0, -1)));
    const more = iconButton("plus", "Add a layer", () => set([...widths, widths.at(-1) ?? NEW_WIDTH]));
    const count = el("span", { class: "readout" });
    const note = el("span", { class: "layers-note" });

    return {
      beside: el(
        "span",
        { ...attributes, class: "stepper", role: "group", "aria-label": title },
        fewer,
        count,
        more,
      ),
      below: el("div", { class: "layers" }, ...columns.map(({ element }) => element), note),
      show(value) {
        widths = value;
        setText(count, String(widths.length));
        setText(
          note,
          widths.length ? "Drag a bar for more or fewer neurons" : "None: the inputs feed the output",
        );
        note.hidden = widths.length > 5;
        fewer.disabled = widths.length <= minItems;
        more.disabled = widths.length >= maxItems;
        for (const [layer, { input, readout, element }] of columns.entries()) {
          element.hidden = layer >= widths.length;
          if (element.hidden) continue;
          const position = stops.findLastIndex((stop) => stop <= widths[layer]);
          placeThumb(input, position, String(widths[layer]));
          setText(readout, String(widths[layer]));
        }
      },
    };
  },
};
