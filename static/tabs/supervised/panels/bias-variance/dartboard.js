/** Every replicate's prediction at one point, as a dart thrown at the truth. */
import { el, setText } from "../../../../lib/dom.js";
import { className, measured } from "../../../../lib/format.js";
import { argmax, mean } from "../../../../lib/numbers.js";
import { curve, disc, dots, words } from "../../../../plot/marks.js";
import { classColour, classShape, colour } from "../../../../plot/palette.js";
import { Surface } from "../../../../plot/surface.js";

/** @typedef {{marks: import("../../../../plot/surface.js").Mark[], caption: string}} Throws */

const BULL = 0.55;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const DART = { radius: 3.6, edge: null, opacity: 0.85 };

/** @param {number[]} radii */
const board = (radii) => radii.map((radius) => disc([0, 0], radius, "ink", 0.055));

/**
 * Votes: a dart is in the bull's-eye if it names the best class, and outside if not.
 * @param {Api.Darts} darts
 * @param {number[]} truth
 * @param {Api.Label[]} classes
 * @returns {Throws}
 */
function votes({ predictions, truth: known }, truth, classes) {
  const best = argmax(truth);
  const named = predictions.map(argmax).sort();
  const [hits, misses] = [true, false].map((hit) => named.filter((index) => (index === best) === hit));
  /**
   * Spreads darts evenly over a ring, as the seeds of a sunflower are.
   * @param {number[]} group
   * @param {number} inner
   * @param {number} outer
   */
  const spread = (group, inner, outer) =>
    group.map((index, i) => {
      const radius = Math.sqrt(inner ** 2 + ((outer ** 2 - inner ** 2) * (i + 0.5)) / group.length);
      const [x, y] = [radius * Math.cos(i * GOLDEN_ANGLE), radius * Math.sin(i * GOLDEN_ANGLE)];
      return { x, y, shape: classShape(index), paint: () => colour(classColour(index)) };
    });
  const thrown = [...spread(hits, 0, BULL - 0.04), ...spread(misses, BULL + 0.12, 0.94)];
  return {
    marks: [...board([1, BULL, BULL]), dots(thrown, DART)],
    caption: `At the ring, ${hits.length} of ${named.length} ${known ? "hit the likeliest class," : "agree on"} ${className(classes[best])}.`,
  };
}

/**
 * Numbers: left to right is the prediction, with the truth in the middle. Darts pile up only to be seen.
 * @param {number[]} values
 * @param {number} truth
 * @param {string} name what is predicted
 * @param {boolean} known if not, the middle is only the darts' own mean
 * @returns {Throws}
 */
function scatter(values, truth, name, known) {
  const reach = 1.08 * Math.max(...values.map((value) => Math.abs(value - truth)), 1e-9);
  /** @type {Map<number, number>} */
  const piles = new Map();
  const placed = values.map((value) => {
    const x = (value - truth) / reach;
    const pile = Math.round(x * 24);
    const below = piles.get(pile) ?? 0;
    piles.set(pile, below + 1);
    return { x, level: Math.ceil(below / 2) * (below % 2 ? 1 : -1) };
  });
  const gap = Math.min(0.05, 0.8 / Math.max(...piles.values()));
  const thrown = placed.map(({ x, level }) => ({
    x,
    y: level * gap,
    shape: classShape(0),
    paint: () => colour("variance"),
  }));
  const centre = (mean(values) - truth) / reach;
  return {
    marks: [
      ...board([1, 2 / 3, 1 / 3]),
      curve([0, 0], known ? [-0.72, 0.72] : null, { colour: "ink", width: 2, dash: [7, 5] }),
      dots(thrown, { ...DART, opacity: 0.7 }),
      curve([centre, centre], [-0.55, 0.55], { colour: "bias", width: 3.5 }),
      words([0, 0.83], known ? `truth ${measured(truth)}` : `± ${measured(reach / 1.08)} at most`, "center"),
      words([0, -0.83], `mean ${measured(mean(values))}`, "center"),
    ],
    caption: `Each model's ${name} at the ring, low to high from left to right.`,
  };
}

/**
 * @param {Api.Study} study
 * @param {Api.Darts} darts
 */
function throwsOf({ classes, loss }, darts) {
  // On the user's own data there is no truth to aim at: the board is centred on the main prediction.
  const truth =
    darts.truth ?? darts.predictions[0].map((_, k) => mean(darts.predictions.map((row) => row[k])));
  if (classes && loss === "zero_one") return votes(darts, truth, classes);
  const column = argmax(truth);
  const name = classes ? `probability of ${className(classes[column])}` : "prediction";
  return scatter(
    darts.predictions.map((row) => row[column]),
    truth[column],
    name,
    Boolean(darts.truth),
  );
}

export function dartboard() {
  const surface = new Surface("The models' predictions at one point, as darts on a board");
  const caption = el("figcaption");
  return {
    element: el("figure", { class: "dartboard" }, el("div", { class: "square" }, surface.element), caption),
    /** @param {Api.Study} study */
    show(study) {
      const darts = study.query?.[0];
      if (!darts?.predictions.length) return;
      const throws = throwsOf(study, darts);
      surface.draw({ only: throws.marks }, { x: [-1, 1], y: [-1, 1] });
      setText(caption, throws.caption);
    },
  };
}
