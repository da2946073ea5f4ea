/** A table's first rows, under the choice of its inputs and its target. */
import { el, newId } from "../../lib/dom.js";
import { counted, lengthOf, titleOf } from "./selection.js";

/** @import { Choice } from "./selection.js" */
/** @import { Table } from "./table-store.js" */

const ROWS_SHOWN = 6;
const TYPES = { number: "numbers", date: "dates", text: "text" };

/** @param {Api.Column} column */
function summary({ type, values }) {
  const gaps = values.filter((value) => value === null).length;
  return gaps ? `${TYPES[type]}, ${counted(gaps, "gap")}` : TYPES[type];
}

/**
 * @param {Table} table
 * @param {Api.Task} task
 * @param {Choice} first
 * @param {(choice: Choice) => void} onChoose
 */
export function preview(table, task, first, onChoose) {
  const group = newId();
  const columns = table.columns.flatMap((column, index) => {
    if (!column) return [];
    const [isInput, isText] = [first.inputs.includes(index), column.type === "text"];
    const input = el("input", { type: "checkbox", checked: isInput, "aria-label": `Input: ${column.name}` });
    const checked = first.target === index;
    const target = el("input", {
      type: "radio",
      name: group,
      checked,
      "aria-label": `Target: ${column.name}`,
    });
    if (isText) input.title = "An input needs numbers or dates.";
    return [{ column, index, input, target, isText }];
  });
  const report = () => {
    for (const { input, target, isText } of columns) {
      input.disabled = isText || target.checked;
      if (input.disabled) input.checked = false;
    }
    onChoose({
      inputs: columns.filter(({ input }) => input.checked).map(({ index }) => index),
      target: columns.find(({ target }) => target.checked)?.index ?? null,
    });
  };
  /**
   * @param {string} title
   * @param {(entry: typeof columns[number]) => Node | string} content
   */
  const row = (title, content, look = "") =>
    el(
      "tr",
      { class: look },
      el(title ? "th" : "td", { scope: Boolean(title) && "row" }, title),
      ...columns.map((entry) => el("td", { class: entry.column.type }, content(entry))),
    );
  const names = columns.map(({ column }) => el("th", { scope: "col", class: column.type }, titleOf(column)));
  const values = Array.from({ length: Math.min(ROWS_SHOWN, lengthOf(table)) }, (_, at) =>
    row("", ({ column }) => (column.values[at] === null ? el("i", {}, "gap") : String(column.values[at]))),
  );
  const head = el(
    "thead",
    {},
    el("tr", {}, el("td"), ...names),
    row("", ({ column }) => summary(column), "types"),
    row("Input", ({ input }) => el("label", {}, input)),
    task !== "unsupervised" && row("Target", ({ target }) => el("label", {}, target)),
  );
  report();
  const region = {
    class: "preview",
    role: "region",
    "aria-label": "The first rows",
    tabindex: 0,
    onchange: report,
  };
  return el("div", region, el("table", {}, head, el("tbody", {}, ...values)));
}
