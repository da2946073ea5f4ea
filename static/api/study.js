import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { Latest } from "../lib/timing.js";
import { stream } from "./client.js";
import { problemsOf } from "./connection.js";

/**
 * One streamed request at a time. The last frame stays until a newer one replaces it.
 * @template {Api.Frame} Frame
 */
export class Study {
  frame = new Signal(/** @type {Frame | null} */ (null));
  state = new Signal(/** @type {"idle" | "starting" | "running" | "done" | "stopped"} */ ("idle"));
  /** @type {Api.Problem[]} */
  problems = [];

  #latest = new Latest();
  /** What is being computed, or was. @type {object | null} */
  #request = null;
  /** What `frame` answers. @type {object | null} */
  #answered = null;

  /** @param {string} path its endpoint */
  constructor(path) {
    this.path = path;
  }

  /** @param {object} request */
  answers(request) {
    return same(request, this.#answered);
  }

  /**
   * Starts, unless this request is under way, done, or was stopped.
   * @param {object} request what decides the result
   * @param {object} extras what else to send
   */
  async start(request, extras = {}) {
    if (same(request, this.#request)) return;
    const signal = this.#latest.start();
    this.#request = request;
    this.problems = [];
    if (this.answers(request) && this.frame.value?.status !== "running") return this.state.set("done");
    this.state.set("starting");
    try {
      for await (const batch of stream(this.path, { ...request, ...extras }, signal)) {
        this.#answered = request;
        this.frame.set(batch.at(-1));
        this.state.set("running");
      }
      this.state.set("done");
    } catch (error) {
      if (signal.aborted) return;
      this.problems = problemsOf(error);
      this.state.set("stopped");
    }
  }

  /** @param {object} request the only one that is still worth finishing */
  abandonUnless(request) {
    if (!same(request, this.#request)) this.reset();
  }

  /** Ends the work, as the user asked: the same request does not start again until after `reset`. */
  stop() {
    this.#latest.abort();
    this.state.set("stopped");
  }

  reset() {
    this.#latest.abort();
    this.#request = null;
    this.problems = [];
    this.state.set("idle");
  }
}
