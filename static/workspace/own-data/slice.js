/** For a table with more than two inputs: what the plot runs over, and a slice's sliders. */
import { el, fill, newId, setText } from "../../lib/dom.js";
import { along, shareOf } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { PLANES } from "../../plot/axes.js";
import { placeThumb } from "../../ui/settings/widgets/slider.js";
import { needsColumns, selectionOf, tableFor } from "./tabular.js";

/** @import { Experiment } from "../experiment.js" */
/** @typedef {ReturnType<typeof selectionOf>["inputs"]} Inputs */

const STOPS = 100;
const PLOTTED =
  "The model learns from every input, and the plot shows the rows by these two. At first they are the two that say most.";
const PLANE_HELP =
  "What the shading assumes of the inputs that are not plotted. With Two inputs, the others take their typical values at each place. In a slice they are held fixed. The principal plane mixes all the inputs into the two directions along which the rows vary most.";
const PLANE_TITLES = {
  follow: "Two inputs",
  slice: "Slice",
  principal: "Principal plane",
};
const HELD =
  "Where this input is held for the shading and the boundary; at first, its median or its commonest category. The points do not move.";

/**
 * @param {string} title
 * @param {string} help
 * @param {string} path
 * @param {HTMLElement} control
 * @param {HTMLElement} [readout]
 */
function row(title, help, path, control, readout) {
  control.id = newId();
  const attributes = { class: "setting", "data-path": path, "data-topic": title, "data-help": help };
  return el("div", attributes, el("label", { for: control.id }, title), readout, control);
}

/**
 * @param {Experiment} owner
 * @param {Inputs} inputs
 */
function controls(owner, inputs) {
  const titles = inputs.map(({ title }) => title);
  const data = () => owner.spec.value.data;
  // Clusters are shown whole, with no shading.
  const shades = owner.task !== "unsupervised";
  const options = PLANES.filter((value) => shades || value !== "slice").map((value) =>
    el("option", { value }, PLANE_TITLES[value]),
  );
  const plane = el(
    "select",
    { onchange: () => owner.changeData({ ...data(), plane: plane.value }) },
    ...options,
  );
  const menus = ["Across", "Up"].map((title, axis) => {
    const onchange = () => {
      const [plotted, column] = [owner.axesShown.columns, menu.selectedIndex];
      const swapped = plotted[1 - axis] === column;
      owner.changeData({ ...data(), plotted: swapped ? plotted.toReversed() : plotted.with(axis, column) });
    };
    const menu = el("select", { onchange }, ...titles.map((name) => el("option", {}, name)));
    return { menu, element: row(title, PLOTTED, "data.plotted", menu) };
  });
  const sliders = inputs.map(({ range, categories }, column) => {
    const stops = categories ? range[1] : STOPS;
    const oninput = () => {
      const held = inputs.map((_, i) => data().held[i] ?? null);
      owner.changeData({ ...data(), held: held.with(column, along(range, slider.valueAsNumber / stops)) });
    };
    const slider = el("input", { type: "range", max: stops, disabled: range[0] === range[1], oninput });
    const readout = el("span", { class: "readout" });
    return { slider, stops, readout, element: row(titles[column], HELD, "data.held", slider, readout) };
  });
  return {
    inputs,
    elements: [
      row("Plot", shades ? PLANE_HELP : PLOTTED, "data.plane", plane),
      ...menus.map(({ element }) => element),
      el("div", { class: "held" }, ...sliders.map(({ element }) => element)),
    ],
    /** @param {import("../../plot/axes.js").Axes} axes */
    show(axes) {
      const { columns, held } = axes;
      plane.value = shades || axes.plane !== "slice" ? axes.plane : "follow";
      options[options.length - 1].disabled = needsColumns(owner.spec.value.model);
      for (const [axis, { menu, element }] of menus.entries()) {
        menu.selectedIndex = axes.choice === "best" ? -1 : columns[axis];
        element.hidden = axes.plane === "principal";
      }
      for (const [column, { slider, stops, readout, element }] of sliders.entries()) {
        const { range } = inputs[column];
        const text = axes.text(column, held[column], range);
        element.hidden = columns.includes(column) || !shades || axes.plane !== "slice";
        placeThumb(slider, Math.round(stops * shareOf(range, held[column])) || 0, text);
        setText(readout, text);
      }
    },
  };
}

/** @param {Experiment} owner */
export function sliceControls(owner) {
  const element = el("div", { class: "form slice" });
  /** @type {ReturnType<typeof controls> | null} */
  let shown = null;
  effect([owner.spec, owner.sample], () => {
    const { data } = owner.spec.value;
    const inputs = tableFor(data) ? selectionOf(data, owner.task).inputs : [];
    element.hidden = inputs.length <= 2;
    if (element.hidden) return;
    if (shown?.inputs !== inputs) {
      shown = controls(owner, inputs);
      fill(element, ...shown.elements);
    }
    shown.show(owner.axesShown);
  });
  return element;
}
