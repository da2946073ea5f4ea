/** The top tabs, in order. The first opens by default. */
import { clusterWorkspace } from "./cluster/workspace.js";
import { compareWorkspace } from "./compare/workspace.js";
import { convolutionWorkspace } from "./convolution/workspace.js";
import { optimizeWorkspace } from "./optimize/workspace.js";
import { reinforceWorkspace } from "./reinforce/workspace.js";
import { supervisedWorkspace } from "./supervised/workspace.js";

/** @type {import("./shell/router.js").Tab[]} */
export const TABS = [
  {
    id: "classify",
    title: "Classify",
    create: (host) =>
      supervisedWorkspace(host, "classification", { data: { kind: "moons" }, model: { kind: "mlp" } }),
  },
  {
    id: "regress",
    title: "Regress",
    create: (host) =>
      supervisedWorkspace(host, "regression", {
        data: { kind: "sine", n: 30 },
        model: { kind: "linear", degree: 3 },
      }),
  },
  { id: "compare", title: "Compare", create: compareWorkspace },
  { id: "optimize", title: "Optimize", create: optimizeWorkspace },
  { id: "convolution", title: "Convolution", create: convolutionWorkspace },
  { id: "cluster", title: "Cluster", create: clusterWorkspace },
  { id: "reinforce", title: "Reinforce", create: reinforceWorkspace },
];
