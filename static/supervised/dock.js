/** The side panels, one shown at a time. */
import { choices } from "../lib/choices.js";
import { el } from "../lib/dom.js";
import { effect, Signal } from "../lib/signal.js";
import { PANELS } from "../panels/index.js";

/** @param {import("./experiment.js").Experiment} experiment */
export function dock(experiment) {
  const open = experiment.option(
    "panel",
    PANELS.map(({ id }) => id),
  );
  const picker = choices(
    "Panel",
    "tabs",
    PANELS.map(({ id, title }) => ({ value: id, title })),
    (id) => open.set(id),
  );
  const bodies = PANELS.map(({ id, title, create }) => {
    const shown = new Signal(false);
    const body = el(
      "div",
      { class: "panel", role: "region", "aria-label": title, "data-panel": id },
      create(experiment, shown),
    );
    effect([open, experiment.visible], () => {
      body.hidden = open.value !== id;
      shown.set(open.value === id && experiment.visible.value);
    });
    return body;
  });
  effect([open], () => picker.show(open.value));
  return el("section", { class: "card dock" }, picker.element, ...bodies);
}
