/** The Convolution tab: a convolutional network and an MLP learn to name shapes. */
import { linkButton } from "../lib/buttons.js";
import { el, setText } from "../lib/dom.js";
import { chosen, percent } from "../lib/format.js";
import { effect } from "../lib/signal.js";
import { bottomLine } from "../shell/verdict.js";
import { transportBar } from "../timeline/transport.js";
import { accuracyCard, shiftCard } from "./readings.js";
import { sidebar } from "./sidebar.js";
import { stage } from "./stage.js";
import { Classroom } from "./state.js";

/** Twice the largest standard error of a difference between two accuracies, each on 200 images. */
const CLEAR_LEAD = 0.1;

/**
 * @param {Api.Convolution} frame
 * @param {number} spread
 * @returns {import("../shell/verdict.js").Remark[]}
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
 * @param {import("../shell/router.js").Host} host
 * @returns {import("../shell/router.js").Workspace}
 */
export function convolutionWorkspace(host) {
  const room = new Classroom(host);
  const { spec, picture, run, player, training, problems, looker } = room;
  const updates = () => run.value?.spec.training.updates ?? 0;
  const onclick = () => (training.value ? room.stop() : room.train());
  const stop = linkButton("", onclick);
  const bar = transportBar(player, (share) => Math.round(share * updates()), { extras: [stop] });
  const verdict = bottomLine();
  const element = el(
    "div",
    { class: "workspace convolution" },
    el("section", { class: "stage", "aria-label": "The networks" }, stage(room), bar.element),
    verdict.element,
    sidebar(room),
    el("div", { class: "readings" }, accuracyCard(room), shiftCard(room)),
  );

  effect([player.frame, problems, looker.problems, player.playing], () => {
    const frame = player.frame.value;
    const step = frame?.step ?? 0;
    bar.show(`Update ${chosen(step)} of ${chosen(updates())}`, step / (updates() || 1), !updates());
    const remarks = frame && remarksOn(frame, run.value?.spec.shapes.spread);
    verdict.show(remarks, [...problems.value, ...looker.problems.value], player.playing.value);
  });
  effect([spec, run, training, problems, looker.busy], () => {
    stop.hidden = room.settled || (!training.value && problems.value.length > 0);
    setText(stop, training.value ? "Stop training" : "Stopped: train again");
    element.dataset.phase = room.settled && !looker.busy.value ? "complete" : "outdated";
  });
  effect([spec, picture, player.rest], host.onChange);
  return { element, save: () => room.save(), restore: (saved) => room.restore(saved) };
}
