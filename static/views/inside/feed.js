/**
 * Fetches a view that comes only when asked for: that of the frame on screen at once, then those of the run's
 * other frames, so that it can be played. It keeps frames only while it is open, and only within a budget.
 */
import { ask, stream } from "../../api/client.js";
import { online, problemsOf } from "../../api/connection.js";
import { same } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { Latest, sleep } from "../../lib/timing.js";
import { gridOver, untilOf } from "../../plot/grid.js";

/** @import { Experiment } from "../../workspace/experiment.js" */
/** @import { Sample } from "../../plot/sample.js" */
/** @import { Run } from "../../workspace/trainer.js" */

/**
 * @typedef {object} FeedOptions
 * @property {number} [cells] a side of the grid that the view's maps lie on
 * @property {boolean} [lines] whether that grid needs its boundary
 * @property {object} [focus]
 * @property {"shown" | "last"} [only] the frame to fetch, if not all: "last" suits a view that never changes
 *
 * @typedef {(run: Run) => FeedOptions | null} OptionsOf gives null to fetch nothing
 */

/**
 * @template View
 * @typedef {{view: View, grid: Api.Grid, step: number, sample: Sample}} ViewFrame a view, and what it belongs to
 */

const MOST_BYTES_KEPT = 60e6;
/** The other frames are asked for once the settings have rested this long. */
const SETTLE_MS = 250;
/** While a slider is dragged, a frame may take this long to finish: aborting every one would show nothing. */
const GRACE_MS = 250;
const END = Infinity;

/**
 * @param {Api.Setting} node
 * @returns {number}
 */
function bytesOf(node) {
  if (ArrayBuffer.isView(node)) return 200 + node.byteLength;
  if (node === null || typeof node !== "object") return 8;
  return Object.values(node).reduce((sum, part) => sum + bytesOf(part), 50);
}

/** @param {Api.Fit} frame */
const keyOf = (frame) => untilOf(frame) ?? END;

/** @template View */
export class Feed {
  /** That of the frame on screen, or the last that was while that is on its way. None after a failure. */
  viewFrame = new Signal(/** @type {ViewFrame<View> | null} */ (null));
  /** Whether `viewFrame` is of the frame on screen. */
  fresh = new Signal(false);
  /** Those that are kept of the present run, by step. */
  viewFrames = new Signal(/** @type {Map<number, ViewFrame<View>>} */ (new Map()));
  /** Whether the run's other frames are on their way. */
  fetching = new Signal(false);
  problems = new Signal(/** @type {Api.Problem[]} */ ([]));

  #experiment;
  #kind;
  #optionsOf;
  /** @type {object | null} */
  #request = null;
  #one = new Latest();
  #rest = new Latest();
  /** The single frame that is on its way. @type {AbortSignal | null} */
  #asking = null;
  /** Whether a stream has failed, so that frames must come one by one. */
  #singly = false;
  #refused = false;

  /**
   * @param {Experiment} experiment
   * @param {string} kind
   * @param {OptionsOf} optionsOf
   * @param {{watch(watcher: () => void): void}[]} signals all that the options depends on, besides the run
   */
  constructor(experiment, kind, optionsOf, signals) {
    this.#experiment = experiment;
    this.#kind = kind;
    this.#optionsOf = optionsOf;
    online.watch(() => online.value && this.#restart(null));
    effect([...signals, experiment.run, experiment.frame, experiment.window, online], () => this.#update());
  }

  /** @param {object | null} request */
  #restart(request) {
    this.#request = request;
    this.#rest.abort();
    this.#singly = this.#refused = false;
    this.fetching.set(false);
    if (this.problems.value.length) this.problems.set([]);
    const outdated = this.#asking;
    if (outdated) setTimeout(() => this.#asking === outdated && this.#giveUp(), GRACE_MS);
    if (this.viewFrames.value.size) this.viewFrames.set(new Map());
  }

  #giveUp() {
    this.#one.abort();
    this.#asking = null;
    this.#update();
  }

  #close() {
    this.#one.abort();
    this.#asking = null;
    this.#restart(null);
    this.fresh.set(false);
    this.viewFrame.set(null);
  }

