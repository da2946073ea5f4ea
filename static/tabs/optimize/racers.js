/** How each optimizer of a race is named and drawn, and where it stands at a step. */
import { chosen } from "../../lib/format.js";
import { classShape, colour } from "../../plot/palette.js";
import { choiceName } from "../../ui/settings/widgets/menu.js";

/** @import { OptimizeState, Run } from "./state.js" */

/** @typedef {ReturnType<typeof standings>[number]} Standing */

/**
 * Optimizers differ in shape as well as in colour.
 * @param {number} index
 */
export const lookOf = (index) => ({ colour: `racer-${index}`, shape: classShape(index) });

/**
 * @param {OptimizeState} state
 * @param {Api.Settings} racer
 */
export function ruleName({ fields }, { optimizer }) {
  return choiceName(fields.racer.fields?.find(({ name }) => name === "optimizer") ?? fields.racer, optimizer);
}

/**
 * The rule's name, with what sets this optimizer apart from another of the same rule.
 * @param {OptimizeState} state
 * @param {Api.Settings[]} racers
 * @param {number} index
 */
function nameOf(state, racers, index) {
  const racer = racers[index];
  const alike = racers.filter(({ optimizer }) => optimizer === racer.optimizer);
  const marks = {
    learning_rate: `rate ${chosen(racer.learning_rate)}`,
    batch_size: racer.batch_size ? `batch ${chosen(racer.batch_size)}` : "all points",
    schedule: racer.schedule,
  };
  const telling = Object.entries(marks).filter(([key]) => alike.some((other) => other[key] !== racer[key]));
  return [ruleName(state, racer), ...telling.map(([, mark]) => mark)].join(", ");
}

/**
 * @param {OptimizeState} state
 * @param {Run} run
 */
export function standings(state, { paths, details, racers }, step = state.player.frame.value?.step ?? 0) {
  return paths.map((path, index) => {
    const last = path.length / 2 - 1;
    const at = Math.min(step, last);
    /** @param {Api.TypedArray} pairs */
    const here = (pairs) => [pairs[2 * at], pairs[2 * at + 1]];
    const { status, loss, gradient, momentum, step_size } = details[index];
    const look = lookOf(index);
    return {
      ...look,
      paint: () => colour(look.colour),
      label: nameOf(state, racers, index),
      selected: index === state.selected.value,
      racer: racers[index],
      path,
      details: details[index],
      at,
      diverged: status === "diverged" && at === last,
      point: here(path),
      loss: loss[at],
      gradient: here(gradient),
      momentum: momentum && here(momentum),
      stepSize: here(step_size),
    };
  });
}

/**
 * In the order to paint them: the selected one on top.
 * @param {Standing[]} all
 */
export const selectedLast = (all) => all.toSorted((a, b) => Number(a.selected) - Number(b.selected));

/**
 * @param {Standing} standing
 * @returns {import("../../plot/marks.js").Stroke}
 */
export const strokeOf = ({ colour, selected }) => ({
  colour,
  width: selected ? 2.6 : 1.7,
  opacity: selected ? 1 : 0.85,
});
