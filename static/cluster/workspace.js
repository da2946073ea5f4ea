/** The Cluster tab: k-means, Gaussian mixtures and PCA, on points with no labels. */
import { code } from "../panels/code.js";
import { tabbedCard } from "../shell/tabbed.js";
import { workspaceOf } from "../supervised/workspace.js";
import { codes } from "./codes.js";
import { Clustering, detailsOf } from "./experiment.js";
import { howMany } from "./how-many.js";
import { drivePlot } from "./plot.js";
import { summary } from "./summary.js";

const PANELS = [
  { id: "how-many", title: "How many?", create: howMany },
  { id: "codes", title: "One-hot or distributed", create: codes },
  code,
];
const PHASES = {
  start: "start",
  assign: "assign the points",
  move: "move the centres",
  centre: "centre",
  decorrelate: "decorrelate",
  whiten: "whiten",
};

/** @param {Api.Fit} frame */
function phaseOf(frame) {
  const details = detailsOf(frame);
  return details && "phase" in details ? PHASES[details.phase] : "";
}

/** @param {import("../shell/router.js").Host} host */
export function clusterWorkspace(host) {
  const experiment = new Clustering(host);
  const handles = drivePlot(experiment);
  const open = experiment.option(
    "panel",
    PANELS.map(({ id }) => id),
  );
  const workspace = workspaceOf(
    host,
    experiment,
    [summary(experiment), tabbedCard(PANELS, experiment, open, host.visible)],
    phaseOf,
  );
  workspace.element.classList.add("cluster");
  workspace.element.querySelector(".plot-area")?.append(handles);
  return workspace;
}
