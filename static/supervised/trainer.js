/** Turns settings into a run: the final fit at once, then the frames that led to it. */
import { ask, stream } from "../api/client.js";
import { problemsOf } from "../api/connection.js";
import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { Latest, sleep } from "../lib/timing.js";
import { Sample } from "./sample.js";

/** @import { Axes } from "../plot/axes.js" */
/** @import { Window } from "../plot/surface.js" */

/**
 * @typedef {{data: Api.Settings, model: Api.Settings, seed: number}} Spec
 *
 * @typedef {object} Run
 * @property {Spec} spec as it was sent
 * @property {Sample} sample
 * @property {Api.Grid | null} truth over the part of the plane that is shown
 * @property {Api.Fit[]} frames those that are in so far
 * @property {Api.Fit | null} final known before the frames, unless training is slow
 * @property {number | null} lastStep if it is known
 * @property {"preview" | "streaming" | "complete" | "stopped"} phase
 *
 * @typedef {(signal: AbortSignal) => Promise<void>} Job
 */

const FRAMES = 150;
const MOST_FRAMES_KEPT = 600;
/** While a slider is dragged, a fit this young may finish: aborting every one would paint nothing. */
const GRACE_MS = 150;
/** Frames are asked for once the controls have rested this long. */
const SETTLE_MS = 200;
/** A fit that takes longer is streamed instead, so that it shows its progress. */
const SLOW_MS = 1200;

/**
 * @param {Window | null} window
 * @param {number} inputs
 */
export const gridRequest = (window, inputs, size = inputs === 1 ? 512 : 128) => ({
  size,
  encoding: "base64",
  probability: false,
  lines: true,
  ...(window && { x: window.x, y: inputs === 1 ? null : window.y }),
});

/**
 * The same for any dataset: over a drawing's own area, or a slice of more than two inputs.
 * @param {Window | null} window
 * @param {Axes} axes
 * @param {number} [size]
 */
export const gridOver = (window, axes, size) => ({
  ...gridRequest(window ?? axes.area ?? null, axes.inputs, size),
  ...axes.slice,
});

export class Trainer {
  /** The newest run that worked. */
  run = new Signal(/** @type {Run | null} */ (null));
  problems = new Signal(/** @type {Api.Problem[]} */ ([]));
  busy = new Signal(false);
  /** Whether the last job was cut short, or is still under way. */
  unfinished = true;

  #latest = new Latest();
  /** @type {Job | null} */
  #queued = null;
  #graceEnds = 0;
  /** Whether the settings have moved on since `run` was made. */
  #outdated = true;

  /** Whether `run` is of the newest settings. */
  get current() {
    return !this.#outdated;
  }

