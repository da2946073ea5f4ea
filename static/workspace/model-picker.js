import { el } from "../lib/dom.js";

/**
 * A menu of models, grouped by the catalog's families.
 * @param {string} label
 * @param {Api.Entry[]} entries
 * @param {(kind: string) => void} onChoose
 */
export function modelPicker(label, entries, onChoose) {
  const families = [...new Set(entries.map(({ family }) => family))].map((family) =>
    el(
      "optgroup",
      { label: family },
      ...entries
        .filter((entry) => entry.family === family)
        .map(({ kind, title, description }) =>
          el("option", { value: kind, "data-topic": title, "data-help": description }, title),
        ),
    ),
  );
  const onchange = () => onChoose(element.value);
  const element = el("select", { class: "model-picker", "aria-label": label, onchange }, ...families);
  return {
    element,
    /** @param {string} kind */
    show(kind) {
      element.value = kind;
      Object.assign(element.dataset, element.selectedOptions[0]?.dataset);
    },
  };
}
