/**
 * Fetches a view that comes only when asked for: that of the frame on screen at once, then those of the run's
 * other frames, so that it can be played. It keeps frames only while it is open, and only within a budget.
 */
import { ask, stream } from "../api/client.js";
import { online, problemsOf } from "../api/connection.js";
import { gridOver, untilOf } from "../api/grid.js";
import { same } from "../lib/objects.js";
import { effect, Signal } from "../lib/signal.js";
import { Latest, sleep } from "../lib/timing.js";

/** @import { Experiment } from "../supervised/experiment.js" */
/** @import { Sample } from "../supervised/sample.js" */
/** @import { Run } from "../supervised/trainer.js" */

/**
 * @typedef {object} Wish
 * @property {number} [cells] a side of the grid that the view's maps lie on
 * @property {boolean} [lines] whether that grid needs its boundary
 * @property {object} [focus]
 * @property {"shown" | "last"} [only] the frame to fetch, if not all: "last" suits a view that never changes
 *
 * @typedef {(run: Run) => Wish | null} Wisher gives null to fetch nothing
 */

/**
 * @template View
 * @typedef {{view: View, grid: Api.Grid, step: number, sample: Sample}} Shot a view, and what it belongs to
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
  shot = new Signal(/** @type {Shot<View> | null} */ (null));
  /** Whether `shot` is of the frame on screen. */
  fresh = new Signal(false);
  /** Those that are kept of the present run, by step. */
  shots = new Signal(/** @type {Map<number, Shot<View>>} */ (new Map()));
  /** Whether the run's other frames are on their way. */
  fetching = new Signal(false);
  problems = new Signal(/** @type {Api.Problem[]} */ ([]));

  #experiment;
  #kind;
  #wishOf;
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
   * @param {Wisher} wishOf
   * @param {{watch(watcher: () => void): void}[]} signals all that the wish depends on, besides the run
   */
  constructor(experiment, kind, wishOf, signals) {
    this.#experiment = experiment;
    this.#kind = kind;
    this.#wishOf = wishOf;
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
    if (this.shots.value.size) this.shots.set(new Map());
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
    this.shot.set(null);
  }

  #update() {
    const { player, window } = this.#experiment;
    const [run, frame] = [this.#experiment.run.value, this.#experiment.frame.value];
    const wish = run && frame?.offered.includes(this.#kind) ? this.#wishOf(run) : null;
    if (!run || !frame || !wish) return this.#close();
    const grid = { ...gridOver(window.value, run.sample.axes, wish.cells ?? 2), lines: wish.lines };
    const request = { ...run.spec, grid, views: [this.#kind], focus: wish.focus };
    if (!same(request, this.#request)) this.#restart(request);

    const key = wish.only === "last" ? END : keyOf(frame);
    if (this.#refused) return this.fresh.set(false);
    const shot = this.shots.value.get(key);
    this.fresh.set(Boolean(shot));
    if (shot) {
      this.shot.set(shot);
      if (!wish.only) this.#fetchRest(run, key, shot);
    } else if (!this.#asking && !(this.fetching.value && player.playing.value))
      this.#fetchOne(run, key, !wish.only);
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
      const shot = this.#shotOf(frame, run.sample);
      if (!this.fresh.value) this.shot.set(shot);
      if (request === this.#request) {
        // Outside a stream, single frames do not pile up.
        if (!this.fetching.value && (!withRest || this.shots.value.size >= roomFor(shot)))
          this.shots.set(new Map());
        this.#keep([[key, shot]]);
        // Playback may have left this frame behind already.
        if (withRest) this.#fetchRest(run, key, shot);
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
   * @param {Shot<View>} example
   */
  async #fetchRest({ frames, sample, phase }, key, example) {
    if (phase !== "complete" || this.fetching.value || this.#singly) return;
    if (frames.some(({ sketch }) => sketch)) return this.#experiment.trainer.film();
    const [keys, room] = [frames.map(keyOf), roomFor(example)];
    const here = Math.max(0, keys.indexOf(key));
    const wanted = [...keys.slice(here), ...keys.slice(0, here)].slice(0, room);
    const soon = room < keys.length ? wanted.slice(0, Math.ceil(room / 2)) : wanted;
    if (soon.every((step) => this.shots.value.has(step))) return;

    const signal = this.#rest.start();
    this.fetching.set(true);
    if (!this.#experiment.player.playing.value) await sleep(SETTLE_MS);
    if (signal.aborted) return;
    this.shots.set(new Map([...this.shots.value].filter(([step]) => wanted.includes(step))));
    // Those ahead come first, since playback needs them; the earlier ones follow in another stream.
    const missing = wanted.filter((step) => step !== END && !this.shots.value.has(step));
    const steps = missing.some((step) => step >= key) ? missing.filter((step) => step >= key) : missing;
    try {
      for await (const batch of stream("fit", { ...this.#request, steps }, signal)) {
        this.#keep(batch.map((frame) => [keyOf(frame), this.#shotOf(frame, sample)]));
        this.#update();
      }
      // A step that did not come would otherwise be asked for without end.
      this.#singly = steps.some((step) => !this.shots.value.has(step));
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
   * @returns {Shot<View>}
   */
  #shotOf({ views, grid, step }, sample) {
    return { view: /** @type {View} */ (views.at(-1)), grid: /** @type {Api.Grid} */ (grid), step, sample };
  }

  /** @param {[number, Shot<View>][]} entries */
  #keep(entries) {
    this.shots.set(new Map([...this.shots.value, ...entries]));
    if (this.problems.value.length) this.problems.set([]);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#refused = true;
    this.shot.set(null);
    this.problems.set(problemsOf(error));
  }
}

/**
 * How many frames like this one fit the budget.
 * @param {Shot<unknown>} shot
 */
const roomFor = ({ view, grid }) => Math.max(2, Math.floor(MOST_BYTES_KEPT / bytesOf([view, grid])));
