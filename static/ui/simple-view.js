/** The simple view, which a first visit gets: the plot, the data, the model and a way into the course. */

import { store, stored } from "../lib/local-storage.js";
import { Signal } from "../lib/signal.js";

const STORED = "boundarylab.view";
const VERSION = 1;

/** It is part of the link, so a reload keeps it, and a link that lacks it opens in full. */
export const simpleView = new Signal(false);

/** Whether an address with no link opens the simple view: it does until the user chooses the full one. */
export function prefersSimpleView() {
  const { version, simple } = stored(STORED) ?? {};
  return version !== VERSION || simple !== false;
}

/**
 * The user's own choice, which later visits keep.
 * @param {boolean} simple
 */
export function chooseView(simple) {
  simpleView.set(simple);
  store(STORED, { version: VERSION, simple });
}
