/** Numbers as people read them. */

/** @param {string} text */
const withMinus = (text) => text.replace(/^-(?=[0.]*$)/, "").replaceAll("-", "−");

/**
 * @param {number} value
 * @param {number} decimals
 */
export const fixed = (value, decimals) => withMinus(value.toFixed(decimals));

/** @param {number} share */
export const percent = (share) => `${fixed(100 * share, 1)}%`;

/**
 * A measured number, to so many significant digits.
 * @param {number} value
 */
export function measured(value, digits = 3) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e6) return withMinus(value.toExponential(1).replace("+", ""));
  return withMinus(size >= 10 ** digits - 0.5 ? value.toFixed(0) : value.toPrecision(digits));
}

const SEVEN_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 7 });

/**
 * A number that someone chose, with no padding.
 * @param {number} value
 */
export function chosen(value) {
  const tiny = value !== 0 && Math.abs(value) < 1e-4;
  return withMinus(tiny ? value.toExponential() : SEVEN_DIGITS.format(value));
}

/**
 * How to print a task's error.
 * @param {Api.Task} task
 * @returns {(error: number) => string}
 */
export const errorFormat = (task) => (task === "classification" ? percent : measured);

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Api.Label} label */
export const className = (label) => (typeof label === "number" ? `Class ${label}` : label);
