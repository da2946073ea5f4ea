/** The state of the Cluster tab: an experiment with no labels. */
import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { reducedMotion } from "../shell/theme.js";
import { Experiment } from "../supervised/experiment.js";

const OPENING = {
  data: { kind: "groups", groups: 4, noise: 0.25 },
  model: { kind: "kmeans", k: 4, init: "random" },
};

export class Clustering extends Experiment {
  /** k-means' centres while one of them is being dragged. */
  dragged = new Signal(/** @type {number[][] | null} */ (null));
  /** The training points whose codes are shown, as indices. */
  lettered = new Signal(/** @type {number[]} */ ([]));
  /** What the plot shows of PCA. */
  picture = this.option("show", /** @type {const} */ (["axes", "reconstruction", "transformed"]));
  /** The direction that the user has turned, in degrees from the first plotted input. */
  angle = this.freeOption("angle", 100, (value) => Number.isFinite(value) && value >= 0 && value <= 180);

  /** @param {import("../shell/router.js").Host} host */
  constructor(host) {
    super(host, "unsupervised", OPENING);
    // PCA's steps change only the transformed points.
    this.frame.watch(() => {
      if (this.details?.kind === "pca" && this.frame.value?.status === "running")
        this.picture.set("transformed");
    });
    this.picture.watch(() => this.picture.value !== "transformed" && this.player.seek(null));
  }

  /** Of the frame on screen. */
  get details() {
    return detailsOf(this.frame.value);
  }

  /**
   * Centres that were placed by hand last only until anything else that decides the start is changed.
   * @override
   * @param {import("../supervised/trainer.js").Spec} spec
   */
  change(spec) {
    /** @param {import("../supervised/trainer.js").Spec} settings */
    const start = ({ model: { k, init, starts, keep }, ...rest }) => [k, init, starts, keep, rest];
    const stale = spec.model.centers && !same(start(spec), start(this.spec.value));
    super.change(stale ? { ...spec, model: { ...spec.model, centers: null } } : spec);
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
}

/**
 * @param {Api.Fit | null | undefined} frame
 * @returns {Api.KMeansDetails | Api.MixtureDetails | Api.PCADetails | undefined}
 */
export const detailsOf = (frame) => frame?.details;

/**
 * @template {keyof Api.Views} Kind
 * @param {Api.Fit} frame
 * @param {Kind} kind
 */
export const viewOf = (frame, kind) =>
  /** @type {(Api.View & {kind: Kind}) | undefined} */ (frame.views.find((view) => view.kind === kind));
