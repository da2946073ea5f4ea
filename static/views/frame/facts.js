import { el } from "../../lib/dom.js";

/** @type {import("./index.js").Renderer<Api.Views["facts"]>} */
export const facts = {
  element: ({ items }) =>
    el(
      "dl",
      { class: "facts" },
      ...Object.entries(items).map(([name, text]) => el("div", {}, el("dt", {}, name), el("dd", {}, text))),
    ),
};
