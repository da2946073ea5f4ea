/** The same learner on many fresh draws: how far its average is from the truth, and how much its fits scatter. */
import { Study } from "../../../api/study.js";
import { el, setText } from "../../../lib/dom.js";
import { along, extent, mean } from "../../../lib/numbers.js";
import { effect, Signal } from "../../../lib/signal.js";
import { bars } from "../../../plot/bars.js";
import { gridOver } from "../../../plot/grid.js";
import { legend } from "../../../plot/legend.js";
import { pin } from "../../../plot/marks.js";
import { Surface } from "../../../plot/surface.js";
import { choices, menu } from "../../../ui/choices.js";
import { addExportTable } from "../../../ui/export-tables.js";
import { iconButton } from "../../../ui/icons.js";
import { studyStatus } from "../../../ui/study-status.js";
import { featurer } from "../../../workspace/follow.js";
import { isOwn } from "../../../workspace/own-data/source.js";
import { dartboard } from "./bias-variance/dartboard.js";
import { studyScene } from "./bias-variance/scenes.js";
import { baselineNote, swampedNote, TERMS, termBars, termName } from "./bias-variance/terms.js";

/** @import { Experiment } from "../../../workspace/experiment.js" */
/** @import { Sample } from "../../../plot/sample.js" */

const PICTURES = /** @type {const} */ (["fits", ...TERMS]);
const REPLICATES = ["20", "50", "200", "1000"];
const LOSS_NAMES = { zero_one: "0-1 loss", brier: "Brier loss", squared: "Squared loss" };
const MAP_CELLS = 80;
/** The maps outweigh all else, so only so many frames have them. */
const GRID_FRAMES = 4;

/** @type {(before: Api.Study, frame: Api.Study) => Api.Study} */
const withMaps = (before, frame) =>
  frame.grid ? frame : { ...frame, grid: before.grid, mapped: before.mapped ?? before.replicates };

/**
 * The point that the darts are thrown at: the one last clicked, or one near the middle.
 * @param {Experiment} experiment
 * @param {Sample} sample
 */
const targetOf = ({ picked }, { home, axes }) =>
  axes.targetAt(picked.value ?? [along(home.x, 0.6), along(home.y, 0.5)]);

/**
 * @param {Api.Study | null} study
 * @param {number[]} target
 */
const isAimedAt = (study, target) =>
  String(study?.query?.[0].place ?? study?.query?.[0].x) === String(target);

/**
 * Where the ring stands: over one input, at the truth, or else at the models' mean.
 * @param {Sample} sample
 * @param {number[]} target
 * @param {Api.Darts} [darts]
 */
function ringAt(sample, target, darts) {
  if (sample.axes.plane !== "slice") return target;
  if (sample.inputs === 2) return sample.placeOf(target);
  if (sample.classes || !darts) return [target[0], along(sample.home.y, 0.5)];
  return [target[0], darts.truth?.[0] ?? mean(darts.predictions.flat())];
}

/**
 * Keeps two studies going while the panel is shown and the fit is in: the whole one, then the darts alone
 * whenever the target moves.
 * @param {Experiment} experiment
 * @param {Signal<boolean>} shown
 * @param {Signal<Api.Loss>} loss
 * @param {Signal<string>} replicates
 */
function studies(experiment, shown, loss, replicates) {
  /** @type {Study<Api.Study>[]} */
  const [whole, darts] = [new Study("bias-variance", withMaps), new Study("bias-variance")];
  const request = () => {
    const axes = experiment.axesOf(experiment.spec.value);
    const grid = gridOver(null, axes, axes.inputs === 1 ? undefined : MAP_CELLS);
    return {
      ...experiment.request(),
      loss: loss.value,
      replicates: Number(replicates.value),
      sealed: true,
      grid,
    };
  };
  /** The sample over whose area the whole study's maps lie. */
  const mapped = new Signal(/** @type {Sample | null} */ (null));
  whole.frame.watch(() => mapped.set(experiment.run.value?.sample ?? null));

  const reset = () => {
    whole.reset();
    darts.reset();
  };
  for (const signal of [experiment.spec, loss, replicates, shown]) signal.watch(reset);

  const { calm, run, picked } = experiment;
  effect([calm, run, picked, whole.state, shown, loss, replicates], () => {
    const sample = run.value?.sample;
    if (!shown.value || !calm.value || !experiment.settled || !sample) return;
    const target = targetOf(experiment, sample);
    const query = sample.axes.queryOf(target);
    whole.start(request(), { ...query, grid_frames: GRID_FRAMES });
    if (!whole.answers(request()) || isAimedAt(whole.frame.value, target)) darts.reset();
    else darts.start({ ...request(), ...query }, { grid: null });
  });
  return { whole, darts, mapped, request, reset };
}

/** @param {Api.Study} frame */
const termRows = (frame) =>
  TERMS.map((term) => ({
    term: term === "bias" && frame.noise === null ? "Bias and noise" : termName(term, frame.loss),
    value: frame[term],
    standard_error: frame.standard_error[term],
    bound: term === "bias" ? frame.bias_bound : null,
    loss: frame.loss,
    models: frame.replicates,
  })).filter(({ value }) => value !== null);

