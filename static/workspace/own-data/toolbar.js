/** The drawing tools, the class or value that is drawn, and undo. */

import { el, fill, setText } from "../../lib/dom.js";
import { className, measured } from "../../lib/format.js";
import { effect } from "../../lib/signal.js";
import { classKey, swatch } from "../../plot/legend.js";
import { classShape } from "../../plot/palette.js";
import { linkButton } from "../../ui/buttons.js";
import { choices } from "../../ui/choices.js";
import { iconButton } from "../../ui/icons.js";
import { placeThumb } from "../../ui/settings/widgets/slider.js";
import { classesOf } from "./source.js";

/** @import { Drawing, Tool } from "./drawing.js" */

const BY_KEYS = "On the plot, arrow keys move the brush and Enter uses it.";
/** @type {{value: Tool, title: string, help: string}[]} */
const TOOLS = [
  { value: "point", title: "Point", help: `Click for one point, or drag for a trail. ${BY_KEYS}` },
  { value: "spray", title: "Spray", help: `Hold or drag to scatter points. ${BY_KEYS}` },
  { value: "erase", title: "Erase", help: `Removes the points under the brush. ${BY_KEYS}` },
  {
    value: "move",
    title: "Move",
    help: "Drag a point. By keyboard, Enter picks up the nearest and puts it down.",
  },
  { value: "probe", title: "Probe", help: "Puts the brush away, to read predictions and to pan." },
];
const LEVELS = 100;

/** @param {Drawing} drawing */
function classPicker({ data, brush, tool }) {
  const options = [
    ...classesOf(data).map((label, index) => ({
      value: String(index),
      title: className(label),
      help: "The class that is drawn. On the plot, C takes the next one.",
      content: el("span", {}, swatch(classKey(label, index))),
    })),
    {
      value: "null",
      title: "Unlabelled",
      help: "Points with no class. Only the models for few labels learn from them.",
      content: el("span", {}, swatch({ label: "", shape: classShape(0), colour: "unlabelled" })),
    },
  ];
  return choices("Class to draw", "pills inks", options, (value) => {
    brush.set(JSON.parse(value));
    if (tool.value !== "point") tool.set("spray");
  });
}

/** @param {Drawing} drawing */
export function toolbar(drawing) {
  const { owner, tool, brush, level, history } = drawing;
  const tools = choices("Tool", "segments", TOOLS, (value) => tool.set(value));
  const [undo, redo] = [
    iconButton("undo", "Undo", () => drawing.undo()),
    iconButton("redo", "Redo", () => drawing.redo()),
  ];
  const oninput = () => level.set(slider.valueAsNumber / LEVELS);
  const slider = el("input", { type: "range", max: LEVELS, "aria-label": "Value to draw", oninput });
  const [readout, classes] = [el("span", { class: "readout" }), el("div")];
  const value = el("div", { class: "setting" }, "Value to draw", readout, slider);
  const clear = linkButton("Clear", () => drawing.replace({ points: [] }));
  const element = el(
    "div",
    { class: "drawing-tools", role: "group", "aria-label": "Drawing", "data-path": "data.points" },
    tools.element,
    classes,
    value,
    el("div", { class: "history" }, undo, redo, clear),
  );

  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.closest("dialog, textarea, [type=number]");
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (!drawing.active || !owner.visible.value || typing || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) drawing.redo();
    else drawing.undo();
  });

  /** @type {{of?: unknown, picker?: ReturnType<typeof classPicker>}} */
  let built = {};
  effect([owner.spec, tool, brush, level, history], () => {
    element.hidden = !drawing.active;
    if (!drawing.active) return;
    if (owner.task === "classification" && built.of !== String(drawing.data.classes)) {
      built = { of: String(drawing.data.classes), picker: classPicker(drawing) };
      fill(classes, built.picker?.element);
      if (Number(brush.value) >= classesOf(drawing.data).length) brush.set(0);
    }
    built.picker?.show(String(brush.value));
    classes.hidden = !built.picker;
    tools.show(tool.value);
    value.hidden = !drawing.data.range;
    placeThumb(slider, Math.round(level.value * LEVELS), measured(drawing.value));
    setText(readout, measured(drawing.value));
    undo.disabled = !drawing.canUndo;
    redo.disabled = !drawing.canRedo;
    clear.disabled = !drawing.points.length;
  });
  return element;
}
