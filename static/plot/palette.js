/** Colours and shapes. A colour is named by its custom property in styles/theme.css. */
import { clamp } from "../lib/numbers.js";
import { theme } from "../ui/theme.js";

/** One a class, as SVG paths of about equal area around the origin. */
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
  "M0-1.3L1.25.9H-1.25z",
  "M-.9-.9H.9V.9H-.9z",
  "M0-1.3L1.2 0L0 1.3L-1.2 0z",
  "M0 1.3L1.25-.9H-1.25z",
  "M-.45-1.2h.9v.75h.75v.9H.45v.75h-.9V.45h-.75v-.9h.75z",
  "M0-1.4L.45-.55L1.35-.4L.7.3L.85 1.2L0 .8L-.85 1.2L-.7.3L-1.35-.4L-.45-.55z",
  "M-.55-1.15L0-.6L.55-1.15l.6.6L.6 0l.55.55l-.6.6L0 .6l-.55.55l-.6-.6L-.6 0l-.55-.55z",
];
const RAMP_LEVELS = 256;

/** The colour scale of a regression surface, from low to high. */
export const VALUE_COLOURS = ["value-0", "value-1", "value-2", "value-3", "value-4"];

/** @param {number} index */
export const classColour = (index) => `class-${index % SHAPES.length}`;

/**
 * Once the colours repeat, each meets another shape.
 * @param {number} index
 */
export const classShape = (index) => SHAPES[(index + Math.floor(index / SHAPES.length)) % SHAPES.length];

/**
 * Clusters can outnumber the colours. Past those, the pairing of colour and shape shifts, so each has its own.
 * @param {number} index
 */
export const clusterShape = (index) => classShape(index + Math.floor(index / SHAPES.length));

/** @type {Map<string, string>} */
const resolved = new Map();
theme.watch(() => resolved.clear());

/**
 * A named colour in the current theme, as #rrggbb.
 * @param {string} name
 */
export function colour(name) {
  let value = resolved.get(name);
  if (value === undefined) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    resolved.set(name, value);
  }
  return value;
}

/** @param {string} name */
export const channels = (name) => [1, 3, 5].map((i) => Number.parseInt(colour(name).slice(i, i + 2), 16));

/**
 * A scale through the named colours, evenly spaced: from a share in [0, 1] to red, green and blue.
 * @param {string[]} names
 * @returns {(share: number) => number[]}
 */
export function ramp(names) {
  const stops = names.map(channels);
  const levels = Array.from({ length: RAMP_LEVELS }, (_, level) => {
    const position = (level / (RAMP_LEVELS - 1)) * (stops.length - 1);
    const below = Math.min(Math.floor(position), stops.length - 2);
    return stops[below].map((low, i) => Math.round(low + (stops[below + 1][i] - low) * (position - below)));
  });
  return (share) => levels[Math.round(clamp(share || 0, 0, 1) * (RAMP_LEVELS - 1))];
}
