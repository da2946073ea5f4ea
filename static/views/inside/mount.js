/** A view in the Inside panel, and what it is given to work with. */

import { el, setText } from "../../lib/dom.js";
import { effect } from "../../lib/signal.js";
import { inWords, problemLine } from "../../ui/problems.js";
import { Feed } from "./feed.js";

/** @import { Signal } from "../../lib/signal.js" */
/** @import { Experiment } from "../../workspace/experiment.js" */
/** @import { OptionsOf } from "./feed.js" */

/**
 * @typedef {object} Context
 * @property {Experiment} experiment
 * @property {Signal<boolean>} open a view does no work while it is not
 * @property {<Kind extends keyof Api.Views>(kind: Kind, optionsOf?: OptionsOf, signals?: Signal<Api.Setting>[]) => Feed<Api.Views[Kind]>} feed
 *   fetches a view of the frame on screen, while open
 * @property {(scene: Experiment["overlay"]["value"]) => void} overlay draws on the main plot, while open
 *
 * @typedef {object} InsideView
 * @property {string} title a short word
 * @property {string} help a sentence
 * @property {(context: Context) => import("../../lib/dom.js").Child[]} create called when it is first opened
 */

/**
 * @param {InsideView} view
 * @param {Experiment} experiment
 * @param {Signal<boolean>} open
 */
export function mount(view, experiment, open) {
  const element = el("div", { class: "inside-view" });
  const problem = problemLine();
  let first = true;
  /** @type {Context["overlay"]} */
  const overlay = (scene) => open.value && experiment.overlay.set(scene);
  const children = view.create({
    experiment,
    open,
    overlay,
    feed(kind, optionsOf = () => ({}), signals = []) {
      const feed = new Feed(experiment, kind, (run) => (open.value ? optionsOf(run) : null), [
        open,
        ...signals,
      ]);
      if (first) {
        effect([feed.viewFrame, feed.fresh, feed.fetching, feed.problems], () => {
          element.dataset.fetching = String(feed.fetching.value);
          element.dataset.state = feed.fresh.value ? "fresh" : feed.viewFrame.value ? "behind" : "empty";
          setText(problem, inWords(feed.problems.value));
          if (!feed.viewFrame.value) overlay(null);
        });
      }
      first = false;
      return feed;
    },
  });
  element.append(problem, .../** @type {Node[]} */ (children.filter(Boolean)));
  return element;
}
