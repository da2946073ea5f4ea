import { el, fill } from "../lib/dom.js";
import { sameItems } from "../lib/objects.js";

/** @param {Api.Entry[]} entries */
const optionsOf = (entries) =>
  [...new Set(entries.map(({ family }) => family))].map((family) =>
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

/**
 * A menu of models, grouped by the catalog's families.
 * @param {string} label
 * @param {Api.Entry[]} entries
 * @param {(kind: string) => void} onChoose
 */
export function modelPicker(label, entries, onChoose) {
  const onchange = () => onChoose(element.value);
  const element = el(
    "select",
    { class: "model-picker", "aria-label": label, onchange },
    ...optionsOf(entries),
  );
  let listed = entries;
  /** @param {string} kind */
  function show(kind) {
    element.value = kind;
    Object.assign(element.dataset, element.selectedOptions[0]?.dataset);
  }
  return {
    element,
    show,
    /**
     * The user's own models come and go.
     * @param {Api.Entry[]} offered
     * @param {Api.Entry} chosen it is listed even if it is missing from those
     */
    offer(offered, chosen) {
      const next = offered.includes(chosen) ? offered : [chosen, ...offered];
      if (sameItems(next, listed)) return;
      listed = next;
      fill(element, ...optionsOf(next));
      show(chosen.kind);
    },
  };
}
