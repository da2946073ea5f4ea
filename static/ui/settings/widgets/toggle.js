import { el } from "../../../lib/dom.js";

/** @type {import("./index.js").Widget} */
export const toggle = {
  suits: ({ schema }) => schema.type === "boolean",

  create({ attributes, set }) {
    const onchange = () => set(input.checked);
    const input = el("input", { ...attributes, type: "checkbox", role: "switch", onchange });
    return {
      beside: input,
      show(value) {
        input.checked = value;
      },
    };
  },
};
