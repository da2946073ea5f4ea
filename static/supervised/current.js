import { Signal } from "../lib/signal.js";

/** The data of Classify or Regress, whichever was shown last, as the API takes it. Other tabs can follow it. */
export const currentData = new Signal(/** @type {Api.Settings | null} */ (null));
