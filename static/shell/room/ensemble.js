/** The hall's fits over the truth, and then their average or majority vote, with its noise, bias and variance. */
import { ask } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { el, fill, setText } from "../../lib/dom.js";
import { clamp } from "../../lib/numbers.js";
import { effect, Signal } from "../../lib/signal.js";
import { bars } from "../../plot/bars.js";
import { gridRequest } from "../../plot/grid.js";
import { legend } from "../../plot/legend.js";
import { curve, lines } from "../../plot/marks.js";
import { Sample, TRUTH, together } from "../../plot/sample.js";
import { Surface } from "../../plot/surface.js";
import { lossFormat, termBars } from "../../tabs/supervised/panels/bias-variance/terms.js";

/** @typedef {Api.Answers["hall"]} Hall */

const GRID = gridRequest(null, 2, 96);
/** The vote of only a few fits jumps at its boundary, which coarse cells would draw as steps. */
const [FEW, FINE_GRID] = [20, gridRequest(null, 2, 320)];
const COMBINED = { colour: "bias", width: 4.5 };

/** @param {Hall} hall */
const nameOf = ({ loss }) => (loss === "squared" ? "average" : "majority vote");

/**
 * @param {Hall} hall
 * @param {Sample} sample
 * @param {boolean} combined
 */
function scene(hall, sample, combined) {
  const { boundaries, curves, main, errors } = hall;
  if (!main) return together();
  const stroke = {
    colour: "variance",
    width: 1.3,
    opacity: clamp(2.5 / Math.sqrt(errors.length), 0.12, 0.8),
  };
  const rows = curves ? errors.map((_, i) => curves.slice(i * main.size, (i + 1) * main.size)) : [];
  const marks =
    boundaries?.map((boundary) => lines(boundary, stroke)) ?? rows.map((y) => curve(main.x, y, stroke));
  const shaded = combined ? main : sample.data.truth;
  const field = shaded && sample.inputs === 2 ? sample.field(shaded, 0.35) : [];
  return together(
    { marks: [...field, ...marks], keys: marks.length ? [{ label: "Your fits", stroke }] : [] },
    sample.outline(combined ? main : null, `Your ${nameOf(hall)}`, COMBINED),
    sample.outline(sample.data.truth, sample.classes ? "Best possible (Bayes)" : "True function", {
      ...TRUTH,
      width: 2.4,
      opacity: 1,
    }),
  );
}

/** @param {Hall} hall */
function headline(hall) {
  const { errors, beaten, tied } = hall;
  if (errors.length === 1) return `With one fit, the ${nameOf(hall)} is that fit.`;
  const ties = tied ? `, and ties with ${tied}` : "";
  if (beaten === errors.length)
    return `Your ${nameOf(hall)} beats ${beaten === 2 ? "both" : `all ${beaten}`} fits.`;
  return `Your ${nameOf(hall)} beats ${beaten || "none"} of the ${errors.length} fits${ties}.`;
}

/** @param {Hall} hall */
function readings(hall) {
  const { errors, error, loss, noise, bias, variance } = hall;
  const [format, total, terms] = [lossFormat(loss), noise + bias + variance, bars()];
  const standard_error = { noise: null, bias: null, variance: null, total: null, disagreement: null };
  terms.show(
    termBars({
      loss,
      noise,
      bias,
      variance,
      total,
      standard_error,
      bias_bound: null,
      replicates: errors.length,
    }),
  );
  /** @type {[string, number][]} */
  const rows = [
    [`Your ${nameOf(hall)}`, error],
    ["A single fit, on average", total],
    ["The best single fit", errors[0]],
  ];
  const negative =
    variance < 0 ? " The variance is negative here: the vote is worse than a single fit, on average." : "";
  return [
    el("h3", {}, "True error"),
    el("dl", {}, ...rows.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, format(value))])),
    el("h3", {}, "The parts of a single fit's error"),
    terms.element,
    el("p", {}, `The ${nameOf(hall)} keeps the noise and the bias, and removes the variance.${negative}`),
  ];
}

export function ensembleView() {
  const [requester, surface, keys] = [
    new Requester(),
    new Surface("Every student's fit, over the truth."),
    legend(),
  ];
  const poll = new Signal(/** @type {import("./host.js").Poll | null} */ (null));
  const result = new Signal(/** @type {{hall: Hall, sample: Sample} | null} */ (null));
  const [title, numbers, notes] = [
    el("h2", { "aria-live": "polite" }),
    el("div"),
    el("p", { class: "caution" }),
  ];
  const element = el(
    "div",
    { class: "ensemble-view" },
    el("figure", {}, el("div", { class: "square map" }, surface.element), el("figcaption", {}, keys.element)),
    el("div", { class: "ensemble-text" }, title, numbers, notes),
  );

  effect([poll], () => {
    const { task, answers = [] } = poll.value ?? {};
    if (!task || !answers.length) {
      requester.stop();
      requester.clearProblems();
      return result.set(null);
    }
    const { data, seed } = task;
    requester.follow(
      { data, seed, fits: answers.map(({ fit }) => fit), grid: answers.length > FEW ? GRID : FINE_GRID },
      async (request, signal) => {
        const [hall, drawn] = await Promise.all([
          ask("hall", request, signal),
          ask("data", { data, grid: GRID }, signal),
        ]);
        result.set({ hall, sample: new Sample(drawn) });
      },
    );
  });
  effect([poll, result, requester.problems], () => {
    const combined = poll.value?.stage === "revealed";
    const { hall, sample } = result.value ?? {};
    const problems = requester.problems.value.map(({ msg }) => msg);
    const { marks, keys: named } = hall && sample ? scene(hall, sample, combined) : together();
    surface.draw({ only: marks }, sample?.home);
    keys.show(named);
    const surfaces = hall && !hall.curves && !hall.boundaries;
    const shading = `Surfaces cannot be overlaid. The shading is ${combined ? "your average" : "the truth"}.`;
    setText(notes, [...problems, ...(hall?.warnings ?? []), ...(surfaces ? [shading] : [])].join(" "));
    if (hall) {
      setText(title, combined ? headline(hall) : `How many of these fits will their ${nameOf(hall)} beat?`);
      return fill(numbers, ...(combined ? readings(hall) : []));
    }
    const working = Boolean(poll.value?.answers.length) && !problems.length;
    setText(title, working ? "Measuring the fits" : "There are no fits to show.");
    fill(numbers, working && el("progress", { "aria-label": "Measuring the fits" }));
  });
  return { element, show: (/** @type {typeof poll.value} */ shown) => poll.set(shown) };
}