  #update() {
    const { player, window } = this.#experiment;
    const [run, frame] = [this.#experiment.run.value, this.#experiment.frame.value];
    const options = run && frame?.offered.includes(this.#kind) ? this.#optionsOf(run) : null;
    if (!run || !frame || !options) return this.#close();
    const grid = { ...gridOver(window.value, run.sample.axes, options.cells ?? 2), lines: options.lines };
    const request = { ...run.spec, grid, views: [this.#kind], focus: options.focus };
    if (!same(request, this.#request)) this.#restart(request);

    const key = options.only === "last" ? END : keyOf(frame);
    if (this.#refused) return this.fresh.set(false);
    const viewFrame = this.viewFrames.value.get(key);
    this.fresh.set(Boolean(viewFrame));
    if (viewFrame) {
      this.viewFrame.set(viewFrame);
      if (!options.only) this.#fetchRest(run, key, viewFrame);
    } else if (!this.#asking && !(this.fetching.value && player.playing.value))
      this.#fetchOne(run, key, !options.only);
  }

  /**
   * @param {Run} run
   * @param {number} key
   * @param {boolean} withRest
   */
  async #fetchOne(run, key, withRest) {
    const [request, signal] = [this.#request, this.#one.start()];
    this.#asking = signal;
    try {
      const frame = await ask("fit", { ...request, until: key === END ? undefined : key }, signal);
      const viewFrame = this.#viewFrameOf(frame, run.sample);
      if (!this.fresh.value) this.viewFrame.set(viewFrame);
      if (request === this.#request) {
        // Outside a stream, single frames do not pile up.
        if (!this.fetching.value && (!withRest || this.viewFrames.value.size >= roomFor(viewFrame)))
          this.viewFrames.set(new Map());
        this.#keep([[key, viewFrame]]);
        // Playback may have left this frame behind already.
        if (withRest) this.#fetchRest(run, key, viewFrame);
      }
    } catch (error) {
      if (signal.aborted) return;
      if (request === this.#request) this.#fail(error);
    }
    this.#asking = null;
    this.#update();
  }

  /**
   * All frames if they fit the budget; else as many as do, from this one onwards.
   * @param {Run} run
   * @param {number} key
   * @param {ViewFrame<View>} example
   */
  async #fetchRest({ frames, sample, phase }, key, example) {
    if (phase !== "complete" || this.fetching.value || this.#singly) return;
    if (frames.some(({ sketch }) => sketch)) return this.#experiment.trainer.film();
    const [keys, room] = [frames.map(keyOf), roomFor(example)];
    const here = Math.max(0, keys.indexOf(key));
    const wanted = [...keys.slice(here), ...keys.slice(0, here)].slice(0, room);
    const soon = room < keys.length ? wanted.slice(0, Math.ceil(room / 2)) : wanted;
    if (soon.every((step) => this.viewFrames.value.has(step))) return;

    const signal = this.#rest.start();
    this.fetching.set(true);
    if (!this.#experiment.player.playing.value) await sleep(SETTLE_MS);
    if (signal.aborted) return;
    this.viewFrames.set(new Map([...this.viewFrames.value].filter(([step]) => wanted.includes(step))));
    // Those ahead come first, since playback needs them; the earlier ones follow in another stream.
    const missing = wanted.filter((step) => step !== END && !this.viewFrames.value.has(step));
    const steps = missing.some((step) => step >= key) ? missing.filter((step) => step >= key) : missing;
    try {
      for await (const batch of stream("fit", { ...this.#request, steps }, signal)) {
        this.#keep(batch.map((frame) => [keyOf(frame), this.#viewFrameOf(frame, sample)]));
        this.#update();
      }
      // A step that did not come would otherwise be asked for without end.
      this.#singly = steps.some((step) => !this.viewFrames.value.has(step));
    } catch (error) {
      if (signal.aborted) return;
      this.#singly = true;
      this.problems.set(problemsOf(error));
    }
    this.fetching.set(false);
    this.#update();
  }

  /**
   * @param {Api.Fit} frame
   * @param {Sample} sample
   * @returns {ViewFrame<View>}
   */
  #viewFrameOf({ views, grid, step }, sample) {
    return { view: /** @type {View} */ (views.at(-1)), grid: /** @type {Api.Grid} */ (grid), step, sample };
  }

  /** @param {[number, ViewFrame<View>][]} entries */
  #keep(entries) {
    this.viewFrames.set(new Map([...this.viewFrames.value, ...entries]));
    if (this.problems.value.length) this.problems.set([]);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#refused = true;
    this.viewFrame.set(null);
    this.problems.set(problemsOf(error));
  }
}

/**
 * How many frames like this one fit the budget.
 * @param {ViewFrame<unknown>} viewFrame
 */
const roomFor = ({ view, grid }) => Math.max(2, Math.floor(MOST_BYTES_KEPT / bytesOf([view, grid])));
