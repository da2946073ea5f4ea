/** Whether the server is there. */
import { Signal } from "../lib/signal.js";
import { sleep } from "../lib/timing.js";
import { ask, Refused, Unreachable } from "./client.js";

export const online = new Signal(true);

/**
 * Polls until the server can compute.
 * @param {(health: Api.Health | null) => void} [onWait] gets null while the server does not answer
 */
export async function untilReady(onWait) {
  while (true) {
    /** @type {Api.Health | null} */
    const health = await ask("health").catch(() => null);
    if (health?.ready) return;
    onWait?.(health);
    await sleep(health ? 200 : 700);
  }
}

/**
 * What to tell the user about a failed request. An abort needs no words, and a lost server has its own notice.
 * @param {unknown} error
 * @returns {Api.Problem[]}
 */
export function problemsOf(error) {
  if (error instanceof Refused) return error.problems;
  if (error instanceof Unreachable) {
    if (online.value) untilReady().then(() => online.set(true));
    online.set(false);
  } else if (!(error instanceof DOMException && error.name === "AbortError")) {
    throw error;
  }
  return [];
}
