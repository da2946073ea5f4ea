/** Labelled horizontal bars on one scale. They are updated in place, so they glide as numbers settle. */
import { el, fill, setText } from "../lib/dom.js";
import { extent, shareOf } from "../lib/numbers.js";

/**
 * @typedef {object} Bar
 * @property {string} label
 * @property {string} text its value in words
 * @property {number} value may be negative
 * @property {string} colour a name in the palette
 * @property {number} [from] where it starts, if not at zero
 * @property {number | null} [margin] half the length of a whisker around its end
 * @property {number | null} [tick] a value to compare with
 * @property {string} [help]
 */

function barRow() {
  const [label, text, body, whisker, tick, zero] = ["label", "text", "body", "whisker", "tick", "zero"].map(
    (part) => el("span", { class: `bar-${part}` }),
  );
  const track = el("span", { class: "bar-track" }, zero, body, whisker, tick);
  return { element: el("div", { class: "bar" }, label, track, text), label, text, body, whisker, tick, zero };
}

/** @param {Bar} bar */
function spansOf({ from = 0, value, margin, tick }) {
  const end = from + value;
  return {
    zero: [0],
    body: [from, end],
    whisker: margin ? [end - margin, end + margin] : [],
    tick: typeof tick === "number" ? [tick] : [],
  };
}

export function bars() {
  const element = el("div", { class: "bars" });
  /** @type {ReturnType<typeof barRow>[]} */
  let rows = [];
  return {
    element,
    /** @param {Bar[]} list */
    show(list) {
      if (rows.length !== list.length) {
        rows = list.map(barRow);
        fill(element, ...rows.map((row) => row.element));
      }
      const [low, high] = extent(...list.flatMap((bar) => Object.values(spansOf(bar))));
      for (const [i, bar] of list.entries()) {
        const row = rows[i];
        setText(row.label, bar.label);
        setText(row.text, bar.text);
        row.element.title = bar.help ?? "";
        row.element.style.setProperty("--bar", `var(--${bar.colour})`);
        row.body.classList.toggle("negative", bar.value < 0);
        for (const [name, span] of Object.entries(spansOf(bar))) {
          const part = row[/** @type {"body"} */ (name)];
          const [left, right] = extent(span).map((end) => 100 * shareOf([low, high > low ? high : 1], end));
          part.hidden = !span.length;
          part.style.cssText = span.length ? `left: ${left}%; width: ${right - left}%` : "";
        }
      }
    },
  };
}
