import { el, fill } from "../lib/dom.js";
import { same } from "../lib/objects.js";

/** @typedef {{name: string, text: string, help: string, colour?: string}} Score */

/** A few numbers in large type, side by side. */
export function scoreList() {
  const element = el("dl", { class: "scoreboard spread" });
  /** @type {Score[]} */
  let shown = [];
  /** @param {Score} score */
  const item = ({ name, text, help, colour = "ink" }) =>
    el(
      "div",
      { title: help, "data-score": name },
      el("dt", {}, name),
      el("dd", { style: `color: var(--${colour})` }, text),
    );
  return {
    element,
    /** @param {Score[]} scores */
    show(scores) {
      if (!same(scores, shown)) fill(element, ...scores.map(item));
      shown = scores;
    },
  };
}
