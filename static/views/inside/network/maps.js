/** What a unit computes over the plot: small, in its box, and large, on the plot itself. */
import { measured } from "../../../lib/format.js";
import { along } from "../../../lib/numbers.js";
import { valueField } from "../../../plot/fields.js";
import { curve } from "../../../plot/marks.js";
import { colour, ramp } from "../../../plot/palette.js";
import { theme } from "../../../ui/theme.js";
import { SIGNS } from "./wiring.js";

/** @import { Mark, Pen, Window } from "../../../plot/surface.js" */
/** @import { Box } from "./wiring.js" */

const MIDDLE = 127;
/** The colour of each shade. @type {{theme: unknown, colours: number[][]}} */
let palette = { theme: null, colours: [] };
const atlas = document.createElement("canvas");

/**
 * A pen for which this window fills this box.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Window} window
 * @returns {Pen}
 */
export const penInside = (pen, { x, y, width, height }, window) => ({
  ...pen,
  x: (value) => x + width * ((value - window.x[0]) / (window.x[1] - window.x[0]) - 0.5),
  y: (value) => y - height * ((value - window.y[0]) / (window.y[1] - window.y[0]) - 0.5),
});

/**
 * A unit's outputs, from the shades of its layer.
 * @param {Api.NetworkLayer} layer
 * @param {number} unit
 */
export function outputsOf({ shades, reach }, unit) {
  const cells = shades.length / reach.length;
  return Float64Array.from(
    { length: cells },
    (_, i) => (shades[unit * cells + i] / MIDDLE - 1) * reach[unit],
  );
}

/**
 * A layer's maps, or with one input its curves, each in its box.
 * @param {Api.NetworkLayer} layer
 * @param {Api.Grid} grid
 * @param {Box[]} boxes
 * @returns {Mark}
 */
export const smallMaps = (layer, grid, boxes) => (pen) => {
  const { context } = pen;
  const { size } = grid;
  if (!grid.area.y) {
    for (const [unit, box] of boxes.entries()) {
      context.fillStyle = colour("plot");
      context.fillRect(box.x - box.width / 2, box.y - box.height / 2, box.width, box.height);
      const top = 1.2 * layer.reach[unit];
      const inside = penInside({ ...pen, unit: 1 }, box, { x: grid.area.x, y: [-top, top] });
      curve(grid.area.x, [0, 0], { colour: "line", width: 1 })(inside);
      curve(grid.x, outputsOf(layer, unit), { colour: "plus", width: 1.6 })(inside);
    }
    return;
  }
  // All of a layer's maps go in one picture, one above the other.
  const image = new ImageData(size, size * boxes.length);
  if (palette.theme !== theme.value) {
    const scale = ramp(SIGNS);
    palette = {
      theme: theme.value,
      colours: Array.from({ length: 256 }, (_, shade) => scale(shade / (2 * MIDDLE))),
    };
  }
  const { colours } = palette;
  for (let row = 0, at = 0; row < image.height; row++) {
    const first = (row + size - 1 - 2 * (row % size)) * size;
    for (let cell = first; cell < first + size; cell++, at += 4) {
      const rgb = colours[layer.shades[cell]];
      image.data[at] = rgb[0];
      image.data[at + 1] = rgb[1];
      image.data[at + 2] = rgb[2];
      image.data[at + 3] = 255;
    }
  }
  Object.assign(atlas, { width: image.width, height: image.height });
  atlas.getContext("2d")?.putImageData(image, 0, 0);
  for (const [unit, { x, y, width, height }] of boxes.entries()) {
    context.drawImage(
      atlas,
      0,
      unit * size + 0.5,
      size,
      size - 1,
      x - width / 2,
      y - height / 2,
      width,
      height,
    );
  }
};

/**
 * One unit over the whole plot. Its curve is stretched to the plot's height.
 * @param {string} label
 * @param {Api.Grid} grid
 * @param {Api.Numbers} outputs
 * @param {number} reach
 * @param {Window} window
 */
export function largeMap(label, grid, outputs, reach, window) {
  const ends = [-reach, reach].map((end) => measured(end, 2));
  if (grid.area.y) {
    const marks = [valueField(grid, outputs, [-reach, reach], SIGNS)];
    return { marks, keys: [{ label, colours: SIGNS, ends }], covers: true };
  }
  const stroke = { colour: "plus", width: 3.2 };
  const heights = Array.from(outputs, (output) => along(window.y, 0.5 + (0.45 * output) / reach));
  const keys = [{ label: `${label}, on a scale of ${ends.join(" to ")}`, stroke }];
  return { marks: [curve(grid.x, heights, stroke)], keys };
}
