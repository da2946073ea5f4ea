/** The Reinforce tab: an agent learns a grid world from its rewards. */
import { el } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { bottomLine } from "../shell/verdict.js";
import { cellCard, remarksOn, returnsCard } from "./readings.js";
import { Session } from "./session.js";
import { sidebar } from "./sidebar.js";
import { stage } from "./stage.js";

/**
 * @param {import("../shell/router.js").Host} host
 * @returns {import("../shell/router.js").Workspace}
 */
export function reinforceWorkspace(host) {
  const session = new Session(host);
  const { spec, run, frame, picked, problems, player } = session;
  const verdict = bottomLine();
  const element = el(
    "div",
    { class: "workspace reinforce" },
    stage(session),
    verdict.element,
    sidebar(session),
    el("div", { class: "readings" }, returnsCard(session), cellCard(session)),
  );

  effect([frame, problems, player.playing], () =>
    verdict.show(remarksOn(session), problems.value, player.playing.value),
  );
  effect([spec, picked, player.rest], host.onChange);
  effect([spec, run], () => {
    element.dataset.phase = run.value?.spec === spec.value ? run.value.phase : "outdated";
  });
  return { element, save: () => session.save(), restore: (saved) => session.restore(saved) };
}
