/** Plain JSON values, treated as immutable. */

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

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
