/** The main plot. Plotly draws its axes; the marks go on canvases, which can change 60 times a second. */
import { el, rem, setText } from "../lib/dom.js";
import { same } from "../lib/objects.js";
import { effect, Signal } from "../lib/signal.js";
import { bandNames } from "../plot/bands.js";
import { Chart, insideStyle } from "../plot/chart.js";
import { listenForGestures } from "../plot/gestures.js";
import { legend } from "../plot/legend.js";
import { axesFigure, PLOT_MARGINS, zoomButtons } from "../plot/plane.js";
import { Surface } from "../plot/surface.js";
import { reveal } from "./few-labels.js";
import { mistakesButton, mistakesScene, ringsMistakes } from "./mistakes.js";
import { isBlank } from "./own-data/source.js";
import { planeNote } from "./plane-note.js";
import { probe } from "./probe.js";

/** @import { OwnData } from "./own-data/own-data.js" */
/** @import { Axes } from "../plot/axes.js" */
/** @import { Key } from "../plot/legend.js" */
/** @import { Window } from "../plot/surface.js" */
/** @import { Experiment } from "./experiment.js" */
/** @import { Run } from "./trainer.js" */

/** @typedef {(run: Run, frame: Api.Fit, withTruth?: boolean) => import("../plot/sample.js").Scene} ModelScene */

const KEYS_HELP =
  "Arrow keys probe a point, Enter picks it, plus and minus zoom, Shift with an arrow pans, 0 resets.";
/** How far the plot zooms, as the share of its default width that is shown. */
const [CLOSEST, FARTHEST] = [1e-3, 20];
/** The narrowest plot that has room for its note. */
const NOTE_REM = 30;
const MANY_POINTS = 500;

/**
 * @param {Experiment} experiment
 * @param {OwnData} own
 * @param {ModelScene} modelScene
 */
