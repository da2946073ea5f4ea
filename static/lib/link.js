/** The page's state as a URL fragment: #v=1&s=<JSON in base64url>. */
import { isObject } from "./objects.js";

/** Of the state, in a link and in a file alike. */
export const VERSION = 1;

/** A link that cannot be opened. Its message ends the sentence "This link cannot be opened: ...". */
export class BadLink extends Error {}

/** @param {object} state */
export function encodeLink(state) {
  const bytes = new TextEncoder().encode(JSON.stringify(state));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v=${VERSION}&s=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * @param {string} fragment
 * @returns {Api.Settings}
 */
export function decodeLink(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const version = Number(parts.get("v"));
  if (version > VERSION) throw new BadLink("it was made by a newer version of Boundary Lab");
  const state = version === VERSION ? parse(parts.get("s") ?? "") : null;
  if (!isObject(state)) throw new BadLink("it is damaged, or was cut short when it was copied");
  return state;
}

/** @param {string} base64url */
function parse(base64url) {
  try {
    const text = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(text, (letter) => letter.charCodeAt(0))));
  } catch {
    return null;
  }
}
