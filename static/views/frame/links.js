import { lines } from "../../plot/marks.js";

const STROKE = { colour: "ink", width: 0.7, opacity: 0.2 };

/** @type {import("./index.js").Renderer<Api.Views["links"]>} */
export const links = {
  scene({ label, rows, to }, _, sample) {
    const ends = rows
      .flatMap((row, i) => to[i].flatMap((other) => [row, other]))
      .map((row) => sample.positionOf(row));
    const [x, y] = [0, 1].map((axis) => ends.map((end) => end[axis]));
    const starts = Array.from({ length: ends.length / 2 }, (_, link) => 2 * link);
    return { marks: [lines({ x, y, starts }, STROKE)], keys: [{ label, stroke: STROKE }] };
  },
};
