/** A workspace's bottom line. */

import { el, fill } from "../lib/dom.js";
import { same } from "../lib/objects.js";
import { inWords } from "../lib/problems.js";

/** @typedef {{kind: string, title: string, text: string}} Remark */

export function bottomLine() {
  const element = el("footer", { class: "verdict", role: "status" });
  /** @type {Remark[]} */
  let shown = [];
  return {
    element,
    /**
     * @param {Remark[] | null} onResult null while no result is on screen
     * @param {Api.Problem[]} problems a refusal, which takes the remarks' place
     * @param {boolean} playing a screen reader is spared the changes
     */
    show(onResult, problems, playing) {
      const refusal = inWords(problems);
      const kept = onResult ? " The plot shows the last settings that worked." : "";
      const remarks = refusal
        ? [{ kind: "refusal", title: "Cannot run", text: refusal + kept }]
        : (onResult ?? []);
      element.ariaLive = playing ? "off" : "polite";
      if (same(remarks, shown)) return;
      shown = remarks;
      fill(
        element,
        ...remarks.map(({ kind, title, text }) =>
          el("p", { class: kind }, title && el("b", {}, title), " ", text),
        ),
      );
    },
  };
}
