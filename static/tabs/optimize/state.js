/** The state of the Optimize tab, and its requests. It touches no element. */
import { ask } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { BadLink } from "../../lib/link.js";
import { isIndexOrNull, isPair, isWindow } from "../../lib/numbers.js";
import { isObject, same } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { USUAL_TURN } from "../../plot/space.js";
import { notify } from "../../ui/notices.js";
import { applicable, completed, fieldOf, kindsOf, labField, settingsOf } from "../../ui/settings/schema.js";
import { Player } from "../../ui/timeline/player.js";
import { currentData } from "../../workspace/current-data.js";

/** @import { Window } from "../../plot/surface.js" */

/**
 * @typedef {object} Spec
 * @property {Api.Settings} surface
 * @property {Api.Settings} data
 * @property {number[] | null} start null is the surface's own
 * @property {number} steps
 * @property {Api.Settings[]} optimizers
 * @property {number} seed
 *
 * @typedef {import("../../ui/timeline/player.js").Frame} Frame
 * @typedef {Api.Race & {grid: Api.LossMap} & import("../../ui/timeline/player.js").Recording<Frame> & {racers: Api.Settings[]}} Run
 * @typedef {{map: object, race: Omit<Spec, "surface" | "data">}} Request
 */

export const MOST_RACERS = 6;
const MAP_SIZE = 144;
const NOT_CARRIED =
  "This race was on someone's own points, which its link does not hold. It is shown on Line instead.";
const VIEWS = ["map", "3d"];
const PANELS = ["step", "fit", "cost"];

export class OptimizeState {
  run = new Signal(/** @type {Run | null} */ (null));
  player = new Player(this.run);
  window = new Signal(/** @type {Window | null} */ (null));
  view = new Signal(VIEWS[0]);
  turn = new Signal(USUAL_TURN);
  panel = new Signal(PANELS[0]);
  /** The index of the optimizer whose settings and step are shown. */
  selected = new Signal(0);

  /** What the map on screen is of. @type {object | null} */
  #mapped = null;
  /** What the other tabs' data was when it was last looked at. @type {Api.Settings | null} */
  #seen = null;

