/** When requests are sent, aborted and sent again. Each part of the page that follows its settings has a Requester. */
import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { sleep } from "../lib/timing.js";
import { Unreachable } from "./client.js";
import { online, problemsOf } from "./connection.js";

/**
 * @typedef {(signal: AbortSignal) => Promise<unknown>} Work sends requests with the signal, and keeps their answers
 * @typedef {{work: Work, onFailure?: (problems: Api.Problem[]) => void}} Job
 */

const DEBOUNCE_MS = 200;

/** Runs one job at a time. The newest wins: it aborts the one under way, and replaces any that is waiting. */
export class Requester {
  busy = new Signal(false);
  /** Why the server refused the last job that ended. A lost connection has its own notice, and gives none. */
  problems = new Signal(/** @type {Api.Problem[]} */ ([]));

  #grace;
  #graceEnds = 0;
  #controller = new AbortController();
  /** @type {Job | null} */
  #waiting = null;
  /** The job that failed for lack of a server. @type {Job | null} */
  #lost = null;
  /** What `follow` last sent. @type {unknown} */
  #followed = null;

  /**
   * @param {object} options
   * @param {number} [options.grace] for how many milliseconds from its start a job is safe from a newer one. While
   *   a slider is dragged, aborting every request would show nothing. With Infinity, each job finishes
   * @param {boolean} [options.retry] whether a job that lost the server runs again when it is back
   */
  constructor({ grace = 0, retry = true } = {}) {
    this.#grace = grace;
    if (retry) online.watch(() => online.value && this.#lost && this.#start(this.#lost));
  }

  /** Whether a newer job is waiting for the one under way. */
  get superseded() {
    return Boolean(this.#waiting);
  }

  /**
   * @param {Work} work
   * @param {Job["onFailure"]} [onFailure] not called if the job was aborted or superseded
   */
  run(work, onFailure) {
    const [job, wait] = [{ work, onFailure }, this.#graceEnds - performance.now()];
    if (wait <= 0) return void this.#start(job);
    this.#waiting = job;
    if (wait < Infinity) setTimeout(() => this.#waiting === job && this.#start(job), wait);
  }

  /**
   * The same, unless this request is the one that is under way, or was last answered or refused.
   * @template Request
   * @param {Request | null} request null if none is wanted
   * @param {(request: Request, signal: AbortSignal) => Promise<unknown>} work
   */
  follow(request, work) {
    this.#waiting = null;
    if (!request || same(request, this.#followed)) return;
    this.run((signal) => {
      this.#followed = request;
      return work(request, signal);
    });
  }

  /** For the job under way, once it has shown something: from now on a newer one aborts it at once. */
  endGrace() {
    this.#graceEnds = 0;
    if (this.#waiting) this.#start(this.#waiting);
  }

  /**
   * For the job under way: it goes on only if no newer one is waiting, or comes within this time.
   * @param {AbortSignal} signal its own
   */
  async debounce(signal, milliseconds = DEBOUNCE_MS) {
    this.endGrace();
    await sleep(milliseconds, signal);
    signal.throwIfAborted();
  }

  clearProblems() {
    if (this.problems.value.length) this.problems.set([]);
  }

  /** Aborts the job under way, and forgets any other. */
  stop() {
    this.#waiting = this.#lost = this.#followed = null;
    this.#end();
  }

  #end() {
    this.#graceEnds = 0;
    this.#controller.abort();
    this.busy.set(false);
  }

  /** @param {Job} job */
  async #start(job) {
    this.#controller.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    this.#waiting = this.#lost = null;
    this.#graceEnds = performance.now() + this.#grace;
    this.busy.set(true);
    const failure = await job
      .work(signal)
      .then(
        () => null,
        (error) => ({ problems: problemsOf(error), lost: error instanceof Unreachable }),
      )
      .catch((fault) => void reportError(fault)); // A fault of our own must not hold up the jobs that follow.
    if (signal.aborted) return;
    if (this.#waiting) return this.endGrace();
    this.#graceEnds = 0;
    if (failure?.lost) this.#lost = job;
    if (failure?.problems.length) this.problems.set(failure.problems);
    else this.clearProblems();
    if (failure) job.onFailure?.(failure.problems);
    // Their watchers may have started another job.
    if (!signal.aborted) this.#end();
  }
}