  /**
   * Trains from the start.
   * @param {Spec} spec
   * @param {Axes} axes
   * @param {Window | null} window
   * @param {boolean} preview whether to show the final fit before its frames
   */
  train(spec, axes, window, preview) {
    this.#outdated = true;
    this.#queue(async (signal) => {
      const request = { ...spec, grid: gridOver(window, axes) };
      const [drawn, final] = await Promise.all([
        this.#draw(spec, axes, window, signal),
        quickFit(request, signal),
      ]);
      /** @type {Run} */
      const run = { spec, ...drawn, frames: [], final, lastStep: final?.step ?? null, phase: "preview" };
      if (final && preview) {
        this.#publish(run);
        await this.#settle(signal);
      }
      await this.#stream(run, request, signal, (fresh) => fresh);
    });
  }

  /**
   * Keeps the run up to a step, and trains on from there with settings that differ only after it.
   * @param {Run} run
   * @param {Spec} spec
   * @param {Window | null} window
   * @param {number} step
   */
  resume(run, spec, window, step) {
    const kept = thinned(run.frames.filter((frame) => frame.step <= step));
    const last = kept[kept.length - 1];
    const frames = kept.with(-1, { ...last, status: "running" });
    /** @type {Run} */
    const next = {
      ...run,
      spec,
      frames,
      final: null,
      lastStep: spec.model.training.epochs,
      phase: "streaming",
    };
    this.run.set(next);
    this.#queue(async (signal) => {
      await this.#settle(signal);
      const checkpoint =
        last.checkpoint ?? (await ask("fit", { ...spec, grid: null, until: last.step }, signal)).checkpoint;
      const request = { ...spec, grid: gridOver(window, run.sample.axes), checkpoint };
      await this.#stream(next, request, signal, (fresh) => [
        ...frames.filter((frame) => frame.step < fresh[0].step),
        ...fresh,
      ]);
    });
  }

  /**
   * Draws a complete run again over another part of the plane, the frame on screen first.
   * @param {Run} run
   * @param {Window | null} window
   * @param {Api.Fit} shown
   */
  redraw(run, window, shown) {
    this.#queue(async (signal) => {
      const { spec, sample } = run;
      const request = { ...spec, grid: gridOver(window, sample.axes) };
      const [drawn, fit] = await Promise.all([
        this.#draw(spec, sample.axes, window, signal),
        quickFit({ ...request, until: untilOf(shown) }, signal),
      ]);
      /** @param {Api.Fit} frame */
      const redrawn = (frame) => (fit && frame.step === shown.step ? { ...frame, grid: fit.grid } : frame);
      const next = {
        ...run,
        ...drawn,
        frames: run.frames.map(redrawn),
        final: run.final && redrawn(run.final),
      };
      this.#publish(next);
      await this.#settle(signal);
      await this.#stream(next, request, signal, (fresh) => [
        ...fresh,
        ...next.frames.filter((frame) => frame.step > fresh[fresh.length - 1].step),
      ]);
    });
  }

  /** Ends the work under way, and keeps what has arrived. */
  stop() {
    this.#queued = null;
    this.#graceEnds = 0;
    this.#latest.abort();
    this.busy.set(false);
    const run = this.run.value;
    if (run && run.phase !== "complete") this.run.set({ ...run, phase: "stopped" });
  }

  /** For data with no points: there is nothing to train, and nothing to show. */
  clear() {
    this.stop();
    this.unfinished = false;
    this.#outdated = true;
    this.problems.set([]);
    this.run.set(null);
  }

  /** @param {Job} job */
  #queue(job) {
    this.#queued = job;
    this.unfinished = true;
    const grace = this.#graceEnds - performance.now();
    if (grace <= 0) this.#launch();
    else setTimeout(() => this.#queued === job && this.#launch(), grace);
  }

  async #launch() {
    const job = this.#queued;
    if (!job) return;
    this.#queued = null;
    this.#graceEnds = performance.now() + GRACE_MS;
    const signal = this.#latest.start();
    this.busy.set(true);
    /** @type {Api.Problem[]} */
    let problems = [];
    try {
      await job(signal);
      if (!signal.aborted && !this.#queued) this.unfinished = false;
    } catch (error) {
      problems = problemsOf(error);
    }
    if (signal.aborted) return;
    if (this.#queued) {
      this.#launch();
    } else {
      this.stop();
      if (problems.length) this.problems.set(problems);
    }
  }

  /**
   * Gives way to a newer job, if one is waiting or comes soon.
   * @param {AbortSignal} signal
   */
  async #settle(signal) {
    this.#graceEnds = 0;
    this.#launch();
    await sleep(SETTLE_MS);
    signal.throwIfAborted();
  }

  /** @param {Run} run */
  #publish(run) {
    if (!this.#queued) this.#outdated = false;
    if (this.problems.value.length) this.problems.set([]);
    // Given only positives, positive-unlabelled learning adds a negative class that the data does not have.
    const { data, axes } = run.sample;
    const { classes } = run.final ?? run.frames[0];
    this.run.set(
      same(classes, data.classes) ? run : { ...run, sample: new Sample({ ...data, classes }, axes) },
    );
  }

  /**
   * @param {Spec} spec
   * @param {Axes} axes
   * @param {Window | null} window
   * @param {AbortSignal} signal
   */
  async #draw({ data }, axes, window, signal) {
    /** @type {(part: Window | null) => Promise<Api.Data>} */
    const over = (part) => ask("data", { data, grid: gridOver(part, axes) }, signal);
    const last = this.run.value;
    const kept =
      last && same(last.sample.axes.columns, axes.columns) && same(last.spec.data, data) && last.sample;
    const sample =
      kept && same(kept.axes, axes) ? kept : new Sample(kept ? kept.data : await over(null), axes);
    return { sample, truth: (window && sample.data.truth ? await over(window) : sample.data).truth };
  }

  /**
   * @param {Run} run
   * @param {object} request
   * @param {AbortSignal} signal
   * @param {(fresh: Api.Fit[]) => Api.Fit[]} merge makes the run's frames from those streamed so far
   */
  async #stream(run, request, signal, merge) {
    /** @type {Api.Fit[]} */
    let fresh = [];
    for await (const batch of stream("fit", { ...request, frames: FRAMES }, signal)) {
      if (this.#queued) return;
      this.#graceEnds = 0;
      fresh = [...fresh, ...batch];
      const last = fresh[fresh.length - 1];
      const next = { ...run, frames: merge(fresh) };
      if (last.status !== "running")
        this.#publish({ ...next, final: last, lastStep: last.step, phase: "complete" });
      else this.#publish({ ...next, phase: run.phase === "complete" ? "complete" : "streaming" });
    }
  }
}

/**
 * The `until` that gives a frame's model again.
 * @param {Api.Fit} frame
 */
export const untilOf = (frame) => (frame.status === "running" ? frame.step : undefined);

/**
 * The fit, or null if it is slow.
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {Promise<Api.Fit | null>}
 */
async function quickFit(request, signal) {
  const patience = AbortSignal.timeout(SLOW_MS);
  try {
    return await ask("fit", request, AbortSignal.any([signal, patience]));
  } catch (error) {
    signal.throwIfAborted();
    if (patience.aborted) return null;
    throw error;
  }
}

/**
 * Every other frame, once there are too many, so that memory stays bounded however long training goes on.
 * @param {Api.Fit[]} frames
 */
const thinned = (frames) =>
  frames.length > MOST_FRAMES_KEPT ? frames.filter((_, i) => i % 2 === 0 || i === frames.length - 1) : frames;
