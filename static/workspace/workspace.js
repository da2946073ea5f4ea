/** What every tab of fitted models has: settings, the plot and its timeline, cards and the bottom line. */
import { el } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { asPlotted, currentData } from "./current-data.js";
import { OwnData } from "./own-data/own-data.js";
import { isBlank } from "./own-data/source.js";
import { progress } from "./progress.js";
import { addRunTables } from "./run-tables.js";
import { sidebar } from "./sidebar.js";
import { stage } from "./stage.js";
import { transport } from "./transport.js";
import { verdict } from "./verdict.js";

/** @import { Experiment } from "./experiment.js" */

/**
 * @param {import("./router.js").Host} host
 * @param {Experiment} experiment
 * @param {import("./stage.js").ModelScene} modelScene
 * @param {HTMLElement[]} cards
 * @param {(frame: Api.Fit) => string} [phaseOf] what a step does, if that has a name
 * @returns {import("./router.js").Workspace & {surface: import("../plot/surface.js").Surface}} and its main plot
 */
export function workspaceOf(host, experiment, modelScene, cards, phaseOf) {
  const { task, spec, window, picked, options, player, run, trainer } = experiment;
  const own = new OwnData(experiment, () => experiment.entry("data").title);
  const { parts, surface } = stage(experiment, own, modelScene);
  const element = el(
    "div",
    { class: "workspace" },
    el(
      "section",
      { class: "stage", "aria-label": "Plot" },
      ...parts,
      progress(experiment),
      transport(experiment, phaseOf),
    ),
    verdict(experiment, host.remember),
    sidebar(experiment, own),
    el("div", { class: "readings" }, ...cards),
  );

  addRunTables(element, experiment);
  effect([spec, experiment.threshold, window, picked, options, player.rest], host.onChange);
  effect([spec, experiment.sample, host.visible], () => {
    if (host.visible.value && task !== "unsupervised" && !isBlank(spec.value.data))
      currentData.set(asPlotted(experiment));
  });
  effect([trainer.early], () => element.classList.toggle("early", Boolean(trainer.early.value)));
  effect([spec, run, trainer.busy], () => {
    element.classList.toggle("no-points", isBlank(spec.value.data));
    const phase = experiment.settled && trainer.busy.value ? "streaming" : run.value?.phase;
    element.dataset.phase = trainer.current ? phase : "outdated";
  });
  return {
    element,
    surface,
    experiment,
    save: (brief) => experiment.save(brief),
    restore: (saved) => experiment.restore(saved),
  };
}
