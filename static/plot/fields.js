/** Marks that colour every cell of a grid. */
import { shareOf } from "../lib/numbers.js";
import { channels, classColour, ramp } from "./palette.js";

/** @import { Mark } from "./surface.js" */

/** Even where two classes tie, a cell shows which of them is predicted. */
const FAINTEST = 0.1;
const STRONGEST = 0.4;

const scratch = document.createElement("canvas");

/**
 * @param {Api.Cells} cells
 * @param {(cell: number) => number[]} colourOf
 * @param {(cell: number) => number} opacityOf
 * @returns {Mark}
 */
const raster =
  ({ size, area }, colourOf, opacityOf) =>
  ({ context, x, y }) => {
    if (!area.y) return;
    const image = new ImageData(size, size);
    const pixels = image.data;
    for (let row = 0, at = 0; row < size; row++) {
      for (let cell = (size - 1 - row) * size, end = cell + size; cell < end; cell++, at += 4) {
        const rgb = colourOf(cell);
        pixels[at] = rgb[0];
        pixels[at + 1] = rgb[1];
        pixels[at + 2] = rgb[2];
        pixels[at + 3] = 255 * opacityOf(cell);
      }
    }
    if (scratch.width !== size) Object.assign(scratch, { width: size, height: size });
    scratch.getContext("2d")?.putImageData(image, 0, 0);
    const [left, top] = [x(area.x[0]), y(area.y[1])];
    context.drawImage(scratch, left, top, x(area.x[1]) - left, y(area.y[0]) - top);
  };

/**
 * Each cell in its predicted class's colour, deeper where the model is surer.
 * @param {Api.Cells & Pick<Api.Grid, "class_index" | "strength">} grid
 * @param {number} classes
 * @returns {Mark}
 */
export const classField =
  (grid, classes, opacity = 1) =>
  (pen) => {
    const { class_index: predicted, strength } = grid;
    if (!predicted) return;
    const colours = Array.from({ length: classes }, (_, index) => channels(classColour(index)));
    raster(
      grid,
      (cell) => colours[predicted[cell]],
      (cell) => opacity * (FAINTEST + ((STRONGEST - FAINTEST) * (strength?.[cell] ?? 100)) / 100),
    )(pen);
  };

/**
 * The same over one input: each cell is a band as high as the plot.
 * @type {typeof classField}
 */
export const classBands = (grid, classes, opacity) => {
  /** @param {Api.Numbers | null} row */
  const stacked = (row) =>
    row && Uint8Array.from({ length: grid.size ** 2 }, (_, cell) => row[cell % grid.size]);
  const area = { x: grid.area.x, y: /** @type {Api.Range} */ ([-classes, 2 * classes]) };
  return classField(
    { ...grid, area, class_index: stacked(grid.class_index), strength: stacked(grid.strength) },
    classes,
    opacity,
  );
};

/**
 * Each cell by its value, on a scale through the named colours.
 * @param {Api.Cells} cells
 * @param {Api.Numbers} values
 * @param {Api.Range} range
 * @param {string[]} colours
 * @returns {Mark}
 */
export const valueField = (cells, values, range, colours) => (pen) => {
  const scale = ramp(colours);
  raster(
    cells,
    (cell) => scale(shareOf(range, values[cell])),
    () => 1,
  )(pen);
};
