/** Plotly takes longer to start than all the rest of the page, so the first picture does not wait for it. */
import { online } from "../api/connection.js";
import { el } from "../lib/dom.js";
import { Signal } from "../lib/signal.js";

export const plotlyLoaded = new Signal(false);

/** @type {HTMLElement | null} */
let script = null;

export function loadPlotly() {
  const onerror = () => {
    script?.remove();
    script = null;
  };
  const onload = () => plotlyLoaded.set(true);
  script ??= document.head.appendChild(el("script", { src: "vendor/plotly.min.js", onload, onerror }));
}

online.watch(() => online.value && loadPlotly());
