import { band } from "../plot/marks.js";

const OPACITY = 0.16;

/** @type {import("./index.js").Renderer<Api.Views["tube"]>} */
export const tube = {
  scene({ label, half_width }, { grid }, { inputs }) {
    const value = grid?.value;
    if (!value || inputs > 1) return { marks: [], keys: [] };
    return {
      marks: [
        band(
          grid.x,
          (i) => value[i] - half_width,
          (i) => value[i] + half_width,
          "fit",
          OPACITY,
        ),
      ],
      keys: [{ label, stroke: { colour: "fit", width: 10, opacity: OPACITY } }],
    };
  },
};
