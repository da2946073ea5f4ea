/** The choice of world, and the settings of the world and the agent. */

import { linkButton } from "../lib/buttons.js";
import { choices } from "../lib/choices.js";
import { el, fill, setText } from "../lib/dom.js";
import { inWords, problemLine } from "../lib/problems.js";
import { effect } from "../lib/signal.js";
import { form } from "../settings/form.js";
import { fieldOf } from "../settings/schema.js";
import { sidebarOf } from "../settings/sidebar.js";

/** @param {import("./session.js").Session} session */
export function sidebar(session) {
  const { spec, problems, worlds } = session;
  /** @param {import("../settings/schema.js").Field[]} fields */
  const formOf = (fields) =>
    form(
      fields,
      "unsupervised",
      () => spec.value,
      (next) => session.change(next),
    );
  const options = worlds.map(({ kind, title, description }) => ({ value: kind, title, help: description }));
  const picker = choices("World", "pills", options, (kind) => session.chooseWorld(kind));
  const reset = linkButton("Reset this world", () => session.resetWorld());
  reset.title = "The browser's Back button undoes this.";
  const [world, agent] = [formOf([fieldOf("world", worlds[0].schema)]), formOf(session.fields)];
  const problem = problemLine();
  fill(/** @type {HTMLElement} */ (world.element.querySelector("summary")), "Rewards and ice");

  effect([spec], () => {
    picker.show(spec.value.world.kind);
    reset.hidden = !session.isEdited;
    for (const part of [world, agent]) part.show(spec.value, 2);
  });
  effect([problems], () => {
    const left = world.blame(agent.blame(problems.value));
    setText(problem, inWords(left));
  });

  return sidebarOf(
    el(
      "section",
      { "data-part": "world" },
      el("h2", {}, "World", reset),
      picker.element,
      problem,
      world.element,
    ),
    el("section", { "data-part": "agent" }, el("h2", {}, "Agent"), agent.element),
  );
}
