/** Plain JSON values, treated as immutable. */

/**
 * Parts that two objects share, such as a table's rows, are not read.
 * @param {unknown} a
 * @param {unknown} b
 * @returns {boolean}
 */
export function same(a, b) {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b)) return JSON.stringify(a) === JSON.stringify(b);
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/**
 * Whether two lists hold the very same things. It does not look inside them.
 * @param {unknown[]} a
 * @param {unknown[]} b
 */
export const sameItems = (a, b) => a.length === b.length && a.every((item, i) => item === b[i]);

/**
 * @param {unknown} value
 * @returns {value is Api.Settings}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {Api.Settings} root
 * @param {Api.Path} path
 * @returns {Api.Setting}
 */
export const valueAt = (root, path) => path.reduce((node, key) => node?.[key], root);

/**
 * A copy of `root` with `value` at `path`.
 * @template {Api.Settings} T
 * @param {T} root
 * @param {Api.Path} path
 * @param {unknown} value
 * @returns {T}
 */
export function withValue(root, [key, ...rest], value) {
  const member = rest.length ? withValue(root[key], rest, value) : value;
  return Object.assign(Array.isArray(root) ? [] : {}, root, { [key]: member });
}
