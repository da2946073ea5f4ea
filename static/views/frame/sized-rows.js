import { classShape } from "../../plot/palette.js";

/** @import { Sample } from "../../plot/sample.js" */

/** A point of size 1 shows as a thin halo around its own dot. */
const HALO = { scale: 1.5, opacity: 0.45, edge: null };
const LARGEST = 100;

/**
 * Training points, each with an area in proportion to its size. Those of nearly one size are drawn together.
 * @param {Sample} sample
 * @param {number[]} rows
 * @param {number[]} sizes
 * @param {{scale: number, opacity?: number, edge?: string | null}} look
 */
export function sizedDots(sample, rows, sizes, { scale, ...look } = HALO) {
  /** @type {Map<number, number[]>} */
  const byWidth = new Map();
  for (const [i, row] of rows.entries()) {
    const width = Math.round(20 * Math.sqrt(Math.min(sizes[i], LARGEST))) / 20;
    if (!byWidth.has(width)) byWidth.set(width, []);
    byWidth.get(width)?.push(row);
  }
  return [...byWidth]
    .filter(([width]) => width > 0)
    .sort(([a], [b]) => b - a)
    .map(([width, alike]) =>
      sample.dots(sample.subset(alike), { radius: scale * width * sample.radius, ...look }),
    );
}

/** @param {string} label */
export const sizeKey = (label) => ({ label, shape: classShape(0), colour: "track" });

/** @type {import("./index.js").Renderer<Api.Views["sized_rows"]>} */
export const sizedRows = {
  scene: ({ label, rows, sizes }, _, sample) => ({
    marks: sizedDots(sample, rows, sizes),
    keys: [sizeKey(label)],
  }),
};
