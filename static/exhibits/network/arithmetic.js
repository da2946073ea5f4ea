/** The steps of backpropagation, and the sums in each, in words. */
import { className, measured } from "../../lib/format.js";
import { argmax } from "../../lib/numbers.js";
import { layerName } from "./wiring.js";

/** @import { Part } from "./wiring.js" */

/** @typedef {Api.Views["backprop"]} View */
/** @typedef {{way: "forward" | "loss" | "back", layer: number}} Stage layer 0 is the inputs */

const TERMS_WRITTEN = 2;

/**
 * The inputs, each layer forward, the loss, and each layer back.
 * @param {View} view
 */
export const stagesOf = ({ layers }) => 2 * layers.length + 2;

/** @type {(view: View, step: number) => Stage} */
export function stageOf(view, step) {
  const last = view.layers.length;
  if (step <= last) return { way: "forward", layer: step };
  return step === last + 1
    ? { way: "loss", layer: last }
    : { way: "back", layer: Math.max(1, stagesOf(view) - step) };
}

/** @type {(view: View, stage: Stage) => string} */
export function titleOf({ layers }, { way, layer }) {
  const name = layerName(layer, layers.length + 1);
  if (way === "loss") return "The loss";
  return layer === 0 ? name : `${way === "back" ? "Back" : "Forward"}: ${name.toLowerCase()}`;
}

/** @param {number} value */
const factor = (value) => (value < 0 ? `(${measured(value)})` : measured(value));

/** @param {number} value */
const added = (value) => `${value < 0 ? "−" : "+"} ${measured(Math.abs(value))}`;

/**
 * A sum of products. Of many, the largest are written out and the rest are added up.
 * @param {number[][]} pairs
 */
function products(pairs) {
  const written = pairs.length > TERMS_WRITTEN + 1 ? TERMS_WRITTEN : pairs.length;
  const sorted =
    written < pairs.length ? pairs.toSorted(([a, b], [c, d]) => Math.abs(c * d) - Math.abs(a * b)) : pairs;
  const terms = sorted.slice(0, written).map(([a, b], i) => `${i ? added(a) : measured(a)} × ${factor(b)}`);
  const rest = sorted.slice(written);
  if (rest.length) terms.push(`${added(rest.reduce((sum, [a, b]) => sum + a * b, 0))} (${rest.length} more)`);
  return terms.join(" ");
}

/**
 * The lines that work out one unit's numbers at this stage.
 * @type {(view: View, stage: Stage, part: Part, labels: Api.Label[] | null) => string[]}
 */
export function working(view, { way, layer }, { unit, from }, labels) {
  const { layers, probability, target } = view;
  /** @param {number} place */
  const classAt = (place) => className(labels?.[view.classes?.[place] ?? 0] ?? "");
  if (layer === 0) {
    const scaled = view.standardized ? "standardized " : "";
    const answer = probability ? `is of ${classAt(target)}` : `has ${scaled}y = ${measured(target)}`;
    return [
      `The ringed point ${answer}. These are its ${scaled}inputs.`,
      "Click the plot to follow another point.",
    ];
  }
  const { weights, sums, outputs, slopes, blame, gradient } = layers[layer - 1];
  const [before, units, after] = [layers[layer - 2]?.outputs ?? view.inputs, sums.length, layers[layer]];
  if (way === "forward") {
    const pairs = before.map((input, i) => [weights[i * units + unit], input]);
    const bias = added(weights[before.length * units + unit]);
    const sum = `z = ${products(pairs)} ${bias} (bias) = ${measured(sums[unit])}`;
    const bent = after
      ? `Its output is ${view.activation.toLowerCase()}(z) = ${measured(outputs[unit])}`
      : "An output is not bent";
    return ["Each weight times its input, plus the bias:", sum, `${bent}.`];
  }
  if (way === "loss") {
    if (!probability)
      return [`The squared miss: (${measured(outputs[0])} ${added(-target)})² = ${measured(view.loss)}.`];
    const squashed =
      units > 1
        ? "The softmax turns the outputs into probabilities."
        : `sigmoid(${measured(outputs[0])}) = ${measured(probability[1])} is the probability of ${classAt(1)}.`;
    return [
      squashed,
      `The right answer, ${classAt(target)}, gets p = ${measured(probability[target])}.`,
      `The loss is −ln p = ${measured(view.loss)}.`,
    ];
  }
  const source = from ?? argmax(before.map(Math.abs));
  const product = `${measured(before[source])} × ${factor(blame[unit])} = ${measured(gradient[source * units + unit])}`;
  const byWeight = `A weight's gradient is its input × δ: ${product}.`;
  if (after) {
    const pairs = after.blame.map((delta, k) => [after.weights[unit * after.blame.length + k], delta]);
    const sum = `δ = [${products(pairs)}] × ${measured(slopes[unit])} = ${measured(blame[unit])}`;
    return ["Each weight out times its δ, all times this neuron's slope:", sum, byWeight];
  }
  const place = units > 1 ? unit : 1;
  const miss = probability
    ? `probability − truth = ${measured(probability[place])} − ${Number(place === target)}`
    : `2 × (${measured(outputs[0])} ${added(-target)})`;
  return [
    "δ is the loss's derivative by a neuron's sum z.",
    `δ = ${miss} = ${measured(blame[unit])}`,
    byWeight,
  ];
}
