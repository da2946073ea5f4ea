/** The keys of a legend. */
import { el, fill, picture } from "../lib/dom.js";
import { className } from "../lib/format.js";
import { same } from "../lib/objects.js";
import { instruction } from "../ui/panel-parts.js";
import { classColour, classShape, clusterShape } from "./palette.js";

/**
 * @typedef {{label: string, shape: string, colour: string, hollow?: boolean, ringed?: boolean, howTo?: string}} ShapeKey
 * @typedef {{label: string, stroke: import("./marks.js").Stroke, howTo?: string}} LineKey
 * @typedef {{label: string, colours: string[], ends: string[]}} ScaleKey
 * @typedef {ShapeKey | LineKey | ScaleKey} Key
 */

/**
 * @param {Api.Label} label
 * @param {number} index
 * @returns {ShapeKey}
 */
export const classKey = (label, index) => ({
  label: className(label),
  shape: classShape(index),
  colour: classColour(index),
});

/**
 * @param {number} index
 * @returns {ShapeKey}
 */
export const clusterKey = (index) => ({ ...classKey(`Cluster ${index}`, index), shape: clusterShape(index) });

/** @param {ShapeKey | LineKey} key */
export function swatch(key) {
  if ("shape" in key) {
    const paint = `var(--${key.colour})`;
    const style = key.hollow ? `fill: none; stroke: ${paint}; stroke-width: .35` : `fill: ${paint}`;
    return picture("-1.5 -1.5 3 3", key.shape, { class: key.ringed ? "swatch ringed" : "swatch", style });
  }
  const { colour, width, dash = [], opacity = 1 } = key.stroke;
  return picture("0 -6 20 12", "M0 0H20", {
    class: "swatch line",
    style: `stroke: var(--${colour}); stroke-width: ${width}; opacity: ${Math.max(opacity, width > 5 ? 0 : 0.5)}`,
    "stroke-dasharray": dash.join(" ") || "none",
  });
}

/** @param {Key} key */
export function keyElement(key) {
  if (!("colours" in key))
    return el(
      "span",
      { class: "key" },
      swatch(key),
      el(
        "span",
        { class: "name", title: key.label.length > 20 && key.label },
        key.label,
        key.howTo && instruction(`: ${key.howTo}`),
      ),
    );
  const gradient = `linear-gradient(to right, ${key.colours.map((name) => `var(--${name})`)})`;
  const bar = el("span", { class: "scale", style: `background: ${gradient}` });
  return el(
    "span",
    { class: "key" },
    key.label && el("b", { class: "name" }, key.label),
    key.ends[0],
    bar,
    key.ends[1],
  );
}

export function legend() {
  const element = el("div", { class: "legend" });
  /** @type {Key[]} */
  let shown = [];
  return {
    element,
    /** @param {Key[]} keys */
    show(keys) {
      if (!same(keys, shown)) fill(element, ...keys.map(keyElement));
      shown = keys;
    },
  };
}
