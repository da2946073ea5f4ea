import { segments } from "../plot/marks.js";

const STROKE = { colour: "bias", width: 2.4, dash: [1, 4], opacity: 0.9 };
const FAR = 1e30;

/** @type {import("./index.js").Renderer<Api.Views["cuts"]>} */
export const cuts = {
  scene({ label, cuts }, _, { columns: [across, up], inputs, axes }) {
    const ends = cuts
      .filter(({ low, high }) =>
        axes.held.every((value, j) => j === across || j === up || (low[j] < value && value <= high[j])),
      )
      .map(({ low, high }) => [
        low[across],
        inputs > 1 ? low[up] : -FAR,
        high[across],
        inputs > 1 ? high[up] : FAR,
      ])
      .filter(([left, bottom, right, top]) => left === right || bottom === top);
    return { marks: [segments(ends, STROKE)], keys: [{ label, stroke: STROKE }] };
  },
};
