/** The state of the Cluster tab: an experiment with no labels. */
import { same } from "../../lib/objects.js";
import { Signal } from "../../lib/signal.js";
import { Implied } from "../../ui/settings/implied.js";
import { settingsOf } from "../../ui/settings/schema.js";
import { reducedMotion } from "../../ui/theme.js";
import { Experiment } from "../../workspace/experiment.js";

const OPENING = {
  data: { kind: "groups", groups: 4, noise: 0.25 },
  model: { kind: "kmeans", k: 4, init: "random" },
};

export const BAD_START = { init: "random", starts: 30, keep: "worst" };

/** @import { Spec } from "../../workspace/trainer.js" */

export class ClusterState extends Experiment {
  /** k-means' centres while one of them is being dragged. */
  dragged = new Signal(/** @type {number[][] | null} */ (null));
  /** The training points whose codes are shown, as indices. */
  lettered = new Signal(/** @type {number[]} */ ([]));
  /** What the plot shows of PCA. */
  picture = this.option("show", /** @type {const} */ (["axes", "reconstruction", "transformed"]));
  /** The direction that the user has turned, in degrees from the first plotted input. */
  angle = this.freeOption("angle", 100, (value) => Number.isFinite(value) && value >= 0 && value <= 180);

  /** The settings of the start that is being tried out. @type {Api.Settings} */
  #trial = {};
  #implied = new Implied();
  /** The last number of clusters, which PCA does not have. @type {number | undefined} */
  #k;

  /** @param {import("../../workspace/router.js").Host} host */
  constructor(host) {
    super(host, "unsupervised", OPENING);
    // PCA's steps change only the transformed points.
    this.frame.watch(() => {
      const pca = this.details?.kind === "pca" && this.spec.value.model.kind === "pca";
      if (pca && this.frame.value?.status === "running") this.picture.set("transformed");
    });
    this.picture.watch(() => this.picture.value !== "transformed" && this.player.seek(null));
  }

  /** Of the frame on screen. */
  get details() {
    return detailsOf(this.frame.value);
  }

  /**
   * Another model looks for as many clusters. A start that is tried out lasts only for its own k and data, and
   * centres that were placed by hand only until anything else that decides the start is changed.
   * @override
   * @param {Spec} spec
   */
  change(spec) {
    const before = this.spec.value;
    let { model } = spec;
    this.#k = before.model.k ?? this.#k;
    if (model.kind !== before.model.kind && model.k) model = { ...model, k: this.#k ?? model.k };
    const sameProblem =
      model.kind === before.model.kind && model.k === before.model.k && same(spec.data, before.data);
    if (model.kind === "kmeans" && !sameProblem) model = this.#withTrial(model, {});
    const sameStart =
      spec.seed === before.seed && Object.keys(BAD_START).every((name) => model[name] === before.model[name]);
    if (model.centers && !(sameProblem && sameStart)) model = { ...model, centers: null };
    super.change({ ...spec, model });
  }

  /**
   * @override
   * @param {Api.Settings} saved
   */
  restore(saved) {
    super.restore(saved);
    [this.#trial, this.#implied, this.#k] = [{}, new Implied(), undefined];
  }

  /**
   * A table's rows never go into a link, and centres can be rows.
   * @override
   * @param {boolean} brief
   */
  save(brief) {
    const saved = super.save(brief);
    const secret = saved.data.kind === "table" && saved.model.centers;
    return secret ? { ...saved, model: { ...saved.model, centers: null } } : saved;
  }

  /**
   * Shows k-means from another start.
   * @param {Api.Settings} model the settings to change
   */
  startAgain(model, seed = this.spec.value.seed, play = !reducedMotion.matches) {
    const spec = { ...this.spec.value, model: { ...this.spec.value.model, centers: null, ...model }, seed };
    this.replay(spec, model.centers ? 1 : 0);
    if (!play) this.player.seek(null);
  }

  /**
   * The same, with settings that last only until k or the data is changed.
   * @param {Api.Settings} trial
   * @param {number} [seed]
   */
  tryStart(trial, seed) {
    const { centers, ...model } = this.#withTrial(this.spec.value.model, trial);
    this.startAgain(model, seed);
  }

  /**
   * k-means' settings, with this trial in place of the last. A bad start that came with a link counts as one.
   * @param {Api.Settings} model
   * @param {Api.Settings} trial
   */
  #withTrial(model, trial) {
    const left = same(model, { ...model, ...BAD_START }) ? BAD_START : this.#trial;
    this.#trial = trial;
    return this.#implied.switch(settingsOf("model", this.entry("model", "kmeans")), model, left, trial);
  }
}

/** @param {Api.Fit | null | undefined} frame of a model without labels */
export const detailsOf = (frame) =>
  /** @type {Api.Details["kmeans" | "gaussian_mixture" | "pca"] | undefined} */ (frame?.details);

/**
 * The step whose clusters a frame of k-means shows: a move leaves the points where the step before put them.
 * @param {Api.Fit} frame
 * @returns {number | null} null at the start, when no point has a cluster
 */
export function assignedAt(frame) {
  const details = detailsOf(frame);
  if (details?.kind !== "kmeans" || details.phase === "assign") return frame.step;
  return details.phase === "move" ? frame.step - 1 : null;
}

/**
 * @template {keyof Api.Views} Kind
 * @param {Api.Fit} frame
 * @param {Kind} kind
 */
export const viewOf = (frame, kind) =>
  /** @type {(Api.View & {kind: Kind}) | undefined} */ (frame.views.find((view) => view.kind === kind));
