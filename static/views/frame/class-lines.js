import { lines } from "../../plot/marks.js";
import { classColour } from "../../plot/palette.js";

/** @param {string} colour */
const stroke = (colour) => ({ colour, width: 2, dash: [2, 4] });

/** @type {import("./index.js").Renderer<Api.Views["class_lines"]>} */
export const classLines = {
  scene: ({ label }, { grid }) => ({
    marks: (grid?.class_lines ?? []).map((own, index) => lines(own, stroke(classColour(index)))),
    keys: [{ label, stroke: stroke("muted") }],
  }),
};
