import { el, newId } from "../lib/dom.js";
import { effect } from "../lib/signal.js";

/**
 * One choice among a few, as radio buttons, which the browser makes work from the keyboard.
 * @template {string} T
 * @param {string} label
 * @param {string} look a class: "segments", "tabs", "pills" or "thumbnails"
 * @param {{value: T, title: string, help?: string, content?: Node}[]} options
 * @param {(value: T) => void} onChoose
 */
export function choices(label, look, options, onChoose) {
  const name = newId();
  const inputs = options.map(({ value, title }) =>
    el("input", { type: "radio", name, value, "aria-label": title, onchange: () => onChoose(value) }),
  );
  const labels = options.map(({ title, help, content }, i) =>
    el("label", { "data-help": help, "data-topic": title }, inputs[i], content ?? el("span", {}, title)),
  );
  return {
    element: el("div", { class: `choices ${look}`, role: "radiogroup", "aria-label": label }, ...labels),
    /** @param {string} value */
    show(value) {
      for (const input of inputs) input.checked = input.value === value;
    },
  };
}

/**
 * One choice among many, as a menu that is tied to a signal.
 * @template {string} T
 * @param {string} label
 * @param {import("../lib/signal.js").Signal<T>} signal
 * @param {readonly T[]} values
 * @param {(value: T) => string} nameOf
 */
export function menu(label, signal, values, nameOf) {
  const onchange = () => signal.set(values[select.selectedIndex]);
  const select = el(
    "select",
    { "aria-label": label, onchange },
    ...values.map((value) => el("option", { value }, nameOf(value))),
  );
  effect([signal], () => {
    select.value = signal.value;
  });
  return select;
}
