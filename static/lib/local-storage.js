/** What this browser keeps between visits. If it refuses to store a value, that lasts until the page is closed. */

/** The texts that the browser refused, by key. @type {Map<string, string>} */
const refused = new Map();

/** @param {string} key */
export function storedText(key) {
  try {
    return refused.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} text
 * @returns {boolean} whether it will outlast the page
 */
export function storeText(key, text) {
  try {
    localStorage.setItem(key, text);
    refused.delete(key);
  } catch {
    refused.set(key, text);
  }
  return !refused.has(key);
}

/**
 * @param {string} key
 * @returns {Api.Setting} null if there is none, or it is damaged
 */
export function stored(key) {
  try {
    return JSON.parse(storedText(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export const store = (key, value) => storeText(key, JSON.stringify(value));

function keysInBrowser() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** @param {string} prefix */
export const storedKeys = (prefix) =>
  [...new Set([...keysInBrowser(), ...refused.keys()])].filter((key) => key.startsWith(prefix)).sort();

/**
 * Whether everything under a prefix will outlast the page.
 * @param {string} prefix
 */
export const allKept = (prefix) => ![...refused.keys()].some((key) => key.startsWith(prefix));

/** @param {string} prefix */
export function removeStored(prefix) {
  for (const key of keysInBrowser()) if (key.startsWith(prefix)) localStorage.removeItem(key);
  for (const key of storedKeys(prefix)) refused.delete(key);
}
