/** Small square maps, side by side, with their pixels left sharp. */
import { el } from "../../lib/dom.js";
import { valueField } from "../../plot/fields.js";
import { Surface } from "../../plot/surface.js";

export const INK = ["plot", "ink"];
export const ACTIVITY = ["plot", "activity-1", "activity-2"];
export const SIGNED = ["weight-below", "plot", "weight-above"];

/**
 * @param {ArrayLike<number>} values a square of them, top row first
 * @param {Api.Range} range
 * @param {string[]} colours
 * @returns {import("../../plot/surface.js").Mark}
 */
export const pixels = (values, range, colours) => (pen) => {
  const size = Math.sqrt(values.length);
  const upright = Array.from(values, (_, i) => values[(size - 1 - Math.floor(i / size)) * size + (i % size)]);
  pen.context.imageSmoothingEnabled = false;
  valueField({ size, area: { x: [0, 1], y: [0, 1] }, x: [], y: [] }, upright, range, colours)(pen);
};

/**
 * @param {string} label
 * @param {string[]} colours
 */
export function tiles(label, colours) {
  const element = el("div", { class: "conv-tiles", role: "img", "aria-label": label });
  /** @type {Surface[]} */
  const surfaces = [];
  return {
    element,
    /**
     * @param {Api.TypedArray | number[]} values the maps, end to end
     * @param {number} count
     * @param {Api.Range} range shared by them all
     */
    show(values, count, range) {
      while (surfaces.length > count) surfaces.pop()?.element.remove();
      while (surfaces.length < count) element.append(surfaces[surfaces.push(new Surface("")) - 1].element);
      const cells = values.length / count;
      for (const [i, surface] of surfaces.entries()) {
        surface.draw({ only: [pixels(values.slice(i * cells, (i + 1) * cells), range, colours)] });
      }
    },
  };
}
