import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { online, problemsOf } from "./connection.js";

/**
 * Keeps an answer up to date with settings that change faster than the server answers, as in a drag. It has one
 * request under way at a time, each for the newest settings: aborting the one before would let none finish.
 * @template Request
 */
export class Follower {
  busy = new Signal(false);
  problems = new Signal(/** @type {Api.Problem[]} */ ([]));

  #wanted;
  #fetch;
  /** The request last answered or refused. @type {Request | null} */
  #settled = null;

  /**
   * @param {() => Request | null} wanted null while nothing is
   * @param {(request: Request) => Promise<void>} fetch asks, and keeps the answer
   */
  constructor(wanted, fetch) {
    this.#wanted = wanted;
    this.#fetch = fetch;
    online.watch(() => this.catchUp());
  }

  async catchUp() {
    const request = online.value && !this.busy.value ? this.#wanted() : null;
    if (!request || same(request, this.#settled)) return;
    this.busy.set(true);
    try {
      await this.#fetch(request);
      this.problems.set([]);
    } catch (error) {
      this.problems.set(problemsOf(error));
    }
    this.#settled = online.value ? request : null;
    this.busy.set(false);
    this.catchUp();
  }
}
