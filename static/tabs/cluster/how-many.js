/** How many clusters, or components? The elbow and the silhouette against k; for PCA, the explained variance. */

import { Study } from "../../api/study.js";
import { el, setText } from "../../lib/dom.js";
import { measured, percent } from "../../lib/format.js";
import { argmax, clamp } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { bars } from "../../plot/bars.js";
import { Chart, lineTrace, ruleAt } from "../../plot/chart.js";
import { addExportTable } from "../../ui/export-tables.js";
import { studyStatus } from "../../ui/study-status.js";
import { follow } from "../../workspace/follow.js";
import { AXES } from "./components.js";

/** @import { ClusterState } from "./state.js" */

const MARGINS = { l: 3, r: 0.9, t: 0.3, b: 1.3 };
const MOST_BARS = 10;
const NO_BIC = "BIC is left out where a Gaussian has collapsed or has too few points.";

/**
 * @param {Api.Elbow["rows"]} rows
 * @param {"inertia" | "silhouette" | "bic"} name
 * @param {number} largest
 * @param {number} k the present choice
 */
function figure(rows, name, largest, k) {
  const stroke = { colour: name === "silhouette" ? "variance" : "ink", width: 2 };
  const trace = lineTrace(
    rows.map((row) => row.k),
    rows.map((row) => row[name]),
    stroke,
  );
  return {
    traces: [{ ...trace, mode: "lines+markers" }],
    x: { range: [0.7, largest + 0.3], dtick: largest > 12 ? 5 : 1, showgrid: false },
    y: { nticks: 4, rangemode: name === "bic" ? "normal" : "tozero" },
    shapes: [ruleAt(k)],
  };
}

/**
 * @param {ClusterState} experiment
 * @param {import("../../lib/signal.js").Signal<boolean>} shown
 */
function againstK(experiment, shown) {
  const { run } = experiment;
  /** @type {Study<Api.Elbow>} */
  const study = new Study("elbow");
  const charts = [
    new Chart("The fit against k", MARGINS, 150),
    new Chart("The silhouette against k", MARGINS, 150),
  ];
  const heading = el("h3");
  const request = () => {
    const { data, model, seed } = run.value?.spec ?? experiment.request();
    // However the plot's clustering was started, each k gets the usual number of tries.
    const { k, centers, keep, starts, init, ...rest } = model;
    return {
      data,
      model: rest,
      seed,
      largest_k: clamp(5 * Math.ceil((Math.max(k, data.groups ?? 0) + 2) / 5), 10, 100),
    };
  };
  const status = studyStatus(study, () => study.reset());
  const wanted = () => shown.value && Boolean(run.value?.spec.model.k);
  const element = el(
    "div",
    { class: "against-k" },
    heading,
    el("div", {}, charts[0].element),
    el("h3", {}, "Silhouette", el("span", {}, "higher is better")),
    el("div", {}, charts[1].element),
    status.element,
    status.notes,
  );

  follow(study, experiment, shown, [], () => (wanted() ? request() : null));
  effect([run, shown, study.frame, study.state], () => {
    if (!wanted()) return;
    const [asked, k] = [request(), run.value?.spec.model.k];
    const rows = (study.answers(asked) && study.frame.value?.rows) || [];
    const mixture = asked.model.kind === "gaussian_mixture";
    heading.replaceChildren(
      mixture ? "BIC" : "Inertia",
      el("span", {}, mixture ? "lower is better" : "look for the elbow, where it stops falling fast"),
    );
    for (const [i, name] of /** @type {const} */ ([mixture ? "bic" : "inertia", "silhouette"]).entries()) {
      charts[i].element.classList.toggle("stale", !rows.length);
      if (rows.length) charts[i].draw(() => figure(rows, name, asked.largest_k, k));
    }
    const best = rows[argmax(rows.map(({ silhouette }) => silhouette ?? -1))];
    const scored = rows.filter(({ bic }) => bic !== null);
    const leanest = scored.length
      ? `; BIC is lowest at ${scored[argmax(scored.map(({ bic }) => -Number(bic)))].k}`
      : "";
    const gaps = mixture && scored.length < rows.length ? ` ${NO_BIC}` : "";
    const summary = best?.silhouette
      ? `The silhouette peaks at k = ${best.k}, with ${measured(best.silhouette, 2)}${leanest}.${gaps}`
      : "";
    status.show(rows.length ? study.frame.value : null, rows.length, asked.largest_k, summary);
  });
  addExportTable(element, "Against k", () =>
    study.answers(request()) ? study.frame.value?.rows.map((row) => ({ ...row })) : null,
  );
  return element;
}

/**
 * @param {ClusterState} experiment
 * @param {import("../../lib/signal.js").Signal<boolean>} shown
 */
export function howMany(experiment, shown) {
  const [clusters, shares, rest] = [againstK(experiment, shown), bars(), el("p", { class: "note" })];
  const components = el(
    "div",
    { class: "variances" },
    el("h3", {}, "Explained variance", el("span", {}, "and its share")),
    shares.element,
    rest,
  );
  const rows = () => {
    const details = experiment.details;
    if (details?.kind !== "pca") return [];
    return details.explained_variance.map((variance, k) => ({
      component: k + 1,
      variance,
      share: details.explained_variance_ratio[k],
      kept: k < details.kept,
    }));
  };
  effect([experiment.frame], () => {
    const all = rows();
    [clusters.hidden, components.hidden] = [all.length > 0, !all.length];
    shares.show(
      all.slice(0, MOST_BARS).map(({ component, variance, share, kept }) => ({
        label: `PC\u00a0${component}`,
        value: share,
        text: `${measured(variance)} · ${percent(share)}`,
        colour: kept ? (AXES[component - 1]?.colour ?? "muted") : "track",
      })),
    );
    const others = all.slice(MOST_BARS);
    const left = others.length
      ? ` The other ${others.length} hold ${percent(others.reduce((sum, { share }) => sum + share, 0))}.`
      : "";
    setText(
      rest,
      `${all.some(({ kept }) => !kept) ? "Pale components are not kept." : "Every component is kept."}${left}`,
    );
  });
  addExportTable(components, "Components", rows);
  return el("div", { class: "study" }, clusters, components);
}
