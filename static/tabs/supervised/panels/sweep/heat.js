/** Two settings: a cell for each pair of values, deeper where the measure is higher. */
import { el, fill } from "../../../../lib/dom.js";
import { fixed, measured } from "../../../../lib/format.js";
import { extent, shareOf } from "../../../../lib/numbers.js";
import { valueText } from "../../../../ui/settings/leaves.js";
import { boundOf, WIDE } from "./measures.js";

/** @import { Leaf } from "./axes.js" */

/**
 * The values along the two edges, and the style that puts each pair's cell in its place.
 * @param {Api.Sweep} sweep
 * @param {Leaf[]} leaves
 */
export function heatLayout({ values, second_values }, [across, up]) {
  const seconds = second_values ?? [];
  /** @type {(leaf: Leaf, value: Api.SweptValue, area: string, side: string) => HTMLElement} */
  const label = (leaf, value, area, side) =>
    el("small", { class: side, style: `grid-area: ${area}` }, valueText(leaf.field, value));
  return {
    template: `repeat(${seconds.length}, minmax(0, 1fr)) auto / auto repeat(${values.length}, minmax(0, 1fr))`,
    labels: [
      ...values.map((value, i) => label(across, value, `${seconds.length + 1} / ${i + 2}`, "across")),
      ...seconds.map((value, j) => label(up, value, `${seconds.length - j} / 1`, "up")),
    ],
    styles: values.flatMap((_, i) => seconds.map((_, j) => `grid-area: ${seconds.length - j} / ${i + 2}`)),
  };
}

/**
 * @param {Api.Sweep} sweep
 * @param {import("./measures.js").Measure} measure
 * @param {(row: Api.SweepRow) => HTMLElement} cellOf
 */
export function shade({ rows, loss, best, values }, { name, stroke }, cellOf) {
  const numbers = rows.map((row) => row[name] ?? 0);
  const [least, most] = extent(numbers.filter((_, i) => boundOf(rows[i], name) === null));
  const log = loss === "squared" && least > 0 && most > WIDE * least;
  for (const [i, row] of rows.entries()) {
    const [number, cell] = [numbers[i], cellOf(row)];
    const share = log
      ? Math.log(number / least) / Math.log(most / least)
      : shareOf([least, most], number) || 0;
    const text = loss === "zero_one" ? fixed(100 * number, values.length > 10 ? 0 : 1) : measured(number, 2);
    const told = boundOf(row, name) === null;
    // The square root spends most of the scale on the differences among good settings.
    cell.style.setProperty("--depth", String(told ? Math.sqrt(share) : 0));
    cell.style.setProperty("--tint", `var(--${stroke.colour === "ink" ? "validation" : stroke.colour})`);
    cell.classList.toggle("best", i === best);
    fill(cell, told ? text : "?");
  }
}
