/** A card of side panels, one shown at a time. */

import { el } from "../lib/dom.js";
import { effect, Signal } from "../lib/signal.js";
import { choices } from "./choices.js";

/**
 * @template State
 * @typedef {object} Panel
 * @property {string} id
 * @property {string} title
 * @property {(state: State, shown: Signal<boolean>) => HTMLElement} create it does no work while it is not shown
 */

/**
 * @template State
 * @param {Panel<State>[]} panels
 * @param {State} state what the panels are about
 * @param {Signal<string>} open the id of the one that is shown
 * @param {Signal<boolean>} visible whether the card's tab is
 */
export function tabbedCard(panels, state, open, visible) {
  const titles = panels.map(({ id, title }) => ({ value: id, title }));
  const picker = choices("Panel", "tabs", titles, (id) => open.set(id));
  const bodies = panels.map(({ id, title, create }) => {
    const shown = new Signal(false);
    const body = el(
      "div",
      { class: "panel", role: "region", "aria-label": title, "data-panel": id },
      create(state, shown),
    );
    effect([open, visible], () => {
      body.hidden = open.value !== id;
      shown.set(open.value === id && visible.value);
    });
    return body;
  });
  effect([open], () => picker.show(open.value));
  return el("section", { class: "card dock" }, picker.element, ...bodies);
}