  /** @param {import("../../workspace/router.js").Host} host */
  constructor({ catalog, visible }) {
    const lab = catalog.labs.descend;
    this.visible = visible;
    this.entries = {
      surface: kindsOf(lab, "surface"),
      data: catalog.datasets.filter(
        (entry) => !("real" in entry && entry.real) && entry.tasks.some((task) => task !== "unsupervised"),
      ),
    };
    this.fields = {
      steps: labField(lab, "steps"),
      seed: labField(lab, "seed"),
      racer: fieldOf("optimizers", lab.$defs?.Racer ?? {}),
    };
    this.spec = new Signal(this.#completed({}));
    /** Changes whenever `spec` does, but for its start: a drag need not touch the controls. */
    this.settings = new Signal(this.spec.value);
    this.spec.watch(() => {
      const [now, before] = /** @type {Api.Settings[]} */ ([this.spec.value, this.settings.value]);
      if (Object.keys(now).some((key) => key !== "start" && now[key] !== before[key]))
        this.settings.set(this.spec.value);
    });

    const requester = new Requester({ grace: Infinity });
    this.busy = requester.busy;
    this.problems = requester.problems;
    visible.watch(() => (visible.value ? this.#takeCurrentData() : this.player.pause()));
    effect([this.spec, this.window, visible], () =>
      requester.follow(visible.value ? this.#request() : null, (request) => this.#fetch(request)),
    );
  }

  /**
   * @param {"surface" | "data"} part
   * @param {unknown} kind
   */
  entry(part, kind = this.spec.value[part].kind) {
    const entry = this.entries[part].find((candidate) => candidate.kind === kind);
    if (!entry) throw new BadLink(`its ${part} is of a kind that this version does not have`);
    return entry;
  }

  /** @returns {Api.Task} */
  get task() {
    const { data } = this.spec.value;
    return data.task ?? this.entries.data.find(({ kind }) => kind === data.kind)?.tasks[0];
  }

  /**
   * For each optimizer, a rate that suits a surface.
   * @param {string} kind
   * @returns {Record<string, number>}
   */
  rates(kind = this.spec.value.surface.kind) {
    return Object.fromEntries(/** @type {Api.Settings} */ (this.entry("surface", kind).schema)["x-rates"]);
  }

  /**
   * Takes new settings, and shows their whole paths. Another landscape is first seen from its own start.
   * @param {Spec} spec
   */
  change(spec) {
    const before = this.spec.value;
    const otherLoss = spec.data.kind !== before.data.kind || spec.surface.loss !== before.surface.loss;
    const moved = spec.surface.kind !== before.surface.kind || (spec.surface.kind === "data" && otherLoss);
    if (moved) this.window.set(null);
    this.spec.set(moved ? { ...spec, start: null } : spec);
    this.selected.set(Math.min(this.selected.value, spec.optimizers.length - 1));
    this.player.seek(null);
  }

  /** @param {string} kind */
  chooseSurface(kind) {
    const [{ optimizers }, rates] = [this.spec.value, this.rates(kind)];
    this.change({
      ...this.spec.value,
      surface: this.#whole("surface", { kind }),
      optimizers: optimizers.map((racer) => ({ ...racer, learning_rate: rates[racer.optimizer] })),
    });
    if (this.panel.value !== "cost") this.panel.set(kind === "data" ? "fit" : "step");
  }

  /** @param {Api.Settings} data */
  chooseData(data) {
    this.change({ ...this.spec.value, data: this.#whole("data", data) });
  }

  /**
   * The timeline stays where it is.
   * @param {number[]} start
   */
  moveStart(start) {
    this.spec.set({ ...this.spec.value, start });
  }

  save() {
    const { spec, window, player, view, turn, panel, selected } = this;
    const { data, ...rest } = spec.value;
    return {
      ...rest,
      // The user's own rows stay out of the link.
      ...(rest.surface.kind === "data" && { data: data.kind === "points" ? { kind: "points" } : data }),
      window: window.value,
      step: player.rest.value,
      options: { view: view.value, turn: turn.value, panel: panel.value, selected: selected.value },
    };
  }

  /** @param {Api.Settings} saved */
  restore(saved) {
    const own = saved.data?.kind === "points" && !saved.data.x;
    const atHand = [this.spec.value.data, currentData.value].find((data) => data?.kind === "points");
    const spec = this.#completed(own ? { ...saved, data: atHand } : saved);
    const { window = null, step = null, options = {} } = saved;
    if (!(window === null || isWindow(window)) || !isIndexOrNull(step) || !isObject(options))
      throw new BadLink("it is damaged");
    if (own && !atHand) notify("link", NOT_CARRIED);
    this.#seen = saved.data || spec.surface.kind === "data" ? currentData.value : null;
    this.spec.set(spec);
    this.window.set(window);
    this.view.set(VIEWS.includes(options.view) ? options.view : VIEWS[0]);
    this.turn.set(isPair(options.turn) ? options.turn : USUAL_TURN);
    this.panel.set(
      PANELS.includes(options.panel) ? options.panel : PANELS[Number(spec.surface.kind === "data")],
    );
    this.selected.set([...spec.optimizers.keys()].find((index) => index === options.selected) ?? 0);
    this.player.restore(step);
  }

  #takeCurrentData() {
    const data = currentData.value;
    if (data && !same(data, this.#seen)) {
      if (this.spec.value.surface.kind === "data") this.chooseData(data);
      else this.spec.set({ ...this.spec.value, data: this.#whole("data", data) });
    }
    this.#seen = data;
  }

  /** @returns {Request} */
  #request() {
    const spec = this.spec.value;
    const onData = spec.surface.kind === "data";
    /** @param {"surface" | "data"} part */
    const sent = (part) => applicable(settingsOf(part, this.entry(part)), spec[part], this.task);
    const { start, steps, seed } = spec;
    const optimizers = spec.optimizers.map((racer) => (onData ? racer : { ...racer, batch_size: null }));
    const grid = { size: MAP_SIZE, ...this.window.value };
    return {
      map: { surface: sent("surface"), data: onData ? sent("data") : undefined, grid },
      race: { start, steps, seed, optimizers },
    };
  }

  /**
   * The map is asked for only when it has changed.
   * @param {Request} request
   */
  async #fetch({ map, race }) {
    const before = this.run.value;
    const kept = before && same(map, this.#mapped) ? { grid: before.grid, model: before.model } : null;
    const answer = await ask("descend", { ...map, ...race, encoding: "packed", ...(kept && { grid: null }) });
    const frames = framesOf(answer);
    this.#mapped = map;
    this.run.set({
      ...answer,
      ...kept,
      racers: race.optimizers,
      frames,
      final: frames.at(-1),
    });
    if (!before && this.player.autoplays && this.visible.value) this.player.play();
  }

  /**
   * @param {"surface" | "data"} part
   * @param {Api.Settings} given
   */
  #whole(part, given) {
    return completed(settingsOf(part, this.entry(part, given?.kind ?? null)), given);
  }

  /**
   * @param {Api.Settings} given
   * @returns {Spec}
   */
  #completed({ surface = { kind: "bowl" }, data = { kind: "line" }, start = null, steps, optimizers, seed }) {
    const { fields } = this;
    const whole = this.#whole("surface", surface);
    const rates = this.rates(whole.kind);
    const racers =
      optimizers ?? Object.entries(rates).map(([optimizer, learning_rate]) => ({ optimizer, learning_rate }));
    if (!Array.isArray(racers) || (start !== null && !isPair(start))) throw new BadLink("it is damaged");
    if (!racers.length || racers.length > MOST_RACERS)
      throw new BadLink(`it must have 1 to ${MOST_RACERS} optimizers`);
    return {
      surface: whole,
      data: this.#whole("data", data),
      start,
      steps: completed(fields.steps, steps),
      optimizers: racers.map((racer) => completed(fields.racer, racer)),
      seed: completed(fields.seed, seed),
    };
  }
}

/**
 * A frame for each point of the longest path.
 * @param {Api.Race} race
 */
function framesOf({ details, status }) {
  const length = Math.max(...details.map(({ loss }) => loss.length));
  return Array.from({ length }, (_, step) => ({ step, status: step < length - 1 ? "running" : status }));
}
