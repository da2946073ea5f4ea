/** The state of the Convolution tab, and its requests. It touches no element. */
import { ask, stream } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { BadLink } from "../../lib/link.js";
import { isIndexOrNull, isPair } from "../../lib/numbers.js";
import { same } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { completed, labField } from "../../ui/settings/schema.js";
import { Player } from "../../ui/timeline/player.js";

/** @typedef {import("../../ui/timeline/player.js").Recording<Api.Convolution> & {spec: Api.Settings}} Run */

/** Of an image, in pixels. */
export const SIDE = 20;

export class ConvolutionState {
  #trainer = new Requester();
  run = new Signal(/** @type {Run | null} */ (null));
  training = this.#trainer.busy;
  problems = this.#trainer.problems;
  player = new Player(this.run, this.training);
  /** The picture's way through the networks of the frame on screen. */
  seen = new Signal(/** @type {Api.FeatureMaps | null} */ (null));
  /** Fetches `seen`. */
  looker = new Requester({ grace: Infinity });

  /** @param {import("../../workspace/router.js").Host} host */
  constructor({ catalog, visible }) {
    const [shapes, filters, training, seed] = ["shapes", "filters", "training", "seed"].map((name) =>
      labField(catalog.labs.convolution, name),
    );
    this.settings = { shapes, filters, training, seed };
    this.pictureField = labField(catalog.labs["feature-maps"], "picture");
    this.spec = new Signal(this.#completed({}));
    this.picture = new Signal(/** @type {Api.Settings} */ (completed(this.pictureField)));

    effect([this.picture, this.player.frame, visible], () => {
      const [picture, run, frame] = [this.picture.value, this.run.value, this.player.frame.value];
      this.looker.follow(
        visible.value && run && frame
          ? { picture, filters: run.spec.filters, checkpoint: frame.checkpoint }
          : null,
        async (request) => this.seen.set(await ask("feature-maps", { ...request, encoding: "packed" })),
      );
    });
    effect([this.spec, visible], () => {
      if (!visible.value) this.player.pause();
      if (visible.value && !this.settled) this.train();
      else this.stop();
    });
  }

  /** Whether every frame of the present settings is in. */
  get settled() {
    return Boolean(this.run.value?.final) && same(this.run.value?.spec, this.spec.value);
  }

  /**
   * Takes new settings, and shows each frame of their training as it comes.
   * @param {Api.Settings} spec
   */
  change(spec) {
    this.spec.set(spec);
    this.player.seek(null);
  }

  /** @param {Api.Settings} changes */
  show(changes) {
    this.picture.set({ ...this.picture.value, ...changes });
  }

  train() {
    const spec = this.spec.value;
    this.#trainer.run(async (signal) => {
      /** @type {Api.Convolution[]} */
      let frames = [];
      for await (const batch of stream("convolution", { ...spec, encoding: "packed" }, signal)) {
        frames = [...frames, ...batch];
        const final = frames.find(({ status }) => status !== "running") ?? null;
        this.#trainer.clearProblems();
        this.run.set({ spec, frames, final });
      }
    });
  }

  stop() {
    this.#trainer.stop();
    if (this.settled) this.#trainer.clearProblems();
  }

  save() {
    const { spec, picture, player } = this;
    return { ...spec.value, picture: picture.value, step: player.rest.value };
  }

  /** @param {Api.Settings} saved */
  restore(saved) {
    const [spec, picture, step] = [
      this.#completed(saved),
      completed(this.pictureField, saved.picture),
      saved.step ?? null,
    ];
    if (!isIndexOrNull(step) || !(picture.drawing ?? []).flat().every(isPair))
      throw new BadLink("it is damaged");
    if (!same(spec, this.spec.value)) this.spec.set(spec);
    this.picture.set(picture);
    this.player.pause();
    this.player.cursor.set(step);
  }

  /**
   * @param {Api.Settings} given
   * @returns {Api.Settings}
   */
  #completed(given) {
    return Object.fromEntries(
      Object.entries(this.settings).map(([name, field]) => [name, completed(field, given[name])]),
    );
  }
}
