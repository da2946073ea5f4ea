import { el, setText } from "../../../lib/dom.js";
import { chosen } from "../../../lib/format.js";
import { linkButton } from "../../buttons.js";

const ROUND_NUMBERS = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8];
const ROUNDER_NUMBERS = [1, 2, 3, 5];
/** The name of a null that stands for some value within the slider's range, and not for one beyond its end. */
const AUTOMATIC = "Automatic";

/**
 * The values that a slider stops at: round numbers, so that a setting can be read out and found again.
 * @param {import("../schema.js").Field} field
 * @param {number[]} range
 * @returns {(number | null)[]}
 */
function stopsOf({ schema, control, nullable }, [low, high]) {
  const whole = schema.type === "integer";
  const inner = [];
  if (control.log) {
    const multiples = high / low > 2000 && !control.fine ? ROUNDER_NUMBERS : ROUND_NUMBERS;
    for (let power = Math.floor(Math.log10(low || 1)); 10 ** power < high; power++) {
      inner.push(...multiples.map((multiple) => Number(`${multiple}e${power}`)));
    }
  } else {
    const step = Math.max(whole ? 1 : 0, 10 ** Math.ceil(Math.log10((high - low) / 200)));
    for (let i = Math.ceil(low / step); i * step < high; i++) inner.push(Number((i * step).toPrecision(10)));
  }
  const stops = [low, high, ...inner, schema.default ?? low].filter(
    (stop) => stop >= low && stop <= high && (!whole || Number.isInteger(stop)),
  );
  const ascending = [...new Set([...stops, ...(control.zero ? [0] : [])])].sort((a, b) => a - b);
  return nullable && control.null !== AUTOMATIC ? [...ascending, null] : ascending;
}

/**
 * A slider's range, moved by powers of ten until a value lies well inside: Automatic may be in any unit.
 * @param {import("../schema.js").Field} field
 */
function rangeOf({ schema, control }, value = 0) {
  const [low, high] = control.slider ?? [schema.minimum ?? 0, schema.maximum ?? 1];
  if (!value) return [low, high];
  const [least, most] = control.log ? [10 * low, high / 10] : [high / 50, high / 2];
  const power =
    Math.max(0, Math.ceil(Math.log10(value / most))) + Math.min(0, Math.floor(Math.log10(value / least)));
  const moved = [low, high].map((edge) => Number((edge * 10 ** power).toPrecision(6)));
  return moved[0] >= (schema.minimum ?? 0) && moved[1] <= (schema.maximum ?? 1) ? moved : [low, high];
}

/**
 * Shows how far along a range input is, for the stylesheet to fill its track.
 * @param {HTMLInputElement} input
 * @param {number} position
 * @param {string} text what the position means
 */
export function placeThumb(input, position, text) {
  input.value = String(position);
  input.style.setProperty("--filled", String(position / (Number(input.max) || 1)));
  input.setAttribute("aria-valuetext", text);
}

/**
 * To three digits, unless that would turn a share just below 1 into 1.
 * @param {number} value
 */
const rounded = (value) => chosen(Number(value.toPrecision(value > 0.999 && value < 1 ? 6 : 3)));

/** @type {import("./index.js").Widget} */
export const slider = {
  suits: ({ schema }) => schema.type === "number" || schema.type === "integer",

  create({ field, title, attributes, set }) {
    let stops = stopsOf(field, rangeOf(field));
    const oninput = () => set(stops[input.valueAsNumber]);
    const input = el("input", { ...attributes, type: "range", max: stops.length - 1, oninput });
    const readout = el("span", { class: "readout" });
    const automatic = field.control.null === AUTOMATIC;
    const reset = linkButton("Reset", () => {
      set(null);
      input.focus();
    });
    reset.title = reset.ariaLabel = `Reset ${title} to automatic`;
    /** Where the thumb stands. Until a fit says which value is automatic, that is a guess. */
    let position = stops[0] === 0 ? 0 : stops.length >> 1;
    return {
      beside: automatic ? el("span", {}, el("small", {}, reset), "\u2003", readout) : readout,
      below: input,
      show(value, _, fitted) {
        const inForce = automatic ? (value ?? fitted) : value;
        const outside = value !== null && (value < Number(stops[0]) || value > Number(stops.at(-1)));
        if (automatic && inForce !== undefined && (value === null || outside)) {
          stops = stopsOf(field, rangeOf(field, inForce));
          input.max = String(stops.length - 1);
        }
        if (inForce !== undefined) {
          const distances = stops.map((stop) =>
            stop === inForce ? -1 : Math.abs((stop ?? Infinity) - inForce),
          );
          position = distances.indexOf(Math.min(...distances));
        }
        const unset = fitted === undefined ? (field.control.null ?? "None") : `Auto: ${rounded(fitted)}`;
        const text = value === null ? unset : chosen(value);
        placeThumb(input, position, text);
        setText(readout, text);
        reset.hidden = value === null;
      },
    };
  },
};