/** @type {import("../../../workspace/dock.js").Panel["create"]} */
export function create(experiment, shown) {
  /** @type {Api.Loss[]} */
  const losses = experiment.task === "classification" ? ["zero_one", "brier"] : ["squared"];
  const loss = experiment.option("study_loss", losses);
  const replicates = experiment.option("replicates", REPLICATES, "200");
  const picture = experiment.option("study_picture", PICTURES);
  const place = experiment.option("study_place", ["panel", "plot"]);
  experiment.player.uses.watch(() => place.set("panel"));
  const { whole, darts, mapped, request, reset } = studies(experiment, shown, loss, replicates);

  const surface = new Surface(
    "The fits of many models, or a map of one term. Click to move the darts' target.",
  );
  surface.element.addEventListener("click", (event) => experiment.picked.set(surface.pointAt(event)));
  const enlarge = iconButton("enlarge", "Show on the main plot", () =>
    place.set(place.value === "plot" ? "panel" : "plot"),
  );
  const options = PICTURES.map((value) => ({
    value,
    title: value === "fits" ? "Fits" : termName(value, "zero_one"),
  }));
  const picker = choices("Picture", "segments", options, (value) => picture.set(value));
  const [keys, board, terms, status] = [legend(), dartboard(experiment), bars(), studyStatus(whole, reset)];
  const [swamped, lagging] = [el("p", { class: "note" }), el("p", { class: "note", hidden: true })];
  const signed = el(
    "p",
    { class: "note", hidden: true },
    "Where the vote is wrong, variance helps, so it is negative.",
  );
  const map = el(
    "figure",
    {},
    el("div", { class: "square map" }, surface.element, enlarge),
    el("figcaption", {}, keys.element),
  );
  const results = el(
    "div",
    { class: "results" },
    el("div", { class: "pair" }, map, board.element),
    terms.element,
    swamped,
    signed,
    lagging,
  );
  const element = el(
    "div",
    { class: "study" },
    el(
      "div",
      { class: "toolbar" },
      picker.element,
      losses.length > 1 && menu("Loss", loss, losses, (value) => LOSS_NAMES[value]),
    ),
    results,
    el(
      "div",
      { class: "toolbar" },
      menu("Models", replicates, REPLICATES, (count) => `${count} models`),
      status.element,
    ),
    status.notes,
  );

  const [feature, { arrangement }] = [featurer(experiment), experiment.layout];
  const inputs = [whole.frame, whole.state, darts.frame, darts.state, experiment.spec, experiment.picked];
  effect(
    [...inputs, shown, loss, replicates, picture, place, board.reach, arrangement, experiment.window],
    () => {
      const [frame, sample] = [whole.frame.value, mapped.value];
      const fresh = whole.answers(request());
      element.dataset.state = whole.state.value;
      results.classList.toggle("stale", !fresh);
      // Without the truth, only the scatter of the fits can be placed on a map.
      const own = isOwn(experiment.spec.value.data);
      /** @type {readonly string[]} */
      const offered = own ? ["fits", "variance"] : PICTURES;
      /** @type {(typeof PICTURES)[number]} */
      const pictured = offered.includes(picture.value) ? picture.value : "fits";
      for (const input of picker.element.querySelectorAll("input"))
        input.closest("label")?.toggleAttribute("hidden", !offered.includes(input.value));
      picker.show(pictured);
      enlarge.ariaPressed = String(place.value === "plot");
      const current = fresh ? frame : null;
      status.show(
        current,
        current?.replicates ?? 0,
        Number(replicates.value),
        (own ? "on bootstrap samples" : "fully trained on fresh draws") + baselineNote(current),
      );
      if (!frame || !fresh || !sample || !shown.value) return feature(null);

      const target = targetOf(experiment, sample);
      const thrown = darts.answers({ ...request(), ...sample.axes.queryOf(target) })
        ? darts.frame.value
        : frame;
      const onTarget = isAimedAt(thrown, target);
      board.element.classList.toggle("stale", !onTarget);
      if (thrown && onTarget) board.show(thrown);

      const scene = studyScene(frame, pictured, sample);
      const marks = [...scene.marks, ...pin(ringAt(sample, target, thrown?.query?.[0]))];
      surface.draw({ only: marks }, experiment.window.value ?? sample.home);
      keys.show(scene.keys);
      terms.show(termBars(frame));
      setText(swamped, swampedNote(frame));
      swamped.hidden = frame.bias_bound === null;
      const variances = pictured === "variance" && frame.loss === "zero_one" && frame.grid?.variance;
      signed.hidden = !variances || sample.inputs === 1 || extent(variances)[0] >= 0;
      // While the study runs, its next maps are on their way.
      lagging.hidden = whole.state.value !== "stopped" || !frame.mapped;
      if (frame.mapped) setText(lagging, `The map shows only the first ${frame.mapped} models.`);
      // A dartboard that is shown alone needs the fits and their ring on the plot beside it.
      const onPlot = place.value === "plot" || arrangement.value.figure === 2;
      feature(onPlot ? { marks, keys: scene.keys } : null);
    },
  );
  addExportTable(element, "Bias and variance", () => {
    const frame = whole.answers(request()) ? whole.frame.value : null;
    return frame && termRows(frame);
  });
  return element;
}
