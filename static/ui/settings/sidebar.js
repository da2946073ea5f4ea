/** The column of settings, with its help. */
import { el, fill } from "../../lib/dom.js";

/**
 * A strip that explains whichever control inside `region` is pointed at, touched or focused.
 * A control takes part through its `data-topic` and `data-help` attributes.
 * @param {HTMLElement} region
 */
function helpStrip(region) {
  const strip = el("p", { class: "help" }, "Point at any setting to read what it does.");
  /** @param {Event} event */
  const explain = ({ target }) => {
    const control = target instanceof Element ? target.closest("[data-help]") : null;
    if (!(control instanceof HTMLElement)) return;
    fill(strip, el("b", {}, `${control.dataset.topic}. `), control.dataset.help);
  };
  region.addEventListener("pointerover", explain);
  region.addEventListener("focusin", explain);
  return strip;
}

/** @param {...HTMLElement} sections */
export function sidebarOf(...sections) {
  const region = el("div", { class: "sections" }, ...sections);
  return el("aside", { class: "sidebar", "aria-label": "Settings" }, region, helpStrip(region));
}
