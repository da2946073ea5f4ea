import { segments } from "../../plot/marks.js";
import { sizedDots, sizeKey } from "./sized-rows.js";

const STROKE = { colour: "bias", width: 1.4, opacity: 0.8 };

/**
 * Over one input, a stick from each point to the curve. Over two, a halo.
 * @type {import("./index.js").Renderer<Api.Views["residuals"]>}
 */
export const residuals = {
  scene({ label, rows, values }, _, sample) {
    if (sample.inputs > 1) {
      const typical = (sample.range[1] - sample.range[0]) / 40 || 1;
      const sizes = values.map((value) => Math.abs(value) / typical);
      return {
        marks: sizedDots(sample, rows, sizes, { scale: 1.5, edge: "point-edge" }),
        keys: [sizeKey("Area: residual")],
      };
    }
    const sticks = rows.map((row, i) => {
      const [x, y] = sample.positionOf(row);
      return [x, y, x, y - values[i]];
    });
    return { marks: [segments(sticks, STROKE)], keys: [{ label, stroke: STROKE }] };
  },
};
