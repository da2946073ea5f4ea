/** The numbers of the frame on screen, a curve of the one that the model improves, and what can be done next. */

import { el, fill, setText } from "../../lib/dom.js";
import { chosen, measured } from "../../lib/format.js";
import { extent, padded } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { Chart, lineTrace } from "../../plot/chart.js";
import { CURVE_MARGINS, playhead } from "../../plot/playhead.js";
import { linkButton } from "../../ui/buttons.js";
import { choices } from "../../ui/choices.js";
import { addExportTable } from "../../ui/export-tables.js";
import { scoreList } from "../../ui/scores.js";
import { placeThumb } from "../../ui/settings/widgets/slider.js";
import { AXES, componentsOf, TURNED } from "./components.js";
import { covarianceOf, varianceAlong } from "./geometry.js";
import { HELD_OUT, heldOutLikelihood, objective, scoresOf } from "./scores.js";
import { BAD_START, detailsOf } from "./state.js";

/** @import { ClusterState } from "./state.js" */

const OWN = { colour: "ink", width: 2.2 };
const DEGREES = Array.from({ length: 91 }, (_, i) => 2 * i);

/** @param {Api.Fit[]} frames */
function stepsFigure(frames) {
  const shown = frames.filter((frame) => frame.step || detailsOf(frame)?.kind !== "kmeans");
  const [steps, own, fresh] = [
    shown.map(({ step }) => step),
    shown.map(objective),
    shown.map(heldOutLikelihood),
  ];
  const last = Math.max(1, steps.at(-1) ?? 0);
  const [low, high] = extent(own);
  // A collapsed Gaussian can give new points a likelihood of nearly nothing, which must not flatten the rest.
  const near = fresh.filter((value) => value !== null).filter((value) => value > low - 2 * (high - low) - 1);
  return {
    traces: [
      lineTrace(steps, fresh, HELD_OUT),
      { ...lineTrace(steps, own, OWN), mode: last > 40 ? "lines" : "lines+markers" },
    ],
    x: { range: [0, last], showgrid: false, nticks: 7, ...(last < 7 && { dtick: 1 }) },
    y: { range: padded(extent(own, near), 0.1), nticks: 5 },
  };
}

/**
 * @param {number[][]} covariance
 * @param {number} most the variance along the first component
 */
const turningFigure = (covariance, most) => ({
  traces: [
    lineTrace([0, 180], [most, most], { ...AXES[0], width: 1.5, dash: [5, 4] }),
    lineTrace(
      DEGREES,
      DEGREES.map((degrees) => varianceAlong(covariance, degrees)),
      TURNED,
    ),
  ],
  x: { range: [0, 180], dtick: 45, ticksuffix: "°", showgrid: false },
  y: { range: [0, 1.08 * most || 1], nticks: 4 },
});

/** @param {ClusterState} experiment */
function startButtons(experiment) {
  /** @type {(label: string, title: string, onclick: () => void) => HTMLElement} */
  const button = (label, title, onclick) => Object.assign(linkButton(label, onclick), { title });
  const usual = () => experiment.entry("model").schema.properties?.starts.default;
  return el(
    "div",
    { class: "starts" },
    button("Bad start", `The worst of ${BAD_START.starts} random starts`, () =>
      experiment.tryStart(BAD_START),
    ),
    button("Another", "One start, with the next seed", () =>
      experiment.tryStart({ starts: 1, keep: "best" }, experiment.spec.value.seed + 1),
    ),
    button("Best", "The best of several k-means++ starts", () =>
      experiment.tryStart({ init: "kmeans++", starts: usual(), keep: "best" }),
    ),
  );
}

/** @param {number[][]} covariance */
function covarianceTable(covariance) {
  const tiny = 1e-9 * (covariance[0][0] + covariance[1][1]);
  const rows = covariance.map((row) =>
    el("tr", {}, ...row.map((value) => el("td", {}, measured(Math.abs(value) < tiny ? 0 : value)))),
  );
  return el("table", {}, el("caption", {}, "Covariance of the plotted points"), ...rows);
}

/** @param {ClusterState} experiment */
export function summary(experiment) {
  const { run, frame, picture, angle } = experiment;
  const [chart, scores] = [new Chart("The curve that the caption names", CURVE_MARGINS, 200), scoreList()];
  const [title, caption, future, matrix] = [
    el("span"),
    el("span"),
    playhead(),
    el("div", { class: "covariance" }),
  ];
  const starts = startButtons(experiment);
  const pictures = choices(
    "Show",
    "segments",
    /** @type {const} */ ([
      { value: "axes", title: "Axes" },
      { value: "reconstruction", title: "Reconstructed" },
      { value: "transformed", title: "Transformed" },
    ]).slice(),
    (value) => picture.set(value),
  );
  const oninput = () => {
    picture.set("axes");
    angle.set(slider.valueAsNumber);
  };
  const slider = el("input", {
    type: "range",
    max: 180,
    class: "angle",
    "aria-label": "Angle of the line",
    oninput,
  });
  const lines = el("div", { class: "lines" }, chart.element, future.element);
  // These are PCA's, so they wait for a first result.
  [pictures.element.hidden, slider.hidden] = [true, true];

  effect([run], () => {
    const [now, details] = [run.value, detailsOf(run.value?.final ?? run.value?.frames[0])];
    if (!now || !details) return;
    lines.classList.toggle("stale", details.kind !== "pca" && !now.frames.length);
    if (details.kind === "pca")
      chart.draw(() =>
        turningFigure(componentsOf(now.sample, details).covariance, details.explained_variance[0]),
      );
    else if (now.frames.length) chart.draw(() => stepsFigure(now.frames));
  });
  effect([run, frame, picture, angle], () => {
    const [now, shown, details] = [run.value, frame.value, experiment.details];
    if (!now || !shown || !details) return;
    const pca = details.kind === "pca";
    const transformed = pca && picture.value === "transformed";
    setText(title, experiment.entry("model", details.kind).title);
    scores.show(scoresOf(experiment, shown));
    starts.hidden = details.kind !== "kmeans";
    pictures.element.hidden = !pca;
    pictures.show(picture.value);
    [lines.hidden, matrix.hidden, slider.hidden] = [transformed, !transformed, !pca || transformed];
    if (transformed)
      fill(matrix, covarianceTable(covarianceOf(componentsOf(now.sample, details).transformed(shown.step))));
    placeThumb(slider, angle.value, `${chosen(angle.value)} degrees`);
    future.element.classList.toggle("needle", pca);
    if (pca) future.show(angle.value / 180);
    else future.show(shown.step / (now.lastStep || 1), shown);
    const captions = {
      kmeans: "Inertia by step",
      gaussian_mixture: "Log-likelihood by iteration",
      pca: `Variance by angle: ${chosen(angle.value)}°`,
    };
    setText(caption, transformed ? "Play, or step, to transform" : captions[details.kind]);
  });

  const card = el(
    "section",
    { class: "card cluster-fit" },
    el("h2", {}, "Fit", title),
    scores.element,
    el("div", { class: "curves" }, lines, matrix),
    slider,
    el("div", { class: "caption" }, caption, starts, pictures.element),
  );
  addExportTable(card, "Steps", () => {
    const kind = experiment.details?.kind;
    const name = kind === "kmeans" ? "inertia" : "log_likelihood";
    return kind === "pca"
      ? null
      : run.value?.frames.map((step) => ({ step: step.step, [name]: objective(step) }));
  });
  return card;
}
