/** What every tab of fitted models has: settings, the plot and its timeline, cards and the bottom line. */
import { el } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { OwnData } from "../own/index.js";
import { isBlank } from "../own/source.js";
import { tabbedCard } from "../shell/tabbed.js";
import { asPlotted, currentData } from "./current.js";
import { progress } from "./progress.js";
import { sidebar } from "./sidebar.js";
import { stage } from "./stage.js";
import { offerTables } from "./tables.js";
import { transport } from "./transport.js";
import { verdict } from "./verdict.js";

/** @import { Experiment } from "./experiment.js" */

/**
 * The card of side panels.
 * @template {Experiment} State
 * @param {import("../shell/tabbed.js").Panel<State>[]} panels
 * @param {State} experiment
 */
export function dock(panels, experiment) {
  const ids = panels.map(({ id }) => id);
  return tabbedCard(panels, experiment, experiment.option("panel", ids), experiment.visible);
}

/**
 * @param {import("../shell/router.js").Host} host
 * @param {Experiment} experiment
 * @param {HTMLElement[]} cards
 * @param {(frame: Api.Fit) => string} [phaseOf] what a step does, if that has a name
 * @returns {import("../shell/router.js").Workspace}
 */
export function workspaceOf(host, experiment, cards, phaseOf) {
  const { task, spec, window, picked, options, player, run, trainer } = experiment;
  const own = new OwnData(experiment, () => experiment.entry("data").title);
  const element = el(
    "div",
    { class: "workspace" },
    el(
      "section",
      { class: "stage", "aria-label": "Plot" },
      ...stage(experiment, own),
      progress(experiment),
      transport(experiment, phaseOf),
    ),
    verdict(experiment, host.remember),
    sidebar(experiment, own),
    el("div", { class: "readings" }, ...cards),
  );

  offerTables(element, experiment);
  effect([spec, window, picked, options, player.rest], host.onChange);
  effect([spec, host.visible], () => {
    if (host.visible.value && task !== "unsupervised" && !isBlank(spec.value.data))
      currentData.set(asPlotted(experiment.request().data, experiment.axesOf(spec.value).columns));
  });
  effect([spec, run, trainer.busy], () => {
    element.classList.toggle("no-points", isBlank(spec.value.data));
    const phase = experiment.settled && trainer.busy.value ? "streaming" : run.value?.phase;
    element.dataset.phase = trainer.current ? phase : "outdated";
  });
  return { element, save: (brief) => experiment.save(brief), restore: (saved) => experiment.restore(saved) };
}
