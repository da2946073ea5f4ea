import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { stream } from "./client.js";
import { Requester } from "./requester.js";

/**
 * One streamed request at a time. The last frame stays until a newer one replaces it.
 * @template {Api.Frame} Frame
 */
export class Study {
  frame = new Signal(/** @type {Frame | null} */ (null));
  state = new Signal(/** @type {"idle" | "starting" | "running" | "done" | "stopped"} */ ("idle"));

  #requester = new Requester();
  /** What is being computed, or was. @type {object | null} */
  #request = null;
  /** What `frame` answers. @type {object | null} */
  #answered = null;

  /**
   * @param {string} path its endpoint
   * @param {(before: Frame, frame: Frame) => Frame} completed gives a frame what it leaves to the one before
   */
  constructor(path, completed = (_, frame) => frame) {
    this.path = path;
    this.completed = completed;
  }

  get problems() {
    return this.#requester.problems.value;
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
  start(request, extras = {}) {
    if (same(request, this.#request)) return;
    this.#requester.stop();
    this.#requester.clearProblems();
    this.#request = request;
    if (this.answers(request) && this.frame.value?.status !== "running") return this.state.set("done");
    this.#requester.run(
      async (signal) => {
        this.state.set("starting");
        /** @type {Frame[]} */
        let newest = [];
        for await (const batch of stream(this.path, { ...request, ...extras }, signal)) {
          this.#answered = request;
          newest = [[...newest, ...batch].reduce(this.completed)];
          this.frame.set(newest[0]);
          this.state.set("running");
        }
        this.state.set("done");
      },
      () => this.state.set("stopped"),
    );
  }

  /** @param {object} request the only one that is still worth finishing */
  abandonUnless(request) {
    if (!same(request, this.#request)) this.reset();
  }

  /** Ends the work, as the user asked: the same request does not start again until after `reset`. */
  stop() {
    this.#requester.stop();
    this.state.set("stopped");
  }

  reset() {
    this.#requester.stop();
    this.#request = null;
    this.#requester.clearProblems();
    this.state.set("idle");
  }
}
