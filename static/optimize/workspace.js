/** The Optimize tab: optimizers race down a loss of two weights. */
import { el } from "../lib/dom.js";
import { chosen, measured } from "../lib/format.js";
import { effect } from "../lib/signal.js";
import { tabbedCard } from "../shell/tabbed.js";
import { bottomLine } from "../shell/verdict.js";
import { transportBar } from "../timeline/transport.js";
import { costPanel } from "./cost.js";
import { curves } from "./curves.js";
import { fitPanel } from "./fit.js";
import { standings } from "./racers.js";
import { sidebar } from "./sidebar.js";
import { stage } from "./stage.js";
import { Racecourse } from "./state.js";
import { stepPanel } from "./step.js";

/** @import { Remark } from "../shell/verdict.js" */

const PANELS = [
  { id: "step", title: "Step", create: stepPanel },
  { id: "fit", title: "Fit", create: fitPanel },
  { id: "cost", title: "Cost", create: costPanel },
];

/**
 * What the losses on screen say.
 * @param {Racecourse} course
 * @param {import("./state.js").Run} run
 * @param {number} step
 * @returns {Remark[]}
 */
function remarksOn(course, run, step) {
  const all = standings(course, run);
  const ended = all
    .filter(({ diverged }) => diverged)
    .map(({ label, at }) => `${label}, by step ${chosen(at)}`);
  // Each diverged path has a warning of its own, and those come first.
  const notes = run.warnings
    .slice(run.details.filter(({ status }) => status === "diverged").length)
    .join(" ");
  const remarks = notes ? [{ kind: "warning", title: "Note", text: notes }] : [];
  if (ended.length) {
    const text = `${ended.join("; ")}. The steps overshoot, so the loss grows. Try a smaller rate.`;
    return [{ kind: "warning", title: "Diverged", text }, ...remarks];
  }
  const [first, second] = all.toSorted((a, b) => a.loss - b.loss);
  if (!second || measured(first.loss) === measured(second.loss)) return remarks;
  const text = `${first.label} has the lowest loss at step ${chosen(step)}: ${measured(first.loss)}. Other rates, or another start, can change the order.`;
  return [{ kind: "good", title: "Ahead", text }, ...remarks];
}

/**
 * @param {import("../shell/router.js").Host} host
 * @returns {import("../shell/router.js").Workspace}
 */
export function optimizeWorkspace(host) {
  const course = new Racecourse(host);
  const { spec, run, player, busy, problems, window, view, turn, panel, selected } = course;
  const lastStep = () => run.value?.final?.step ?? 0;
  const bar = transportBar(player, (share) => Math.round(share * lastStep()));
  const verdict = bottomLine();
  const element = el(
    "div",
    { class: "workspace optimize" },
    el("section", { class: "stage", "aria-label": "Plot" }, ...stage(course), bar.element),
    verdict.element,
    sidebar(course),
    el("div", { class: "readings" }, curves(course), tabbedCard(PANELS, course, panel, host.visible)),
  );

  effect([player.frame, problems, player.playing], () => {
    const step = player.frame.value?.step ?? 0;
    bar.show(`Step ${chosen(step)} of ${chosen(lastStep())}`, step / (lastStep() || 1), !lastStep());
    verdict.show(run.value && remarksOn(course, run.value, step), problems.value, player.playing.value);
  });
  effect([spec, window, view, turn, panel, selected, player.rest], host.onChange);
  effect([busy, run, problems], () => {
    element.dataset.phase = busy.value || !run.value || problems.value.length ? "outdated" : "complete";
  });
  return { element, save: () => course.save(), restore: (saved) => course.restore(saved) };
}
