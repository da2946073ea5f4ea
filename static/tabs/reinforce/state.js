/** The state of the Reinforce tab, and its requests. It touches no element. */

import { ask, stream } from "../../api/client.js";
import { online, problemsOf } from "../../api/connection.js";
import { BadLink } from "../../lib/link.js";
import { isIndexOrNull } from "../../lib/numbers.js";
import { isObject, same } from "../../lib/objects.js";
import { keepThroughReload } from "../../lib/session-storage.js";
import { Signal } from "../../lib/signal.js";
import { Latest, sleep } from "../../lib/timing.js";
import { completed, fieldOf, kindsOf } from "../../ui/settings/schema.js";
import { Player } from "../../ui/timeline/player.js";

/**
 * @typedef {object} Run
 * @property {Api.Settings} spec
 * @property {Api.Episode[]} frames
 * @property {Api.Episode} final
 * @property {number[]} rival the returns of the other method, with the same settings
 * @property {"preview" | "complete"} phase
 */

const FRAMES = 120;
/** Frames are asked for once the controls have rested this long. */
const SETTLE_MS = 200;

/** @param {string} method */
export const otherMethod = (method) => (method === "sarsa" ? "q_learning" : "sarsa");

export class ReinforceState {
  run = new Signal(/** @type {Run | null} */ (null));
  busy = new Signal(false);
  problems = new Signal(/** @type {Api.Problem[]} */ ([]));
  /** @type {Player<Api.Episode>} */
  player = new Player(this.run, this.busy);
  frame = this.player.frame;
  /** The cell whose action values are shown; null is the start. */
  picked = new Signal(/** @type {number | null} */ (null));

  #latest = new Latest();
  #asking = false;
  #remember;
  /** What the user made of each kind of world, so that a look at another loses nothing. @type {Api.Settings} */
  #edited = keepThroughReload("worlds", () => this.#edited) ?? {};

  /** @param {import("../../workspace/router.js").Host} host */
  constructor({ catalog, visible, remember }) {
    this.#remember = remember;
    const schema = catalog.labs.reinforce;
    const { world, frames, ...agent } = schema.properties ?? {};
    this.visible = visible;
    this.worlds = kindsOf(schema, "world");
    this.fields = Object.entries(agent).map(([name, member]) => fieldOf(name, member));
    this.spec = new Signal(this.completed({}));

    const catchUp = () => visible.value && !this.settled && this.#train();
    online.watch(() => online.value && catchUp());
    visible.watch(() => {
      if (!visible.value) return this.stop();
      const opening = !this.run.value && this.player.autoplays;
      catchUp();
      if (opening) this.player.play();
    });
  }

  /** Whether every frame of the present settings is in. */
  get settled() {
    return this.run.value?.phase === "complete" && this.run.value.spec === this.spec.value;
  }

  /** @param {string} method */
  methodName(method) {
    return this.fields.find(({ name }) => name === "method")?.control.labels?.[method] ?? method;
  }

  /** @param {unknown} kind */
  world(kind = this.spec.value.world.kind) {
    const entry = this.worlds.find((candidate) => candidate.kind === kind);
    if (!entry) throw new BadLink("its world is of a kind that this version does not have");
    return entry;
  }

  /**
   * @param {Api.Settings} given
   * @returns {Api.Settings}
   */
  completed(given) {
    const { kind, schema } = this.world(given.world?.kind ?? this.worlds[0].kind);
    const world = completed(fieldOf("world", schema), { ...given.world, kind });
    if (!world.cells.every((/** @type {unknown} */ row) => typeof row === "string" && row))
      throw new BadLink("its world is damaged");
    const agent = this.fields.map((field) => [field.name, completed(field, given[field.name])]);
    return { world, ...Object.fromEntries(agent) };
  }

  /** @param {string} kind */
  #preset(kind) {
    return this.completed({ world: { kind } }).world;
  }

  /** Whether the world on screen differs from its preset. */
  get isEdited() {
    const { world } = this.spec.value;
    return !same(world, this.#preset(world.kind));
  }

  /** @param {string} kind */
  chooseWorld(kind) {
    const { world } = this.spec.value;
    if (this.isEdited) this.#edited[world.kind] = world;
    this.change({
      ...this.spec.value,
      world: this.completed({ world: this.#edited[kind] ?? { kind } }).world,
    });
  }

  resetWorld() {
    this.#remember();
    this.change({ ...this.spec.value, world: this.#preset(this.spec.value.world.kind) });
  }

  /** @param {Api.Settings} spec */
  change(spec) {
    if (same(spec, this.spec.value)) return;
    if (!same(spec.world, this.spec.value.world)) this.#edited[spec.world.kind] = spec.world;
    if (spec.world.kind !== this.spec.value.world.kind) this.picked.set(null);
    this.spec.set(spec);
    this.player.seek(null);
    // While a slider is dragged, the request under way may finish: aborting every one would paint nothing.
    if (!this.#asking) this.#train();
  }

  stop() {
    this.#latest.abort();
    this.#asking = false;
    this.busy.set(false);
    this.player.pause();
  }

  save() {
    return { ...this.spec.value, picked: this.picked.value, step: this.player.rest.value };
  }

  /** @param {Api.Settings} saved */
  restore(saved) {
    const { picked = null, step = null, world = {} } = saved;
    if (![picked, step].every(isIndexOrNull) || !isObject(world)) throw new BadLink("it is damaged");
    const spec = this.completed(saved);
    this.stop();
    this.spec.set(spec);
    this.picked.set(picked);
    this.player.restore(step);
    if (this.visible.value) this.#train();
  }

  /** The last episode at once, then the frames that led to it. */
  async #train() {
    const [spec, signal] = [this.spec.value, this.#latest.start()];
    this.busy.set(true);
    this.#asking = true;
    try {
      /** @type {Api.Episode[]} */
      const [final, { returns: rival }] = await Promise.all([
        ask("reinforce", spec, signal),
        ask("reinforce", { ...spec, method: otherMethod(spec.method) }, signal),
      ]);
      this.problems.set([]);
      const watching = this.player.cursor.value !== null;
      if (!watching) this.run.set({ spec, frames: [], final, rival, phase: "preview" });
      this.#asking = false;
      if (spec !== this.spec.value) return void this.#train();
      if (!watching) await sleep(SETTLE_MS);
      const frames = [];
      for await (const batch of stream("reinforce", { ...spec, frames: FRAMES }, signal))
        frames.push(...batch);
      this.run.set({ spec, frames, final, rival, phase: "complete" });
    } catch (error) {
      if (signal.aborted) return;
      this.#asking = false;
      if (spec !== this.spec.value) return void this.#train();
      this.problems.set(problemsOf(error));
    }
    this.busy.set(false);
  }
}
