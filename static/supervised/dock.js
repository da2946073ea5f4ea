/** The side panels, one shown at a time. */
import { PANELS } from "../panels/index.js";
import { tabbedCard } from "../shell/tabbed.js";

/** @param {import("./experiment.js").Experiment} experiment */
export function dock(experiment) {
  const open = experiment.option(
    "panel",
    PANELS.map(({ id }) => id),
  );
  return tabbedCard(PANELS, experiment, open, experiment.visible);
}
