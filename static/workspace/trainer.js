/**
 * Turns settings into a run, asking for no more than is looked at: the final fit at once; when the controls rest,
 * sketches of the steps before it, which have scores for the curves but no picture; and their pictures on demand.
 */
import { ask, Refused, stream } from "../api/client.js";
import { Requester } from "../api/requester.js";
import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { gridOver, untilOf } from "../plot/grid.js";
import { Sample } from "../plot/sample.js";
import { quickFit } from "./quick-fit.js";

/** @import { Work } from "../api/requester.js" */
/** @import { Axes } from "../plot/axes.js" */
/** @import { Window } from "../plot/surface.js" */

/**
 * @typedef {{data: Api.Settings, model: Api.Settings, seed: number}} Spec
 *
 * @typedef {object} Run
 * @property {Spec} spec as it was sent
 * @property {Sample} sample
 * @property {Api.Grid | null} truth over the part of the plane that is shown
 * @property {Api.Fit[]} frames those that are in so far, with pictures or as sketches
 * @property {Api.Fit | null} final known before the frames, unless training is slow
 * @property {number | null} lastStep if it is known
 * @property {"preview" | "streaming" | "complete" | "stopped"} phase
 */

const FRAMES = 150;
const SKETCHES = { grid: null, frames: 50, running_roc: false, running_views: false };
const MOST_FRAMES_KEPT = 600;
/** While a slider is dragged, a fit this young may finish: aborting every one would paint nothing. */
const GRACE_MS = 150;

export class Trainer {
  #requester = new Requester({ grace: GRACE_MS });
  /** The newest run that worked. */
  run = new Signal(/** @type {Run | null} */ (null));
  /**
   * While the final fit is awaited, a run of one early frame. Only the main plot shows it, so that no number of a
   * partly trained model can be taken for the result.
   */
  early = new Signal(/** @type {Run | null} */ (null));
  /** Points that have come ahead of their fit. They are not shown yet, but the plot can get ready for them. */
  coming = new Signal(/** @type {Sample | null} */ (null));
  problems = this.#requester.problems;
  busy = this.#requester.busy;
  /** Whether the pictures of the run's frames are wanted. */
  filming = new Signal(false);
  /** Whether the last job was cut short, or is still under way. */
  unfinished = true;
  /** Whether a run is its final fit alone, because no timeline or curve is shown. */
  finalOnly = false;

  /** The decision threshold, or null for the usual one. A model that can have none is fitted without. */
  threshold = /** @type {number | null} */ (null);
  /** Whether some of the run's frames are still those of an earlier threshold. */
  deciding = false;

  /** Whether ROC curves are shown, and whether some of the run's pictures came without theirs. */
  #roc = { shown: false, lacking: false };
  /** Whether the server refused a threshold for these settings. */
  #noThreshold = false;
  /** Whether the settings have moved on since `run` was made. */
  #outdated = true;
  /** What fetches the pictures that `run` lacks. @type {Work | null} */
  #filmJob = null;
  /** What `include` last asked for. @type {{run?: Run, step?: number}} */
  #included = {};

  constructor() {
    this.busy.watch(() => {
      const run = this.run.value;
      if (!this.busy.value && run && run.phase !== "complete") this.run.set({ ...run, phase: "stopped" });
      if (!this.busy.value) this.early.set(null);
    });
  }

  /** Whether `run` is of the newest settings. */
  get current() {
    return !this.#outdated;
  }

