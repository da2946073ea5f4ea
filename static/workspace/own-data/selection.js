/** From a table and a choice of its columns to points. */
import { chosen } from "../../lib/format.js";
import { extent } from "../../lib/numbers.js";
import { DAY } from "../../plot/axes.js";
import { hash } from "./hash.js";

/** @import { Table } from "./table-store.js" */

/** @typedef {{inputs: number[], target: number | null}} Choice by the columns' places in the table */

/** The API's limits. */
export const MOST_POINTS = 10_000;
const [MOST_INPUTS, MOST_CLASSES, LONGEST_LABEL] = [50, 100, 200];

/** @param {Api.Column} column */
export const titleOf = ({ name, unit }) => (unit && !name.includes(`(${unit})`) ? `${name} (${unit})` : name);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${chosen(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Table} table */
export const lengthOf = (table) => table.columns.find(Boolean)?.values.length ?? 0;

/** @type {WeakMap<Api.Column, Set<Api.Label | null>>} */
const distinctValues = new WeakMap();

/** @param {Api.Column} column */
function distinct(column) {
  const values = distinctValues.get(column) ?? new Set(/** @type {(Api.Label | null)[]} */ (column.values));
  values.delete(null);
  distinctValues.set(column, values);
  return values;
}

/**
 * Why a column cannot be a task's target; empty if it can.
 * @param {Api.Column} column
 * @param {Api.Task} task
 */
function unfitTarget(column, task) {
  const [name, values] = [`“${column.name}”`, distinct(column)];
  if (task === "regression")
    return column.type === "number" ? "" : `${name} does not hold numbers. To predict a class, use Classify.`;
  if (values.size > MOST_CLASSES) {
    const hint = column.type === "number" ? " To predict a quantity, use Regress." : "";
    return `${name} has ${chosen(values.size)} different values, and the limit is ${MOST_CLASSES} classes.${hint}`;
  }
  const tooLong = [...values].some((value) => String(value).length > LONGEST_LABEL);
  return tooLong ? `${name} has a class of more than ${LONGEST_LABEL} letters.` : "";
}

/**
 * The likeliest target, and as inputs the other numbers and dates, but for row numbers and columns that are
 * constant or mostly gaps.
 * @param {Table} table
 * @param {Api.Task} task
 * @returns {Choice}
 */
export function suggested(table, task) {
  const columns = table.columns.flatMap((column, index) => (column ? [{ column, index }] : []));
  const rows = lengthOf(table);
  const useful = columns.filter(
    ({ column }) =>
      distinct(column).size > 1 && 2 * column.values.filter((value) => value === null).length < rows,
  );
  const fit = useful.filter(({ column }) => !unfitTarget(column, task));
  const repeating = fit.filter(({ column }) => task === "classification" && distinct(column).size < rows);
  const words = repeating.findLast(({ column }) => column.type === "text");
  const fewest = repeating.toSorted((a, b) => distinct(b.column).size - distinct(a.column).size).at(-1);
  const last = columns.at(-1);
  const lastIsClasses = last && repeating.includes(last) && distinct(last.column).size <= Math.sqrt(rows);
  const likeliest = lastIsClasses ? last : (words ?? fewest ?? fit.at(-1) ?? last);
  const target = task === "unsupervised" ? null : (likeliest?.index ?? null);
  const inputs = useful.filter(({ column, index }) => column.type !== "text" && index !== target);
  const measures = inputs.filter(
    ({ column: { values } }, i) =>
      i > 0 || Number(values[0]) > 1 || values.some((value, row) => value !== Number(values[0]) + row),
  );
  return {
    inputs: (measures.length > 1 ? measures : inputs).slice(0, MOST_INPUTS).map(({ index }) => index),
    target,
  };
}

/**
 * Why a choice gives no points; empty if it does.
 * @param {Table} table
 * @param {Choice} choice
 * @param {Api.Task} task
 */
export function faultIn(table, choice, task) {
  const { inputs, target } = choice;
  const column = table.columns[target ?? -1];
  if (task !== "unsupervised" && !column) return "Choose a target.";
  const unfit = column && unfitTarget(column, task);
  if (unfit) return unfit;
  if (!inputs.length) return "Choose at least one input: a column of numbers or dates.";
  if (inputs.length > MOST_INPUTS) return `Choose up to ${MOST_INPUTS} inputs.`;
  if (inputs.some((index) => (table.columns[index]?.type ?? "text") === "text"))
    return "An input holds text.";
  return completeRows(table, choice).length ? "" : "Every row has a gap in one of these columns.";
}

/**
 * @param {Table} table
 * @param {number[]} indices
 */
const columnsAt = (table, indices) => indices.flatMap((index) => table.columns[index] ?? []);

/**
 * Those with no gap in the chosen columns.
 * @param {Table} table
 * @param {Choice} choice
 */
export function completeRows(table, { inputs, target }) {
  const columns = columnsAt(table, [...inputs, target ?? -1]).map(({ values }) => values);
  return [...Array(lengthOf(table)).keys()].filter((row) => columns.every((values) => values[row] !== null));
}

/**
 * How many rows are used and why the others are not.
 * @param {number} all
 * @param {number} complete
 * @param {number} used
 */
export function rowsText(all, complete, used) {
  const gaps = all > complete ? ` ${counted(all - complete, "row")} left out for gaps.` : "";
  if (used === complete) return `${counted(used, "row")}.${gaps}`;
  return `A random sample of ${chosen(used)} of ${counted(complete, "row")}.${gaps}`;
}

/**
 * A seeded sample, in the table's order. A larger one holds every smaller one.
 * @param {number[]} rows
 * @param {number} size
 * @param {number} seed
 */
function sampled(rows, size, seed) {
  if (rows.length <= size) return rows;
  const key = hash(hash(seed) + Math.floor(seed / 2 ** 32) + 1);
  const tickets = Uint32Array.from(rows, (row) => hash(hash(row) ^ key));
  const last = tickets.toSorted()[size - 1];
  return rows.filter((_, i) => tickets[i] <= last);
}

/** @param {number[]} values */
function medianOf(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {Api.Label | null} date in ISO 8601, without a zone */
const daysOf = (date) => Date.parse(String(date).length > 10 ? `${date}Z` : String(date)) / DAY;

/**
 * @param {Table} table
 * @param {Choice & {sample: number, seed: number}} choice
 * @param {Api.Task} task
 */
export function select(table, choice, task) {
  const complete = completeRows(table, choice);
  const rows = sampled(complete, choice.sample, choice.seed);
  const inputs = columnsAt(table, choice.inputs).map((column) => {
    const isDate = column.type === "date";
    const values = rows.map((row) => (isDate ? daysOf(column.values[row]) : Number(column.values[row])));
    return { title: titleOf(column), isDate, values, range: extent(values), median: medianOf(values) };
  });
  const target = table.columns[choice.target ?? -1];
  const answers = target ? rows.map((row) => target.values[row]) : null;
  const asGiven = task === "regression" || answers?.every(Number.isSafeInteger);
  return {
    x: rows.map((_, i) => inputs.map(({ values }) => values[i])),
    y: asGiven ? answers : (answers?.map(String) ?? null),
    inputs,
    target: target ? titleOf(target) : undefined,
    complete: complete.length,
  };
}
