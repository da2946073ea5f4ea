import { lines } from "../../plot/marks.js";

const STROKE = { colour: "ink", width: 1.1, opacity: 0.6 };

/** @type {import("./index.js").Renderer<Api.Views["levels"]>} */
export const levels = {
  scene: ({ label }, { grid }) => ({
    marks: [lines(grid?.levels, STROKE)],
    keys: [{ label, stroke: STROKE }],
  }),
};
