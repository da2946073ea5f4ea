import { Signal } from "../lib/signal.js";

/** The data of Classify or Regress, whichever was shown last, as the API takes it. Other tabs can follow it. */
export const currentData = new Signal(/** @type {Api.Settings | null} */ (null));

/**
 * Of the user's own rows, only the two inputs on the plot.
 * @param {Api.Settings} data
 * @param {number[]} columns
 */
export const asPlotted = (data, columns) =>
  data.x?.[0]?.length > 2
    ? { ...data, x: data.x.map((/** @type {number[]} */ row) => columns.map((j) => row[j])) }
    : data;
