/** Training points that a view has moved elsewhere keep the look that they have on the plot. */
import { shareOf } from "../../lib/numbers.js";
import { classColour, classShape, colour, ramp, VALUE_COLOURS } from "../../plot/palette.js";

/** @import { Sample } from "../../plot/sample.js" */

/**
 * The rows of a matrix that arrived flat.
 * @param {Api.Numbers} flat
 * @param {number} count
 * @returns {number[][]}
 */
export function rowsOf(flat, count) {
  const [all, length] = [Array.from(flat), flat.length / count];
  return Array.from({ length: count }, (_, row) => all.slice(row * length, (row + 1) * length));
}

/**
 * @param {Sample} sample
 * @returns {(answer: number) => string} the CSS colour, in the current theme, of a value or of a class's index
 */
export function painter({ classes, range }) {
  if (classes) return (index) => colour(classColour(index));
  const scale = ramp(VALUE_COLOURS);
  return (value) => `rgb(${scale(shareOf(range, value))})`;
}

/**
 * @param {Sample} sample
 * @param {number[]} answers values, or indices into the classes
 * @param {Api.Numbers} x
 * @param {Api.Numbers} y
 */
export function dotsOf(sample, answers, x, y) {
  const paint = painter(sample);
  return answers.map((answer, i) => ({
    x: x[i],
    y: y[i],
    shape: classShape(sample.classes ? answer : 0),
    paint: () => paint(answer),
  }));
}
