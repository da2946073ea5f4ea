import { rings } from "../../plot/marks.js";
import { classShape } from "../../plot/palette.js";

const STROKE = { colour: "ink", width: 1.2, opacity: 0.8 };

/** @type {import("./index.js").Renderer<Api.Views["marked_rows"]>} */
export const markedRows = {
  scene: ({ label, rows }, _, sample) => ({
    marks: [
      rings(
        rows.map((row) => sample.positionOf(row)),
        sample.radius + 3,
        STROKE,
      ),
    ],
    keys: [{ label, shape: classShape(0), colour: "muted", ringed: true }],
  }),
};
