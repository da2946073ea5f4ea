/** The bottom line: what the numbers on screen say, and anything that went wrong. */
import { el, fill } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { same } from "../lib/objects.js";
import { effect } from "../lib/signal.js";

/** @typedef {{kind: string, title: string, text: string}} Remark */

/** @type {Record<string, string | undefined>} */
const STATUS_TITLES = { diverged: "Diverged", not_converged: "Not converged" };

/**
 * @param {Api.Fit} frame
 * @param {string[]} dataWarnings
 * @returns {Remark[]}
 */
function remarksOn({ status, warnings, diagnosis }, dataWarnings) {
  const text = [...new Set([...dataWarnings, ...warnings])].join(" ");
  const title = STATUS_TITLES[status] ?? (text && "Note");
  const remarks = title ? [{ kind: "warning", title, text }] : [];
  if (!diagnosis) return remarks;
  const [, lead = "", rest = diagnosis.text] = diagnosis.text.match(/^([^:.]{1,24}): (.*)$/s) ?? [];
  return [...remarks, { kind: diagnosis.kind, title: lead, text: rest }];
}

/** @param {import("./experiment.js").Experiment} experiment */
export function verdict({ run, frame, trainer, player }) {
  const element = el("footer", { class: "verdict", role: "status" });
  /** @type {Remark[]} */
  let shown = [];
  effect([frame, trainer.problems, player.playing], () => {
    const refusal = trainer.problems.value.map(({ msg }) => sentence(msg)).join(" ");
    const kept = frame.value ? " The plot shows the last settings that worked." : "";
    let remarks = frame.value ? remarksOn(frame.value, run.value?.sample.data.warnings ?? []) : [];
    if (refusal) remarks = [{ kind: "refusal", title: "Cannot run", text: refusal + kept }];
    element.ariaLive = player.playing.value ? "off" : "polite";
    if (same(remarks, shown)) return;
    shown = remarks;
    fill(
      element,
      ...remarks.map(({ kind, title, text }) =>
        el("p", { class: kind }, title && el("b", {}, title), " ", text),
      ),
    );
  });
  return element;
}
