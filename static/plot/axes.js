/** What a dataset's inputs are called, which of them the plot runs over, and where the others are held. */
import { measured } from "../lib/format.js";
import { clamp } from "../lib/numbers.js";

/** @import { Window } from "./surface.js" */

/** A date is a number of days since the start of 1970, in UTC. */
export const DAY = 86_400_000;
const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉";

/**
 * As the server writes it in reasons and in the names of weights.
 * @param {number} column
 * @param {number} inputs
 */
const symbolOf = (column, inputs) =>
  inputs === 1 ? "x" : `x${[...String(column + 1)].map((digit) => SUBSCRIPTS[Number(digit)]).join("")}`;

/**
 * @param {number} days
 * @param {number} span in days: the time of day shows only if this is short
 */
function dateText(days, span) {
  const moment = new Date(Math.round((clamp(days, -719_000, 2_900_000) * DAY) / 1000) * 1000).toISOString();
  return moment.slice(0, span > 30 ? 10 : span > 0.1 ? 16 : 19).replace("T", " ");
}

/**
 * A value, with the digits that tell it from its neighbours in a range.
 * @param {number} value
 * @param {Api.Range} range
 * @param {boolean} [isDate]
 */
export function valueText(value, [low, high], isDate) {
  if (isDate) return dateText(value, high - low);
  const lost = Math.floor(Math.log10(Math.abs(value) / (high - low || 1)));
  return lost > 0
    ? String(Number(value.toPrecision(Math.min(lost + 3, 17)))).replace("-", "−")
    : measured(value);
}

export class Axes {
  /**
   * @param {number} count how many inputs the data has
   * @param {object} [own] what only the user's own data has
   * @param {string[]} [own.names] of the inputs
   * @param {string} [own.target] its name
   * @param {boolean[]} [own.dates] which inputs are dates
   * @param {number[]} [own.columns] the inputs that run across and up
   * @param {number[]} [own.held] a value for every input
   * @param {Window} [own.area] what the plot shows, wherever the points are
   * @param {Api.Range} [own.range] of the colour scale of values
   */
  constructor(count, { names, target = "y", dates = [], columns = [0, 1], held = [], area, range } = {}) {
    this.count = count;
    /** How many of them the plot has. */
    this.inputs = Math.min(count, 2);
    this.symbols = Array.from({ length: count }, (_, column) => symbolOf(column, count));
    this.names = names ?? this.symbols;
    this.target = target;
    this.dates = dates;
    this.columns = columns.slice(0, this.inputs);
    this.held = held;
    this.area = area;
    this.range = range;
  }

  /** What a request's `grid` needs beside its size and edges. */
  get slice() {
    return this.count > 2 ? { columns: this.columns, held: this.held } : {};
  }

  /** For the columns of an exported table: the inputs, then the target. */
  get headings() {
    return [
      ...this.names.map((name, column) => (this.dates[column] ? `${name} (days since 1970)` : name)),
      this.target,
    ];
  }

  /** Across, and up. */
  get titles() {
    return [this.names[this.columns[0]], this.names[this.columns[1]] ?? this.target];
  }

  /**
   * Every input's value at a point of the plot.
   * @param {number[]} point
   */
  inputsAt(point) {
    return this.symbols.map((_, column) => point[this.columns.indexOf(column)] ?? this.held[column]);
  }

  /**
   * The server's words, with the inputs' own names in place of x₁, x₂ and so on.
   * @param {string} text
   */
  named(text) {
    return text.replace(
      /(?<!\p{L})x[₀-₉]*(?![a-z])/gu,
      (symbol) => this.names[this.symbols.indexOf(symbol)] ?? symbol,
    );
  }
}

/**
 * How Plotly should label an axis of the main plot, whose margins have room for one short line.
 * @param {Api.Range} range
 * @param {boolean} isDate
 * @param {boolean} upright
 */
export function ticksOver(range, isDate, upright) {
  const [span, size] = [range[1] - range[0], Math.max(...range.map(Math.abs))];
  const long = { nticks: size >= 1e8 ? 5 : 7, tickangle: upright ? -90 : 0 };
  if (isDate) {
    const tickformat =
      span > 1900
        ? "%Y"
        : span > 160
          ? "%b %Y"
          : span > 6
            ? "%-d %b %Y"
            : span > 0.01
              ? "%-d %b %H:%M"
              : "%X";
    return { ...long, type: "date", range: range.map((end) => dateText(end, 0)), tickformat };
  }
  const short = span > 0.05 && size < 9000 && size / span < 30;
  const exponentformat = size < 1e-3 || size >= 1e12 ? "e" : "none";
  return { type: "linear", range: [...range], ...(!short && { ...long, exponentformat }) };
}
