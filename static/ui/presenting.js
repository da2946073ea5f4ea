import { Signal } from "../lib/signal.js";

/** Whether the page is shown to a hall: full screen, in large type. */
export const presenting = new Signal(false);
