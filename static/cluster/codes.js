/** One-hot against distributed: the same few points, as a clustering describes them and as PCA does. */

import { ask } from "../api/client.js";
import { problemsOf } from "../api/connection.js";
import { untilOf } from "../api/grid.js";
import { el, fill } from "../lib/dom.js";
import { fixed, measured } from "../lib/format.js";
import { inWords, problemLine } from "../lib/problems.js";
import { effect } from "../lib/signal.js";
import { Latest } from "../lib/timing.js";
import { classColour } from "../plot/palette.js";
import { AXES } from "./components.js";
import { LETTERS } from "./plot.js";

const POINTS = 6;
const USUAL_K = 4;

/**
 * @param {string} title
 * @param {number[][]} codes
 * @param {(unit: number) => string} colourOf
 * @param {(value: number) => string} written
 */
function table(title, codes, colourOf, written) {
  const largest = Math.max(...codes.flat().map(Math.abs)) || 1;
  const rows = codes.map((code, i) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, LETTERS[i]),
      ...code.map((value, unit) =>
        el(
          "td",
          { style: `--unit: var(--${colourOf(unit)}); --depth: ${(55 * Math.abs(value)) / largest}%` },
          written(value),
        ),
      ),
    ),
  );
  return el("table", { class: codes[0].length > 8 && "narrow" }, el("caption", {}, title), ...rows);
}

/**
 * @param {import("./experiment.js").Clustering} experiment
 * @param {import("../lib/signal.js").Signal<boolean>} shown
 */
export function codes({ run, frame, lettered, player }, shown) {
  const [element, latest] = [el("div", { class: "codes" }), new Latest()];
  effect([run, shown], () =>
    lettered.set(shown.value ? [...(run.value?.sample.data.train.x.keys() ?? [])].slice(0, POINTS) : []),
  );
  effect([frame, shown, player.playing], async () => {
    const signal = latest.start();
    element.classList.add("stale");
    if (!shown.value || !run.value || !frame.value || player.playing.value) return;
    const { sample, spec } = run.value;
    const { x } = sample.data.train;
    const request = { ...spec, grid: null, query: x.slice(0, POINTS) };
    const clustering = spec.model.k
      ? { until: untilOf(frame.value) }
      : { model: { kind: "kmeans", k: Math.min(USUAL_K, x.length) } };
    try {
      /** @type {number[][][]} */
      const [clusters, components] = await Promise.all(
        [clustering, { model: { kind: "pca", components: 2 } }].map(
          async (own) => (await ask("fit", { ...request, ...own }, signal)).query.code,
        ),
      );
      const [k, soft] = [clusters[0].length, spec.model.kind === "gaussian_mixture"];
      const local = soft
        ? `A mixture shares one unit of weight among its ${k} clusters, and most points give it all to one.`
        : `One-hot: ${k} numbers tell only ${k} kinds of point apart, and any two kinds look equally different.`;
      fill(
        element,
        el(
          "div",
          {},
          table(soft ? "Soft one-hot: the mixture" : "One-hot: k-means", clusters, classColour, (value) =>
            value % 1 ? fixed(value, k > 8 ? 0 : 2) : String(value),
          ),
          table(
            "Distributed: PCA",
            components,
            (unit) => AXES[unit].colour,
            (value) => measured(value, 2),
          ),
        ),
        el(
          "p",
          { class: "note" },
          `${local} Distributed: every number says something of every point, so similar points get similar codes.`,
        ),
      );
    } catch (error) {
      if (signal.aborted) return;
      fill(element, problemLine(inWords(problemsOf(error))));
    }
    element.classList.remove("stale");
  });
  return element;
}
