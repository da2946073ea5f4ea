/** The choice of world, and the settings of the world and the agent. */

import { el, fill, setText } from "../../lib/dom.js";
import { effect } from "../../lib/signal.js";
import { linkButton } from "../../ui/buttons.js";
import { choices } from "../../ui/choices.js";
import { inWords, problemLine } from "../../ui/problems.js";
import { form } from "../../ui/settings/form.js";
import { fieldOf } from "../../ui/settings/schema.js";
import { sidebarOf } from "../../ui/settings/sidebar.js";

/** @param {import("./state.js").ReinforceState} state */
export function sidebar(state) {
  const { spec, problems, worlds } = state;
  /** @param {import("../../ui/settings/schema.js").Field[]} fields */
  const formOf = (fields) =>
    form(
      fields,
      "unsupervised",
      () => spec.value,
      (next) => state.change(next),
    );
  const options = worlds.map(({ kind, title, description }) => ({ value: kind, title, help: description }));
  const picker = choices("World", "pills", options, (kind) => state.chooseWorld(kind));
  const reset = linkButton("Reset this world", () => state.resetWorld());
  reset.title = "The browser's Back button undoes this.";
  const [world, agent] = [formOf([fieldOf("world", worlds[0].schema)]), formOf(state.fields)];
  const problem = problemLine();
  fill(/** @type {HTMLElement} */ (world.element.querySelector("summary")), "Rewards and ice");

  effect([spec], () => {
    picker.show(spec.value.world.kind);
    reset.hidden = !state.isEdited;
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