  /**
   * Trains from the start.
   * @param {Spec} spec
   * @param {Axes} axes
   * @param {Window | null} window
   * @param {boolean} preview whether it is the final fit that is to be shown, and not the frames
   */
  train(spec, axes, window, preview) {
    this.#outdated = true;
    this.deciding = false;
    this.filming.set(!preview);
    this.#queue(async (signal) => {
      this.#noThreshold = this.#roc.lacking = false;
      // The best pair takes time to find, so it is named if it is known.
      const known = this.#sampleOf(spec.data, axes);
      const request = {
        ...spec,
        grid: gridOver(window, known && same(known.asked, axes) ? known.axes : axes),
      };
      const drawing = this.#draw(spec, axes, window, signal);
      let awaited = true;
      drawing.then(
        ({ sample }) => awaited && !signal.aborted && this.coming.set(sample),
        () => {}, // It is awaited below.
      );
      /** @param {Api.Fit} frame */
      const showEarly = async (frame) => {
        const drawn = await drawing.catch(() => null);
        if (!drawn || !awaited || signal.aborted) return;
        const frames = [frame];
        this.early.set(
          withClasses({ spec, ...drawn, frames, final: null, lastStep: null, phase: "preview" }),
        );
        // A drag then goes from one early frame to the next, and not to and fro between them and final fits.
        this.#requester.endGrace();
      };
      const fitting = this.#quickFit(request, signal, preview ? showEarly : undefined).then((fit) => {
        awaited = !fit;
        return fit;
      });
      const [drawn, final] = await Promise.all([drawing, fitting]);
      /** @type {Run} */
      const run = { spec, ...drawn, frames: [], final, lastStep: final?.step ?? null, phase: "preview" };
      if (final && (final.step === 0 || this.finalOnly))
        return this.#publish({ ...run, frames: [final], phase: "complete" });
      const first = !this.run.value;
      if (!final) this.filming.set(true);
      else if (preview) this.#publish(run);
      if (this.filming.value) return this.#stream(run, request, signal);
      this.#filmLater(request);
      // The first run's chart has no earlier curves to show meanwhile.
      await this.#requester.debounce(signal, first ? 0 : undefined);
      await this.#stream(run, { ...spec, ...SKETCHES }, signal);
    });
  }

  /** Fetches the pictures of the run's frames, unless they are in or on their way. */
  film() {
    this.filming.set(true);
    if (this.#filmJob) this.#queue(this.#filmJob);
  }

  /**
   * ROC curves can outweigh the pictures, so the steps come with them only while they are shown. A complete run that
   * lacks them is fetched again, unless other work is under way.
   * @param {boolean} shown
   * @param {Window | null} window
   */
  showRoc(shown, window) {
    const run = this.run.value;
    this.#roc.shown = shown;
    if (!shown || !this.#roc.lacking || run?.phase !== "complete" || this.unfinished || this.#outdated)
      return;
    this.#roc.lacking = false;
    this.#queue((signal) =>
      this.#stream(run, { ...run.spec, grid: gridOver(window, run.sample.axes) }, signal),
    );
  }

  /**
   * Adds the frame of a step that lies between two of a complete run's. While other work is under way it does nothing.
   * @param {number} step
   * @param {Window | null} window
   */
  include(step, window) {
    const run = this.run.value;
    if (run?.phase !== "complete" || this.unfinished || this.#outdated) return;
    const after = run.frames.findIndex((frame) => frame.step >= step);
    if (after < 1 || run.frames[after].step === step || run.frames[after].sketch) return;
    if (this.#included.run === run && this.#included.step === step) return;
    this.#included = { run, step };
    this.#queue(async (signal) => {
      this.#requester.endGrace();
      const fit = await this.#fit(
        { ...run.spec, grid: gridOver(window, run.sample.axes), until: step },
        signal,
      );
      if (fit.step === step)
        this.#publish({ ...run, frames: run.frames.toSpliced(after, 0, { ...fit, status: "running" }) });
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
      await this.#requester.debounce(signal);
      const checkpoint =
        last.checkpoint ?? (await ask("fit", { ...spec, grid: null, until: last.step }, signal)).checkpoint;
      await this.#stream(next, { ...spec, grid: gridOver(window, run.sample.axes), checkpoint }, signal);
    });
  }

  /**
   * Draws a complete run again over another part of the plane, the frame on screen first.
   * @param {Run} run
   * @param {Window | null} window
   * @param {Api.Fit} shown
   */
  redraw(run, window, shown) {
    this.filming.set(shown.status === "running");
    this.#queue(async (signal) => {
      const { spec, sample } = run;
      const request = { ...spec, grid: gridOver(window, sample.axes) };
      const [drawn, fit] = await Promise.all([
        this.#draw(spec, sample.asked, window, signal),
        this.#quickFit({ ...request, until: untilOf(shown) }, signal),
      ]);
      if (!fit) this.filming.set(true);
      /** @param {Api.Fit} frame */
      const redrawn = (frame) =>
        fit && frame.step === shown.step
          ? { ...frame, grid: fit.grid, views: fit.views, rounded: false }
          : frame;
      const next = {
        ...run,
        ...drawn,
        frames: run.frames.map(this.filming.value ? redrawn : sketchOf),
        final: run.final && redrawn(run.final),
      };
      this.#publish(next);
      if (!this.filming.value) return this.#filmLater(request);
      await this.#requester.debounce(signal);
      await this.#stream(next, request, signal, fit && shown.status === "running" ? redrawn(shown) : null);
    });
  }

  /**
   * Takes a complete run to the present threshold. The step on screen stays there, however long training takes.
   * @param {Run} run
   * @param {Window | null} window
   * @param {Api.Fit} shown
   * @param {boolean} previewed whether the screen already shows the result, so that this can wait for a rest
   */
  decide(run, window, shown, previewed) {
    const midway = shown.status === "running";
    this.deciding = true;
    this.filming.set(midway);
    const request = { ...run.spec, grid: gridOver(window, run.sample.axes) };
    this.#queue(async (signal) => {
      if (previewed) await this.#requester.debounce(signal);
      const [final, partway] = await Promise.all([
        this.#fit(request, signal),
        midway ? this.#fit({ ...request, until: shown.step }, signal) : null,
      ]);
      /** @type {Api.Fit | null} */
      const kept = partway && { ...partway, status: "running" };
      const frames = run.frames.map((frame) => (kept?.step === frame.step ? kept : sketchOf(frame)));
      const next = { ...run, final, frames: isSingle(run) ? [final] : frames };
      this.#publish(next);
      if (!isSingle(run)) {
        if (!this.filming.value) this.#filmLater(request);
        await this.#requester.debounce(signal);
        await this.#stream(next, this.filming.value ? request : { ...run.spec, ...SKETCHES }, signal, kept);
      }
      if (!this.#requester.superseded) this.deciding = false;
    });
  }

  /** Ends the work under way, and keeps what has arrived. */
  stop() {
    this.#requester.stop();
  }

  /** For data with no points: there is nothing to train, and nothing to show. */
  clear() {
    this.stop();
    this.unfinished = false;
    this.#outdated = true;
    this.#filmJob = null;
    this.#requester.clearProblems();
    this.run.set(null);
  }

  /** @param {Work} work */
  #queue(work) {
    this.#filmJob = null;
    this.unfinished = true;
    this.#requester.run(async (signal) => {
      await work(signal);
      if (!signal.aborted && !this.#requester.superseded) this.unfinished = false;
    });
  }

  /** @param {object} request */
  #filmLater(request) {
    if (this.#requester.superseded) return;
    this.#filmJob = (signal) => this.#stream(/** @type {Run} */ (this.run.value), request, signal);
  }

  /**
   * Sends a request with the threshold. Only the server knows which models give probabilities, so if it refuses
   * the threshold, the request is sent again without.
   * @template T
   * @param {object} request
   * @param {(request: object) => Promise<T>} send
   */
  async #withThreshold(request, send) {
    const { threshold } = this;
    if (threshold === null || this.#noThreshold) return send(request);
    try {
      return await send({ ...request, threshold });
    } catch (error) {
      if (!(error instanceof Refused && error.problems.some(({ loc }) => loc[1] === "threshold")))
        throw error;
      this.#noThreshold = true;
      return send(request);
    }
  }

  /**
   * @param {object} request
   * @param {AbortSignal} signal
   * @returns {Promise<Api.Fit>}
   */
  #fit(request, signal) {
    return this.#withThreshold(request, (sent) => ask("fit", sent, signal));
  }

  /**
   * @param {object} request
   * @param {AbortSignal} signal
   * @param {(frame: Api.Fit) => void} [onEarly]
   */
  #quickFit(request, signal, onEarly) {
    return this.#withThreshold(request, (sent) => quickFit(sent, signal, onEarly));
  }

  /** @param {Run} run */
  #publish(run) {
    if (!this.#requester.superseded) this.#outdated = false;
    this.#requester.clearProblems();
    this.run.set(withClasses(run));
    this.early.set(null);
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
    const kept = this.#sampleOf(data, axes);
    // Only generated data has a truth to draw again.
    const [whole, part] = await Promise.all([
      kept ? kept.data : over(null),
      window && data.kind !== "points" && !axes.tabular ? over(window) : null,
    ]);
    const sample = kept && same(kept.asked, axes) ? kept : new Sample(whole, axes);
    return { sample, truth: (part ?? whole).truth };
  }

  /**
   * The last run's sample, if it has the same points in the same places.
   * @param {Api.Settings} data
   * @param {Axes} axes
   */
  #sampleOf(data, axes) {
    const last = this.run.value;
    return last && same(last.sample.asked.choice, axes.choice) && same(last.spec.data, data)
      ? last.sample
      : null;
  }

  /**
   * Streams frames into a run, in place of those that it has of the same steps.
   * @param {Run} run
   * @param {Api.Settings} request with no grid, it gives sketches
   * @param {AbortSignal} signal
   * @param {Api.Fit | null} kept a frame that stays even if the stream skips its step
   */
  #stream(run, request, signal, kept = null) {
    return this.#withThreshold(request, (sent) => this.#receive(run, sent, signal, kept));
  }

  /**
   * @param {Run} run
   * @param {Api.Settings} request
   * @param {AbortSignal} signal
   * @param {Api.Fit | null} kept
   */
  async #receive(run, request, signal, kept) {
    /** @type {Api.Fit[]} */
    let fresh = [];
    const running_roc = this.#roc.shown;
    if (request.grid && !running_roc) this.#roc.lacking = true;
    for await (const batch of stream("fit", { frames: FRAMES, running_roc, ...request }, signal)) {
      if (this.#requester.superseded) return;
      this.#requester.endGrace();
      fresh = [...fresh, ...batch.map(request.grid ? pictureOf : sketchOf)];
      const [first, last] = [fresh[0], fresh[fresh.length - 1]];
      const ended = last.status !== "running";
      const frames = [
        ...run.frames.filter(({ step }) => step < first.step),
        ...fresh,
        ...run.frames.filter(({ step }) => step > last.step && !ended),
      ];
      const after = kept ? frames.findIndex(({ step }) => step >= kept.step) : -1;
      if (kept && frames[after]?.step > kept.step) frames.splice(after, 0, kept);
      this.#publish({
        ...run,
        frames,
        phase: ended || run.phase === "complete" ? "complete" : "streaming",
        ...(ended && request.grid && { final: last, lastStep: last.step }),
      });
    }
  }
}

/**
 * Whether a run is known to have one step only, and so nothing to play.
 * @param {Run | null} run
 */
export const isSingle = (run) => run?.phase === "complete" && run.frames.length === 1;

/**
 * Given only positives, positive-unlabelled learning adds a negative class that the data does not have.
 * @param {Run} run
 * @returns {Run}
 */
function withClasses(run) {
  const { data, asked } = run.sample;
  const { classes } = run.final ?? run.frames[0];
  return same(classes, data.classes) ? run : { ...run, sample: new Sample({ ...data, classes }, asked) };
}

/** @type {(frame: Api.Fit) => Api.Fit} */
const pictureOf = (frame) => ({ ...frame, rounded: frame.status === "running" });

/** @param {Api.Fit} frame */
const sketchOf = (frame) => ({ ...frame, grid: null, sketch: true });

/**
 * Every other frame, once there are too many, so that memory stays bounded however long training goes on.
 * @param {Api.Fit[]} frames
 */
const thinned = (frames) =>
  frames.length > MOST_FRAMES_KEPT ? frames.filter((_, i) => i % 2 === 0 || i === frames.length - 1) : frames;
