/** The top tabs, in order. The first opens by default. */
import { lazy } from "../ui/lazy.js";

const supervised = lazy(() => import("./supervised/workspace.js"));

/** @type {import("../workspace/router.js").Tab[]} */
export const TABS = [
  { id: "classify", title: "Classify", load: async () => (await supervised()).classify },
  { id: "regress", title: "Regress", load: async () => (await supervised()).regress },
  {
    id: "compare",
    title: "Compare",
    load: lazy(async () => (await import("./compare/workspace.js")).compareWorkspace),
  },
  {
    id: "optimize",
    title: "Optimize",
    load: lazy(async () => (await import("./optimize/workspace.js")).optimizeWorkspace),
  },
  {
    id: "convolution",
    title: "Convolution",
    load: lazy(async () => (await import("./convolution/workspace.js")).convolutionWorkspace),
  },
  {
    id: "cluster",
    title: "Cluster",
    load: lazy(async () => (await import("./cluster/workspace.js")).clusterWorkspace),
  },
  {
    id: "reinforce",
    title: "Reinforce",
    load: lazy(async () => (await import("./reinforce/workspace.js")).reinforceWorkspace),
  },
];