export function stage(experiment, own, modelScene) {
  const { spec, run, frame, window, featured, overlay, trainer } = experiment;
  const surface = new Surface(`The data and the model's predictions. ${KEYS_HELP}`, [
    "model",
    "overlay",
    "rival",
    "pen",
    "points",
    "ink",
    "mistakes",
    "probe",
    "brush",
  ]);
  const axes = new Chart("", PLOT_MARGINS, 0);
  const [pointKeys, modelKeys] = [legend(), legend()];
  const [xName, yName] = [el("i", { class: "axis-name x" }), el("i", { class: "axis-name y" })];
  const [xBands, yBands] = [bandNames("x"), bandNames("y")];
  const { tooltip, point } = probe(experiment, surface);

  /** @param {Window | null} next */
  const move = (next) => {
    const home = spec.value.data.area ?? run.value?.sample.home;
    if (!home || featured.value?.window) return;
    const share = next ? (next.x[1] - next.x[0]) / (home.x[1] - home.x[0]) : 1;
    if (share >= CLOSEST && share <= FARTHEST) experiment.look(next);
  };
  /** @param {number[]} picked */
  const pick = (picked) => reveal(experiment, picked) || experiment.picked.set(picked);
  listenForGestures(surface, { point, move, pick });

  const zoom = zoomButtons(surface, move);
  const [note, ringed] = [planeNote(), ringsMistakes(experiment)];
  zoom.element.prepend(mistakesButton(experiment, ringed));
  const foot = el("div", { class: "plot-foot" }, xName);
  const legends = el("div", { class: "legends" }, pointKeys.element, modelKeys.element);
  // On a small plot the note would hide points.
  new ResizeObserver(([{ contentRect }]) =>
    contentRect.width < NOTE_REM * rem() ? legends.append(note.element) : foot.prepend(note.element),
  ).observe(surface.element);
  const area = el(
    "div",
    { class: "plot-area", style: insideStyle(PLOT_MARGINS) },
    surface.element,
    foot,
    yName,
    xBands.element,
    yBands.element,
    zoom.element,
    tooltip,
  );

  const ownKeys = new Signal(/** @type {Key[]} */ ([]));
  effect([overlay], () => surface.draw({ overlay: overlay.value?.marks ?? [] }));
  effect([ownKeys, overlay], () =>
    modelKeys.show([...(overlay.value?.covers ? [] : ownKeys.value), ...(overlay.value?.keys ?? [])]),
  );

  /** @type {{data?: Api.Data, hide?: string[], ruler?: unknown, sources?: unknown[]}} */
  const drawn = {};
  /**
   * @param {Window} shown
   * @param {Axes} plotted
   * @param {string[]} [names] of a plane that is not the inputs'
   * @param {boolean} [rows] whether the height only tells classes apart
   * @param {(string[] | null)[]} [bands] the categories across and up
   */
  function rule(shown, { titles, inputs, columns, dates }, names, rows = false, bands = []) {
    setText(xName, (names ?? titles)[0]);
    setText(yName, (names ?? titles)[1]);
    const look = { dates: names ? [] : columns.map((column) => dates[column]), rows, bands };
    if (same([shown, inputs, look], drawn.ruler)) return;
    axes.draw(() => axesFigure(shown, inputs === 1 && !rows, look));
    xBands.show(bands[0] ?? null, shown.x);
    yBands.show(bands[1] ?? null, shown.y);
    drawn.ruler = [shown, inputs, look];
  }

  /** @type {{data: Api.Data, hide: string[], points: import("../plot/sample.js").Scene} | null} */
  let ahead = null;
  // Thousands of points take as long to paint as many a model takes to train, so the two go on together.
  trainer.coming.watch(() => {
    const [sample, { hide }] = [trainer.coming.value, experiment.layout.arrangement.value];
    if (!sample || sample.data === drawn.data || sample.axes.area || sample.data.train.x.length < MANY_POINTS)
      return;
    ahead = { data: sample.data, hide, points: sample.points(!hide.includes("validation")) };
    surface.prepare(ahead.points.marks, window.value ?? sample.home);
  });

  /** A drawing has its plane before it has a fit. */
  const awaitsFit = ({ data } = spec.value) =>
    data.kind === "drawing" && !same(run.value?.sample.axes.area, data.area);
  effect([spec, run, window], () => {
    const { data } = spec.value;
    if (!awaitsFit()) return;
    const shown = window.value ?? data.area;
    surface.draw({ points: [], mistakes: [], ...(isBlank(data) && { model: [], overlay: [] }) }, shown);
    rule(shown, experiment.axesOf(spec.value));
    note.show(null, null);
    zoom.show(Boolean(window.value));
    drawn.data = drawn.sources = undefined;
  });
  effect([run, frame, trainer.early, window, featured, ringed, experiment.layout.arrangement], () => {
    const early = featured.value ? null : trainer.early.value;
    const [plotted, fit] = early ? [early, early.frames[0]] : [run.value, frame.value];
    if (!plotted || !fit || awaitsFit()) return;
    const { sample, truth } = plotted;
    const { hide } = experiment.layout.arrangement.value;
    // Frames that arrive behind the one on screen change nothing here.
    const sources = [sample, truth, fit, window.value, featured.value, ringed.value, hide];
    if (sources.every((source, i) => source === drawn.sources?.[i])) return;
    drawn.sources = sources;
    /** @type {import("../plot/sample.js").Scene} */
    const scene = featured.value ?? modelScene(plotted, fit, !hide.includes("truth"));
    const shown = scene.window ?? window.value ?? sample.home;
    const unchanged = sample.data === drawn.data && hide === drawn.hide;
    const ready = ahead?.data === sample.data && ahead.hide === hide ? ahead.points : null;
    const points = unchanged ? null : (ready ?? sample.points(!hide.includes("validation")));
    // What a panel shows in the model's place has other mistakes.
    const mistakes =
      ringed.value && !featured.value ? mistakesScene(sample, fit, !hide.includes("validation")) : null;
    // A drawing's points are ink, which does not wait for the server.
    surface.draw(
      {
        model: scene.marks,
        mistakes: mistakes?.marks ?? [],
        ...(points && { points: sample.axes.area ? [] : points.marks }),
      },
      shown,
    );
    ownKeys.set([...scene.keys, ...(mistakes?.keys ?? [])]);
    note.show(scene.window ? null : sample, featured.value ? null : fit);
    if (points) pointKeys.show(points.keys);
    rule(
      shown,
      sample.axes,
      scene.names,
      sample.inputs === 1 && (Boolean(sample.classes) || !sample.data.train.y),
      scene.window ? [] : sample.bands,
    );
    drawn.data = sample.data;
    drawn.hide = hide;
    zoom.element.hidden = Boolean(scene.window);
    zoom.show(Boolean(window.value));
    area.classList.toggle("featuring", Boolean(featured.value));
  });

  const parts = [own.onPlot(surface), legends, el("div", { class: "plot" }, axes.element, area)];
  return { parts, surface };
}
