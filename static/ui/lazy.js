/** Parts of the page that are loaded when first needed, so that the first picture does not wait for them. */
import { notify } from "./notices.js";

const MISSING = "Part of the page did not load. Reload it: your work is kept.";

/** @type {(() => Promise<unknown>)[]} */
const loaders = [];

/**
 * @template Module
 * @param {() => Promise<Module>} load
 */
export function lazy(load) {
  loaders.push(load);
  return () =>
    load().catch((error) => {
      notify("loading", MISSING);
      throw error;
    });
}

/** Loads them all ahead of need, while the server is there and is the one that served the rest. */
export async function loadTheRest() {
  for (const load of loaders) await load().catch(() => {});
}
