/** Parts of the page that are loaded when first needed, so that the first picture does not wait for them. */
import { online } from "../api/connection.js";
import { el } from "../lib/dom.js";
import { sleep } from "../lib/timing.js";
import { notify } from "./notices.js";

const MISSING = "Part of the page did not load. Reload it: your work is kept.";

/** Long enough for the first screen to be drawn. */
const HEAD_START_MS = 2000;

/** Those that `loadTheRest` has yet to load. @type {(() => Promise<unknown>)[]} */
const loaders = [];
let loadingTheRest = false;

/**
 * For a part that most visits do not use, and that is of no use without the server.
 * @template Module
 * @param {() => Promise<Module>} load
 */
export const onDemand = (load) => () =>
  load().catch((error) => {
    notify("loading", MISSING);
    throw error;
  });

/**
 * For a part that `loadTheRest` also loads.
 * @template Module
 * @param {() => Promise<Module>} load
 */
export function lazy(load) {
  loaders.push(load);
  return onDemand(load);
}

/** Loads them ahead of need, while the server is there and is the one that served the rest. */
export async function loadTheRest() {
  if (loadingTheRest) return;
  loadingTheRest = true;
  await sleep(HEAD_START_MS);
  // A part that failed to load is not tried again until a reload.
  while (loaders.length && online.value)
    await loaders
      .shift()?.()
      .catch(() => {});
  loadingTheRest = false;
}

/** @param {string} name of a file in styles/ */
export function loadStylesheet(name) {
  const href = new URL(`../styles/${name}.css`, import.meta.url);
  return new Promise((done) =>
    document.head.append(el("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );
}
