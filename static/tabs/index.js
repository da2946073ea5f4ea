/** The top tabs, in order. The first opens by default, and those with a `lab` are in the menu of labs. */
import { onDemand } from "../ui/lazy.js";

const supervised = onDemand(() => import("./supervised/workspace.js"));

/** @type {import("../workspace/router.js").Tab[]} */
export const TABS = [
  { id: "classify", title: "Classify", simple: true, load: async () => (await supervised()).classify },
  { id: "regress", title: "Regress", simple: true, load: async () => (await supervised()).regress },
  {
    id: "compare",
    title: "Compare",
    lab: "Many models on many datasets",
    load: onDemand(async () => (await import("./compare/workspace.js")).compareWorkspace),
  },
  {
    id: "optimize",
    title: "Optimize",
    lab: "Gradient descent, momentum and Adam",
    load: onDemand(async () => (await import("./optimize/workspace.js")).optimizeWorkspace),
  },
  {
    id: "convolution",
    title: "Convolution",
    lab: "A convolutional neural network (CNN)",
    load: onDemand(async () => (await import("./convolution/workspace.js")).convolutionWorkspace),
  },
  {
    id: "cluster",
    title: "Cluster",
    load: onDemand(async () => (await import("./cluster/workspace.js")).clusterWorkspace),
  },
  {
    id: "reinforce",
    title: "Reinforce",
    lab: "Reinforcement learning in a grid world",
    load: onDemand(async () => (await import("./reinforce/workspace.js")).reinforceWorkspace),
  },
  {
    id: "language",
    title: "Language",
    lab: "Language models, from n-grams to a transformer",
    load: onDemand(async () => (await import("./language/workspace.js")).languageWorkspace),
  },
];
