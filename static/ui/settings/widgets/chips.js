import { el } from "../../../lib/dom.js";
import { choiceName } from "./menu.js";

/**
 * Any of several choices, but at least one.
 * @type {import("./index.js").Widget}
 */
export const chips = {
  suits: ({ item }) => Boolean(item?.schema.enum),

  create({ field, title, attributes, set }) {
    const values = field.item?.schema.enum ?? [];
    const onchange = () => set(values.filter((_, i) => boxes[i].checked));
    const boxes = values.map((value) => el("input", { type: "checkbox", value, onchange }));
    const labels = values.map((value, i) =>
      el("label", {}, boxes[i], el("span", {}, choiceName(field, value))),
    );
    return {
      below: el(
        "div",
        { ...attributes, class: "choices pills", role: "group", "aria-label": title },
        ...labels,
      ),
      show(value, inputs) {
        const usable = values.filter((choice) => inputs > 1 || !choice.includes("x2"));
        const on = usable.filter((choice) => value.includes(choice));
        for (const [i, choice] of values.entries()) {
          labels[i].hidden = !usable.includes(choice);
          boxes[i].checked = value.includes(choice);
          boxes[i].disabled = on.length === 1 && on[0] === choice;
        }
      },
    };
  },
};
