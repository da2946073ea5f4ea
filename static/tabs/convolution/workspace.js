/** The Convolution tab: a convolutional network and an MLP learn to name shapes. */

import { el, setText } from "../../lib/dom.js";
import { chosen, percent } from "../../lib/format.js";
import { effect } from "../../lib/signal.js";
import { bottomLine } from "../../ui/bottom-line.js";
import { linkButton } from "../../ui/buttons.js";
import { transportBar } from "../../ui/timeline/transport.js";
import { accuracyCard, shiftCard } from "./readings.js";
import { sidebar } from "./sidebar.js";
import { stage } from "./stage.js";
import { ConvolutionState } from "./state.js";

/** Twice the largest standard error of a difference between two accuracies, each on 200 images. */
const CLEAR_LEAD = 0.1;

/**
 * @param {Api.Convolution} frame
 * @param {number} spread
 * @returns {import("../../ui/bottom-line.js").Remark[]}
 */
function remarksOn({ status, warnings, cnn, mlp }, spread) {
  if (status === "diverged") return [{ kind: "warning", title: "Diverged", text: warnings.join(" ") }];
  const farthest = cnn.by_shift.length - 1;
  const unseen = spread < farthest;
  const [ours, theirs] = [cnn, mlp].map(({ accuracy, by_shift }) => (unseen ? by_shift[farthest] : accuracy));
  if (ours - theirs < CLEAR_LEAD || ours < 0.5) return [];
  const where = unseen ? `${farthest} pixels out, farther than any training shape` : "On held-out images";
  const text = `${where}, the CNN gets ${percent(ours)} and the MLP ${percent(theirs)}. A filter learns a pattern once for all places; the MLP must learn it at each.`;
  return [{ kind: "good", title: "Shared weights", text }];
}

/**
 * @param {import("../../workspace/router.js").Host} host
 * @returns {import("../../workspace/router.js").Workspace}
 */
export function convolutionWorkspace(host) {
  const state = new ConvolutionState(host);
  const { spec, picture, run, player, training, problems, looker } = state;
  const updates = () => run.value?.spec.training.updates ?? 0;
  const onclick = () => (training.value ? state.stop() : state.train());
  const stop = linkButton("", onclick);
  const bar = transportBar(player, (share) => Math.round(share * updates()), { extras: [stop] });
  const verdict = bottomLine();
  const element = el(
    "div",
    { class: "workspace convolution" },
    el("section", { class: "stage", "aria-label": "The networks" }, stage(state), bar.element),
    verdict.element,
    sidebar(state),
    el("div", { class: "readings" }, accuracyCard(state), shiftCard(state)),
  );

  effect([player.frame, problems, looker.problems, player.playing], () => {
    const frame = player.frame.value;
    const step = frame?.step ?? 0;
    bar.show(`Update ${chosen(step)} of ${chosen(updates())}`, step / (updates() || 1), !updates());
    const remarks = frame && remarksOn(frame, run.value?.spec.shapes.spread);
    verdict.show(remarks, [...problems.value, ...looker.problems.value], player.playing.value);
  });
  effect([spec, run, training, problems, looker.busy], () => {
    stop.hidden = state.settled || (!training.value && problems.value.length > 0);
    setText(stop, training.value ? "Stop training" : "Stopped: train again");
    element.dataset.phase = state.settled && !looker.busy.value ? "complete" : "outdated";
  });
  effect([spec, picture, player.rest], host.onChange);
  return { element, save: () => state.save(), restore: (saved) => state.restore(saved) };
}
