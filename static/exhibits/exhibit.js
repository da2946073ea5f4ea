/** One of the things that the Inside panel can show, and what it is given to work with. */

import { el, setText } from "../lib/dom.js";
import { inWords, problemLine } from "../lib/problems.js";
import { effect } from "../lib/signal.js";
import { Feed } from "./feed.js";

/** @import { Signal } from "../lib/signal.js" */
/** @import { Experiment } from "../supervised/experiment.js" */
/** @import { Wisher } from "./feed.js" */

/**
 * @typedef {object} Context
 * @property {Experiment} experiment
 * @property {Signal<boolean>} open an exhibit does no work while it is not
 * @property {<Kind extends keyof Api.Views>(kind: Kind, wishOf?: Wisher, signals?: Signal<Api.Setting>[]) => Feed<Api.Views[Kind]>} feed
 *   fetches a view of the frame on screen, while open
 * @property {(scene: Experiment["overlay"]["value"]) => void} overlay draws on the main plot, while open
 *
 * @typedef {object} Exhibit
 * @property {string} title a short word
 * @property {string} help a sentence
 * @property {(context: Context) => import("../lib/dom.js").Child[]} create called when it is first opened
 */

/**
 * @param {Exhibit} exhibit
 * @param {Experiment} experiment
 * @param {Signal<boolean>} open
 */
export function mounted(exhibit, experiment, open) {
  const element = el("div", { class: "exhibit" });
  const problem = problemLine();
  let first = true;
  /** @type {Context["overlay"]} */
  const overlay = (scene) => open.value && experiment.overlay.set(scene);
  const children = exhibit.create({
    experiment,
    open,
    overlay,
    feed(kind, wishOf = () => ({}), signals = []) {
      const feed = new Feed(experiment, kind, (run) => (open.value ? wishOf(run) : null), [open, ...signals]);
      if (first) {
        effect([feed.shot, feed.fresh, feed.fetching, feed.problems], () => {
          element.dataset.fetching = String(feed.fetching.value);
          element.dataset.state = feed.fresh.value ? "fresh" : feed.shot.value ? "behind" : "empty";
          setText(problem, inWords(feed.problems.value));
          if (!feed.shot.value) overlay(null);
        });
      }
      first = false;
      return feed;
    },
  });
  element.append(problem, .../** @type {Node[]} */ (children.filter(Boolean)));
  return element;
}
