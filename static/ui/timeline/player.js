/** Which of a run's frames is on screen, and moving through them. */
import { clamp } from "../../lib/numbers.js";
import { Signal } from "../../lib/signal.js";
import { reducedMotion } from "../theme.js";

/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {string} status "running", for every one but the last
 * @property {boolean} [sketch] whether it has no picture yet, and so cannot be shown
 */

/**
 * @template {Frame} F
 * @typedef {object} Recording
 * @property {F[]} frames
 * @property {F | null} final
 */

/** Most learning happens in the first steps, so playback starts at this many frames a second and speeds up. */
const FIRST_RATE = 3;
const RATE_GAINED_PER_FRAME = 0.9;
const TOP_RATE = 60;
/** A run of a few steps, such as a tree's levels, still takes about this long. */
const SHORTEST_SECONDS = 4;

/** @template {Frame} F */
export class Player {
  /** The step to show; null is the end, however far off that comes to be. */
  cursor = new Signal(/** @type {number | null} */ (null));
  frame = new Signal(/** @type {F | null} */ (null));
  playing = new Signal(false);
  speed = new Signal(1);
  /** The step that a link keeps: where it is paused, or null. */
  rest = new Signal(/** @type {number | null} */ (null));
  /** Counts the times that the user has played, stepped or scrubbed. */
  uses = new Signal(0);

  #run;
  #busy;
  #animation = 0;
  /** Those that can be shown. @type {F[]} */
  #frames = [];
  /** Steps that were asked for before their frames were in. */
  #awaited = 0;
  #restored = false;

  /**
   * @param {{value: Recording<F> | null, watch(watcher: () => void): void}} run
   * @param {{value: boolean}} busy whether more frames may come
   */
  constructor(run, busy = new Signal(false)) {
    this.#run = run;
    this.#busy = busy;
    run.watch(() => {
      this.#frames = run.value?.frames.filter(({ sketch }) => !sketch) ?? [];
      if (this.#awaited && this.#whole) this.step(this.#awaited);
      this.#update();
    });
    this.cursor.watch(() => this.#update());
    for (const signal of [this.cursor, this.playing])
      signal.watch(() => this.rest.set(this.playing.value ? null : this.cursor.value));
  }

  /** Whether the first run may play by itself: not if a link says where to stand, or the system asks for no motion. */
  get autoplays() {
    return !this.#restored && !reducedMotion.matches;
  }

  /** @param {number | null} step where a link stands */
  restore(step) {
    this.#restored = true;
    this.pause();
    this.cursor.set(step);
  }

  /** Plays on, or from the start if at the end. */
  play() {
    this.#use();
    this.cursor.set(this.cursor.value ?? 0);
    this.playing.set(true);
    let owed = 0;
    /** @type {number | undefined} */
    let before;
    /** @param {number} now */
    const tick = (now) => {
      this.#animation = requestAnimationFrame(tick);
      const { length } = this.#frames;
      if (this.#index() >= length - 1) return this.#busy.value || this.seek(null);
      const top = this.#whole && length <= 100 ? Math.max(2, length / SHORTEST_SECONDS) : TOP_RATE;
      const rate = Math.min(top, FIRST_RATE + RATE_GAINED_PER_FRAME * this.#index());
      owed += (Math.min(now - (before ?? now), 100) / 1000) * rate * this.speed.value;
      before = now;
      const count = Math.round(owed);
      owed -= count;
      if (count > 0) this.#advance(count);
      if (this.cursor.value === null) this.pause();
    };
    this.#animation = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.#animation);
    this.playing.set(false);
    this.#awaited = 0;
  }

  /** @param {number | null} step between two frames it gives the earlier, so that a link keeps what is on screen */
  seek(step) {
    if (step === null) this.pause();
    else this.#use();
    if (step === null || step >= (this.#run.value?.final?.step ?? Infinity)) return this.cursor.set(null);
    const after = this.#frames.findIndex((frame) => frame.step > step);
    this.cursor.set(after > 0 ? this.#frames[after - 1].step : step);
  }

  /** @param {number} count frames forward, or back if negative */
  step(count) {
    const beyond = this.#awaited !== 0 || this.#index() + Math.max(count, 1) >= this.#frames.length;
    const early = beyond && !this.#whole && this.#run.value?.final;
    const awaited = early ? this.#awaited + count : 0;
    this.#use();
    this.#awaited = awaited;
    if (!early) this.#advance(count);
  }

  #use() {
    this.pause();
    this.uses.set(this.uses.value + 1);
  }

  /** Whether every frame is in. */
  get #whole() {
    return (this.#frames.at(-1)?.status ?? "running") !== "running";
  }

  /** @param {number} count */
  #advance(count) {
    const frames = this.#frames;
    // A last frame can repeat the step before it, as when training diverges; going back must pass both.
    const here = this.#index();
    const from = count < 0 ? frames.findIndex((frame) => frame.step === frames[here].step) : here;
    const next = frames[clamp(from + count, 0, frames.length - 1)];
    if (next) this.cursor.set(next.status === "running" ? next.step : null);
  }

  #index() {
    const cursor = this.cursor.value ?? Infinity;
    return Math.max(
      0,
      this.#frames.findLastIndex((frame) => frame.step <= cursor),
    );
  }

  #update() {
    const run = this.#run.value;
    const final = this.cursor.value === null ? run?.final : null;
    this.frame.set(final ?? this.#frames[this.#index()] ?? run?.final ?? null);
  }
}
