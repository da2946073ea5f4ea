/** Bands around a fitted curve. */
import { band } from "../../plot/marks.js";

const OPACITY = 0.16;

/**
 * @param {string} label
 * @param {Api.Grid | null} grid
 * @param {(cell: number) => number} reach above and below the curve
 */
function around(label, grid, reach) {
  const value = grid?.value;
  if (!value || grid.area.y) return { marks: [], keys: [] };
  return {
    marks: [
      band(
        grid.x,
        (i) => value[i] - reach(i),
        (i) => value[i] + reach(i),
        "fit",
        OPACITY,
      ),
    ],
    keys: [{ label, stroke: { colour: "fit", width: 10, opacity: OPACITY } }],
  };
}

/** @type {import("./index.js").Renderer<Api.Views["tube"]>} */
export const tube = { scene: ({ label, half_width }, { grid }) => around(label, grid, () => half_width) };

/** @type {import("./index.js").Renderer<Api.Views["band"]>} */
export const uncertainty = {
  scene: ({ label, deviations }, { grid }) =>
    around(label, grid, (i) => deviations * (grid?.deviation?.[i] ?? 0)),
};
