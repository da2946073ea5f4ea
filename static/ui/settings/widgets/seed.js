import { el } from "../../../lib/dom.js";
import { iconButton } from "../../icons.js";

/** @type {import("./index.js").Widget} */
export const seed = {
  suits: ({ name }) => name === "seed",

  create({ field, attributes, set }) {
    let current = 0;
    const onchange = () => {
      if (input.checkValidity()) set(input.valueAsNumber);
      else input.reportValidity();
    };
    const limits = { min: 0, max: field.schema.maximum, step: 1, required: true };
    const input = el("input", { ...attributes, ...limits, type: "number", onchange });
    const draw = iconButton("dice", "New draw", () => set((current + 1) % Number.MAX_SAFE_INTEGER));
    return {
      beside: el("span", { class: "seed" }, input, draw),
      show(value) {
        // Leaves a half-typed number alone.
        if (value !== current || document.activeElement !== input) input.value = String(value);
        current = value;
      },
    };
  },
};
