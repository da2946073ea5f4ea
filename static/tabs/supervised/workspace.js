/** The Classify and Regress tabs: a workspace with error curves, the side panels and a pin. */

import { ownModels } from "../../api/own-models.js";
import { effect } from "../../lib/signal.js";
import { modelScene } from "../../views/model-scene.js";
import { dock } from "../../workspace/dock.js";
import { Experiment } from "../../workspace/experiment.js";
import { workspaceOf } from "../../workspace/workspace.js";
import { fitByHand } from "./by-hand/index.js";
import { curves } from "./curves.js";
import { PANELS } from "./panels/index.js";
import { Pin } from "./pin.js";
import { pinParts } from "./pin-parts.js";
import { thresholdNote } from "./threshold-note.js";
import { welcome } from "./welcome.js";

/**
 * @param {Api.Task} task
 * @param {Api.Settings} opening the settings that differ from the server's defaults
 * @param {Api.Settings} [options] the panels' choices that go with those settings
 * @returns {import("../../workspace/router.js").Creator}
 */
const tab =
  (task, opening, options = {}) =>
  (host) => {
    const { kind } = ownModels.value.models.find(({ tasks }) => tasks.includes(task)) ?? {};
    const experiment = new Experiment(host, task, kind ? { ...opening, model: { kind } } : opening);
    if (!kind) experiment.options.set(options);
    const { trainer } = experiment;
    if (task === "classification")
      effect([experiment.options, trainer.busy], () =>
        trainer.showRoc(experiment.options.value.panel === "metrics", experiment.window.value),
      );
    const pin = new Pin(experiment);
    const errors = curves(experiment, pin);
    const { surface, ...workspace } = workspaceOf(host, experiment, modelScene, [
      errors,
      dock(
        PANELS.filter(({ id }) => id !== "leakage" || task === "classification"),
        experiment,
      ),
    ]);
    const { button, parts } = pinParts(experiment, pin);
    workspace.element.querySelector(".plot")?.after(...parts);
    fitByHand(experiment, pin, surface, errors);
    workspace.element.querySelector(".dock > .tabs")?.after(thresholdNote(experiment));
    const { card, fewer } = welcome(experiment);
    workspace.element.prepend(card);
    workspace.element.querySelector('[data-part="model"] > .section-head')?.append(fewer);
    return { ...workspace, tool: button };
  };

export const classify = tab(
  "classification",
  { data: { kind: "moons" }, model: { kind: "mlp" } },
  { panel: "inside" },
);
export const regress = tab("regression", {
  data: { kind: "sine", n: 30 },
  model: { kind: "linear", degree: 3 },
});
