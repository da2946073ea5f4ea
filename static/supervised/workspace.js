/** The Classify and Regress tabs: settings, the plot and its timeline, errors, panels and the bottom line. */
import { el } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { OwnData } from "../own/index.js";
import { isBlank } from "../own/source.js";
import { asPlotted, currentData } from "./current.js";
import { curves } from "./curves.js";
import { dock } from "./dock.js";
import { Experiment } from "./experiment.js";
import { Pin, pinParts } from "./pin.js";
import { progress } from "./progress.js";
import { sidebar } from "./sidebar.js";
import { stage } from "./stage.js";
import { offerTables } from "./tables.js";
import { transport } from "./transport.js";
import { verdict } from "./verdict.js";

/**
 * @param {import("../shell/router.js").Host} host
 * @param {Api.Task} task
 * @param {Api.Settings} opening the settings that differ from the server's defaults
 */
export function supervisedWorkspace(host, task, opening) {
  const experiment = new Experiment(host, task, opening);
  const pin = new Pin(experiment);
  const workspace = workspaceOf(host, experiment, [curves(experiment, pin), dock(experiment)]);
  const { button, parts } = pinParts(experiment, pin);
  workspace.element.querySelector(".plot")?.after(...parts);
  return { ...workspace, tool: button };
}

/**
 * The parts that every tab of fitted models has, around its own cards.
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
    verdict(experiment),
    sidebar(experiment, own),
    el("div", { class: "readings" }, ...cards),
  );

  offerTables(element, experiment);
  effect([spec, window, picked, options, player.playing], host.onChange);
  effect([spec, host.visible], () => {
    if (host.visible.value && task !== "unsupervised" && !isBlank(spec.value.data))
      currentData.set(asPlotted(experiment.request().data, experiment.axesOf(spec.value).columns));
  });
  player.cursor.watch(() => player.playing.value || host.onChange());
  effect([spec, run, trainer.busy], () => {
    element.classList.toggle("no-points", isBlank(spec.value.data));
    const phase = experiment.settled && trainer.busy.value ? "streaming" : run.value?.phase;
    element.dataset.phase = trainer.current ? phase : "outdated";
  });
  return { element, save: () => experiment.save(), restore: (saved) => experiment.restore(saved) };
}
