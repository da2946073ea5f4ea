/** Plotly is the page's largest file. It comes beside the modules, and only the charts wait for it. */
import { online } from "../api/connection.js";
import { byId, el } from "../lib/dom.js";
import { Signal } from "../lib/signal.js";

export const plotlyLoaded = new Signal(false);

/** @type {Promise<boolean> | null} */
let loading = null;

/** Resolves to whether it came. After a failure, the next call tries again. */
export function loadPlotly() {
  loading ??= new Promise((resolve) => {
    const onerror = () => {
      script.remove();
      loading = null;
      resolve(false);
    };
    const onload = () => {
      plotlyLoaded.set(true);
      resolve(true);
    };
    const src = byId("plotly").getAttribute("href");
    const script = document.head.appendChild(el("script", { src, onload, onerror }));
  });
  return loading;
}

online.watch(() => online.value && loadPlotly());
