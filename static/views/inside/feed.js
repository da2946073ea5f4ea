/**
 * Fetches a view that comes only when asked for: that of the frame on screen at once, then those of the run's
 * other frames, so that it can be played. It keeps frames only while it is open, and only within a budget.
 */
import { ask, stream } from "../../api/client.js";
import { online } from "../../api/connection.js";
import { Requester } from "../../api/requester.js";
import { same } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { gridOver, untilOf } from "../../plot/grid.js";

/** @import { Work } from "../../api/requester.js" */
/** @import { Experiment } from "../../workspace/experiment.js" */
/** @import { Sample } from "../../plot/sample.js" */
/** @import { Run } from "../../workspace/trainer.js" */

/**
 * @typedef {object} FeedOptions
 * @property {number} [cells] a side of the grid that the view's maps lie on
 * @property {boolean} [lines] whether that grid needs its boundary
 * @property {boolean} [heavy] whether to skip frames that playback rushes past, until it is paused or slowed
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
const GRACE_MS = 300;
const END = Infinity;
const LIGHT = { running_roc: false, running_views: false };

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

/**
 * Playback speeds up, and these frames still come ten to thirty times a second.
 * @param {number} key
 * @param {number} index
 */
const isKeyframe = (key, index) => key === END || index % (index < 20 ? 1 : index < 60 ? 2 : 4) === 0;

/** @template View */
export class Feed {
  /** For single frames, and for the stream of the others. Both start afresh when the server is back. */
  #one = new Requester({ grace: GRACE_MS, retry: false });
  #rest = new Requester({ retry: false });

  /** That of the frame on screen, or the last that was while that is on its way. None after a failure. */
  viewFrame = new Signal(/** @type {ViewFrame<View> | null} */ (null));
  /** Whether `viewFrame` is of the frame on screen. */
  fresh = new Signal(false);
  /** Those that are kept of the present run, by step. */
  viewFrames = new Signal(/** @type {Map<number, ViewFrame<View>>} */ (new Map()));
  /** Whether the run's other frames are on their way. */
  fetching = this.#rest.busy;
  problems = new Signal(/** @type {Api.Problem[]} */ ([]));

  #experiment;
  #kind;
  #optionsOf;
  /** @type {object | null} */
  #request = null;
  /** The request that a single frame was last asked of. @type {object | null} */
  #asked = null;
  /** Whether a stream has failed, so that frames must come one by one. */
  #singly = false;
  #refused = false;
  /** Whether only the keyframes are wanted. */
  #skipping = false;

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
    const { run, frame, window, player } = experiment;
    const watched = [
      ...signals,
      run,
      frame,
      window,
      player.rest,
      player.playing,
      online,
      this.#one.busy,
      this.#rest.busy,
    ];
    effect(watched, () => this.#update());
  }

  /** @param {object | null} request */
  #restart(request) {
    this.#request = request;
    this.#rest.stop();
    this.#singly = this.#refused = false;
    if (this.problems.value.length) this.problems.set([]);
    if (this.viewFrames.value.size) this.viewFrames.set(new Map());
  }

  #close() {
    this.#one.stop();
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
    this.#skipping =
      Boolean(options.heavy) &&
      run.frames.length > 100 &&
      player.rest.value === null &&
      player.speed.value >= 1;
    const standIns = this.#skipping && player.playing.value ? run.frames.map(keyOf).filter(isKeyframe) : [];
    const kept = this.viewFrames.value;
    const viewFrame = kept.get(key) ?? kept.get(standIns.findLast((own) => own <= key) ?? key);
    this.fresh.set(Boolean(viewFrame));
    if (viewFrame) {
      this.viewFrame.set(viewFrame);
      if (!options.only) this.#fetchRest(run, key, viewFrame);
      return;
    }
    const coming = this.#one.busy.value && this.#asked === this.#request;
    if (!coming && !(this.fetching.value && player.playing.value)) this.#fetchOne(run, key, !options.only);
  }

  /**
   * @param {Run} run
   * @param {number} key
   * @param {boolean} withRest
   */
  #fetchOne(run, key, withRest) {
    const request = this.#request;
    this.#asked = request;
    /** @type {Work} */
    const work = async (signal) => {
      const frame = await ask("fit", { ...request, until: key === END ? undefined : key }, signal);
      const viewFrame = this.#viewFrameOf(frame, run.sample);
      if (!this.fresh.value) this.viewFrame.set(viewFrame);
      if (request !== this.#request) return;
      // Outside a stream, single frames do not pile up.
      if (!this.fetching.value && (!withRest || this.viewFrames.value.size >= roomFor(viewFrame)))
        this.viewFrames.set(new Map());
      this.#keep([[key, viewFrame]]);
      // Playback may have left this frame behind already.
      if (withRest) this.#fetchRest(run, key, viewFrame);
    };
    this.#one.run(work, (problems) => {
      this.#refused = true;
      this.viewFrame.set(null);
      this.problems.set(problems);
    });
  }

  /**
   * All frames if they fit the budget; else as many as do, from this one onwards.
   * @param {Run} run
   * @param {number} key
   * @param {ViewFrame<View>} example
   */
  #fetchRest({ frames, sample, phase }, key, example) {
    if (phase !== "complete" || this.fetching.value || this.#singly) return;
    if (frames.some(({ sketch }) => sketch)) return this.#experiment.trainer.film();
    const [keys, room] = [
      frames.map(keyOf).filter((own, i) => !this.#skipping || isKeyframe(own, i)),
      roomFor(example),
    ];
    const here = Math.max(
      0,
      keys.findLastIndex((own) => own <= key),
    );
    const wanted = [...keys.slice(here), ...keys.slice(0, here)].slice(0, room);
    const soon = room < keys.length ? wanted.slice(0, Math.ceil(room / 2)) : wanted;
    if (soon.every((step) => this.viewFrames.value.has(step))) return;

    /** @type {Work} */
    const work = async (signal) => {
      if (!this.#experiment.player.playing.value) await this.#rest.debounce(signal, SETTLE_MS);
      this.viewFrames.set(new Map([...this.viewFrames.value].filter(([step]) => wanted.includes(step))));
      // Those ahead come first, since playback needs them; the earlier ones follow in another stream.
      const missing = wanted.filter((step) => step !== END && !this.viewFrames.value.has(step));
      const steps = missing.some((step) => step >= key) ? missing.filter((step) => step >= key) : missing;
      for await (const batch of stream("fit", { ...this.#request, steps, ...LIGHT }, signal)) {
        this.#keep(batch.map((frame) => [keyOf(frame), this.#viewFrameOf(frame, sample)]));
        this.#update();
      }
      // A step that did not come would otherwise be asked for without end.
      this.#singly = steps.some((step) => !this.viewFrames.value.has(step));
    };
    this.#rest.run(work, (problems) => {
      this.#singly = true;
      this.problems.set(problems);
    });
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
}

/**
 * How many frames like this one fit the budget.
 * @param {ViewFrame<unknown>} viewFrame
 */
const roomFor = ({ view, grid }) => Math.max(2, Math.floor(MOST_BYTES_KEPT / bytesOf([view, grid])));
