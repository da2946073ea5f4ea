/** The numbers of the frame on screen, a curve of the one that the model improves, and what can be done next. */
import { offerTable } from "../export/tables.js";
import { choices } from "../lib/choices.js";
import { el, fill, setText } from "../lib/dom.js";
import { chosen, fixed, measured, percent } from "../lib/format.js";
import { extent, padded } from "../lib/numbers.js";
import { scoreList } from "../lib/scores.js";
import { effect } from "../lib/signal.js";
import { Chart, insideStyle, lineTrace } from "../plot/chart.js";
import { placeThumb } from "../settings/widgets/slider.js";
import { AXES, componentsOf, TURNED } from "./components.js";
import { detailsOf } from "./experiment.js";
import { covarianceOf, varianceAlong } from "./geometry.js";

/** @import { Clustering } from "./experiment.js" */
/** @import { Score } from "../lib/scores.js" */

const MARGINS = { l: 3, r: 0.9, t: 0.4, b: 1.3 };
const OWN = { colour: "ink", width: 2.2 };
const HELD_OUT = { colour: "validation", width: 1.8 };
const BAD_STARTS = 30;
const DEGREES = Array.from({ length: 91 }, (_, i) => 2 * i);

/**
 * What a clustering improves, step by step.
 * @param {Api.Fit} frame
 */
function objective(frame) {
  const details = detailsOf(frame);
  if (details?.kind === "kmeans") return details.held_inertia ?? details.inertia;
  return details?.kind === "gaussian_mixture" ? details.log_likelihood : 0;
}

/** @param {Api.Fit} frame */
const heldOutLikelihood = ({ metrics: { validation } }) =>
  typeof validation?.loss === "number" ? -validation.loss : null;

/**
 * @param {Clustering} experiment
 * @param {Api.Fit} frame
 * @returns {Score[]}
 */
function scoresOf({ run, angle }, frame) {
  const [details, { agreement, train }] = [detailsOf(frame), frame.metrics];
  /** @type {Score} */
  const match = {
    name: "Match with the groups",
    text: agreement === null ? "–" : fixed(agreement, 2),
    help: "The adjusted Rand index against the groups that the points were drawn from: 1 is perfect, 0 is chance.",
  };
  if (details?.kind === "kmeans") {
    const { phase, start_inertias: ends } = details;
    const text = phase === "start" ? "–" : measured(objective(frame), 4);
    const best =
      ends.length > 1
        ? [
            {
              name: `Best of ${ends.length} starts`,
              text: measured(Math.min(...ends), 4),
              help: "The least inertia with which a start ended.",
            },
          ]
        : [];
    return [
      {
        name: "Inertia",
        text,
        help: "The sum of the squared distances from the points to their clusters' centres.",
      },
      ...best,
      match,
    ];
  }
  if (details?.kind === "gaussian_mixture") {
    const fresh = heldOutLikelihood(frame);
    return [
      {
        name: "Log-likelihood",
        text: measured(details.log_likelihood, 4),
        help: "The mean log of the density at the training points.",
      },
      {
        name: "On new points",
        text: fresh === null ? "–" : measured(fresh, 4),
        help: "The same at the validation points.",
        colour: HELD_OUT.colour,
      },
      match,
    ];
  }
  if (!details || !run.value) return [];
  const kept = details.explained_variance_ratio.slice(0, details.kept).reduce((sum, share) => sum + share);
  const turned = varianceAlong(componentsOf(run.value.sample, details).covariance, angle.value);
  return [
    {
      name: "Along your line",
      text: measured(turned),
      help: "The variance of the points' shadows on the line.",
      colour: TURNED.colour,
    },
    {
      name: "Component 1",
      text: measured(details.explained_variance[0]),
      help: "The variance along the first component: no direction has more.",
      colour: AXES[0].colour,
    },
    {
      name: "Variance kept",
      text: percent(kept),
      help: "The share of all variance that lies along the kept components.",
    },
    {
      name: "Rebuild error",
      text: measured(train.error),
      help: "The mean squared distance from a point to its reconstruction.",
    },
  ];
}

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

/** @param {Clustering} experiment */
function startButtons(experiment) {
  /** @type {(label: string, title: string, onclick: () => void) => HTMLElement} */
  const button = (label, title, onclick) =>
    el("button", { type: "button", class: "link", title, onclick }, label);
  const usual = () => experiment.entry("model").schema.properties?.starts.default;
  return el(
    "div",
    { class: "starts" },
    button("Bad start", `The worst of ${BAD_STARTS} random starts`, () =>
      experiment.startAgain({ init: "random", starts: BAD_STARTS, keep: "worst" }),
    ),
    button("Another", "One start, with the next seed", () =>
      experiment.startAgain({ starts: 1, keep: "best" }, experiment.spec.value.seed + 1),
    ),
    button("Best", "The best of several k-means++ starts", () =>
      experiment.startAgain({ init: "kmeans++", starts: usual(), keep: "best" }),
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

/** @param {Clustering} experiment */
export function summary(experiment) {
  const { run, frame, picture, angle } = experiment;
  const [chart, scores] = [new Chart("The curve that the caption names", MARGINS, 200), scoreList()];
  const [title, caption, future, matrix] = [
    el("span"),
    el("span"),
    el("div", { class: "future" }),
    el("div", { class: "covariance" }),
  ];
  const starts = startButtons(experiment);
  const pictures = choices(
    "Show",
    "segments",
    /** @type {const} */ ([
      { value: "axes", title: "Axes" },
      { value: "reconstruction", title: "Rebuilt" },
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
  const lines = el(
    "div",
    { class: "lines" },
    chart.element,
    el("div", { class: "playhead", style: insideStyle(MARGINS) }, future),
  );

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
    future.hidden = !pca && shown.status !== "running";
    future.classList.toggle("needle", pca);
    future.style.translate = `${100 * (pca ? angle.value / 180 : shown.step / (now.lastStep || 1))}%`;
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
  offerTable(card, "Steps", () => {
    const kind = experiment.details?.kind;
    const name = kind === "kmeans" ? "inertia" : "log_likelihood";
    return kind === "pca"
      ? null
      : run.value?.frames.map((step) => ({ step: step.step, [name]: objective(step) }));
  });
  return card;
}
