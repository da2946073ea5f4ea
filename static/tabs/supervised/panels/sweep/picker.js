import { el, isChord } from "../../../../lib/dom.js";
import { insideStyle } from "../../../../plot/chart.js";
import { ARROWS } from "../../../../plot/gestures.js";
import { choices } from "../../../../ui/choices.js";
import { valueText } from "../../../../ui/settings/leaves.js";
import { axisOf } from "./axes.js";
import { columnStyles, MARGINS } from "./curve.js";
import { heatLayout } from "./heat.js";

/** @import { Signal } from "../../../../lib/signal.js" */
/** @import { Leaf } from "./axes.js" */

/**
 * Makes each arrow key move to the cell that lies that way. The browser would only go along the list of cells.
 * @param {HTMLElement} group its cells go up each column in turn
 * @param {number} rows
 */
function listenForArrows(group, rows) {
  const cells = [...group.querySelectorAll("input")];
  group.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || isChord(event)) return;
    event.preventDefault();
    const from = cells.indexOf(/** @type {HTMLInputElement} */ (event.target));
    const [column, row] = [Math.floor(from / rows) + arrow[0], (from % rows) + arrow[1]];
    const next = row >= 0 && row < rows ? cells[column * rows + row] : undefined;
    next?.focus();
    next?.click();
  });
}

/**
 * A radio button over each value, or pair of values.
 * @param {Api.Sweep} sweep
 * @param {Leaf[]} leaves
 * @param {(values: Api.SweptValue[]) => void} load
 * @param {Signal<string | null>} pointed
 */
export function picker(sweep, leaves, load, pointed) {
  const { values, second_values } = sweep;
  const pairs = values.flatMap((value) => second_values?.map((second) => [value, second]) ?? [[value]]);
  const options = pairs.map((pair) => ({
    value: JSON.stringify(pair),
    title: leaves
      .map((leaf, i) => `${leaf.title}${/\d$/.test(leaf.title) ? ":" : ""} ${valueText(leaf.field, pair[i])}`)
      .join(", "),
    content: el("span"),
  }));
  const group = choices("Value to load", second_values ? "heat" : "columns", options, (key) =>
    load(JSON.parse(key)),
  );
  const heat = second_values && heatLayout(sweep, leaves);
  if (second_values) listenForArrows(group.element, second_values.length);
  const styles = heat ? heat.styles : columnStyles(values, leaves[0]);
  for (const [i, label] of group.element.querySelectorAll("label").entries()) {
    label.style.cssText = styles[i];
    label.onpointerenter = () => pointed.set(options[i].value);
  }
  // A finger leaves as soon as it lifts, so the numbers of a tapped value stay. Scrolling cancels the touch.
  group.element.onpointerleave = ({ pointerType }) => pointerType !== "touch" && pointed.set(null);
  group.element.onpointercancel = () => pointed.set(null);
  group.element.style.cssText = heat ? `grid-template: ${heat.template}` : insideStyle(MARGINS);
  const present = el("small", { class: "present" }, "now");
  group.element.append(...(heat ? heat.labels : [present]));
  /** @param {Api.Setting[]} now the values of the settings on the main plot */
  const show = (now) => {
    const place = axisOf(values, leaves[0])(now[0]);
    group.show(JSON.stringify(now));
    present.hidden = !(place >= 0 && place <= 1);
    present.style.left = `${100 * place}%`;
  };
  /** @param {Api.SweepRow} row */
  const optionOf = ({ value, second_value }) =>
    options[pairs.findIndex((pair) => pair[0] === value && (pair[1] ?? null) === second_value)];
  return { element: group.element, show, optionOf };
}
