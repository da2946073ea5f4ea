/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/**
 * The least and the greatest of all the lists' numbers.
 * @param {...Api.Numbers} lists
 * @returns {Api.Range}
 */
export function extent(...lists) {
  let low = Infinity;
  let high = -Infinity;
  for (const list of lists) {
    for (let i = 0, { length } = list; i < length; i++) {
      const value = list[i];
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return [low, high];
}

/**
 * A range widened on each side by a share of its length.
 * @param {Api.Range} range
 * @param {number} share
 * @returns {Api.Range}
 */
export function padded([low, high], share) {
  const margin = (high - low) * share || 1;
  return [low - margin, high + margin];
}

/**
 * The number that lies a share of the way along a range.
 * @param {Api.Range} range
 * @param {number} share
 */
export const along = (range, share) => range[0] + (range[1] - range[0]) * share;

/**
 * How far along a range a number lies: the inverse of `along`.
 * @param {Api.Range} range
 * @param {number} value
 */
export const shareOf = (range, value) => (value - range[0]) / (range[1] - range[0]);

/** @param {number[]} values */
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * @param {number[]} values
 * @param {number} share
 */
export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];

/** @param {number[]} values */
export function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {number[]} values */
export const argmax = (values) => values.indexOf(Math.max(...values));

/**
 * @param {unknown} value
 * @returns {value is Api.Range}
 */
export const isPair = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

/** @param {unknown} value */
export const isRange = (value) => isPair(value) && value[0] < value[1];

/** @param {Api.Setting} value */
export const isWindow = (value) => isRange(value?.x) && isRange(value?.y);

/** @param {unknown} value */
export const isIndex = (value) => Number.isInteger(value) && Number(value) >= 0;

/** @param {unknown} value */
export const isIndexOrNull = (value) => value === null || isIndex(value);
