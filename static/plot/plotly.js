/** Plotly takes longer to start than all the rest of the page, so the first picture does not wait for it. */
import { online } from "../api/connection.js";
import { el } from "../lib/dom.js";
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
    const script = document.head.appendChild(el("script", { src: "vendor/plotly.min.js", onload, onerror }));
  });
  return loading;
}

online.watch(() => online.value && loadPlotly());
