/** The bottom line: what the numbers on screen say, and anything that went wrong. */
import { capitalized } from "../lib/format.js";
import { effect } from "../lib/signal.js";
import { bottomLine } from "../shell/verdict.js";

/** @import { Remark } from "../shell/verdict.js" */

/** @type {Record<string, string | undefined>} */
const STATUS_TITLES = { diverged: "Diverged", not_converged: "Not converged" };

/**
 * @param {Api.Fit} frame
 * @returns {Remark[]}
 */
function remarksOn({ status, warnings, diagnosis }) {
  const text = warnings.join(" ");
  const title = STATUS_TITLES[status] ?? (text && "Note");
  const remarks = title ? [{ kind: "warning", title, text }] : [];
  if (!diagnosis) return remarks;
  const [, lead = "", rest = diagnosis.text] = diagnosis.text.match(/^([^:.]{1,24}): (.*)$/s) ?? [];
  return [...remarks, { kind: diagnosis.kind, title: lead, text: capitalized(rest) }];
}

/** @param {import("./experiment.js").Experiment} experiment */
export function verdict({ frame, trainer, player }) {
  const line = bottomLine();
  effect([frame, trainer.problems, player.playing], () => {
    const remarks = frame.value && remarksOn(frame.value);
    line.show(remarks, trainer.problems.value, player.playing.value);
  });
  return line.element;
}
