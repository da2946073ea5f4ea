/** Whether the server is there. */
import { Signal } from "../lib/signal.js";
import { sleep } from "../lib/timing.js";
import { ask, Refused, Unreachable } from "./client.js";

export const online = new Signal(true);

/** Whether the server has requests that wait for its compiler, as on its first start. */
export const compiling = new Signal(false);

let following = false;

/** Keeps `online` and `compiling` up to date, until the server answers and has compiled everything. */
export async function followHealth() {
  if (following) return;
  following = true;
  while (true) {
    /** @type {Api.Health | null} */
    const health = await ask("health").catch(() => null);
    // A server that is ready may still tell of a wait that has just ended, and it is not asked again.
    compiling.set(Boolean(health?.waiting && !health.ready));
    following = !health?.ready;
    if (health) online.set(true);
    if (health?.ready) return;
    await sleep(health ? 400 : 700);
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
    online.set(false);
    followHealth();
  } else if (!(error instanceof DOMException && error.name === "AbortError")) {
    throw error;
  }
  return [];
}
