/** The buttons on a network's diagram that add and remove its neurons and layers. */
import { el, setText } from "../../../lib/dom.js";
import { withValue } from "../../../lib/objects.js";
import { iconButton } from "../../../ui/icons.js";

/** @import { Experiment } from "../../../workspace/experiment.js" */
/** @import { Wiring } from "./wiring.js" */

const NEW_WIDTH = 4;

/**
 * @param {Experiment} experiment
 * @param {string} name one of the model's settings
 * @param {unknown} value
 */
export const changeModel = (experiment, name, value) =>
  experiment.change(withValue(experiment.spec.value, ["model", name], value));

/**
 * @param {string} noun
 * @param {(by: number) => void} change
 */
function stepper(noun, change) {
  const fewer = iconButton("minus", `Remove ${noun}`, () => change(-1));
  const more = iconButton("plus", `Add ${noun}`, () => change(1));
  const count = el("span");
  return { element: el("span", { class: "counter" }, fewer, count, more), fewer, more, count };
}

/** @param {Experiment} experiment */
export function editing(experiment) {
  let setting = "";
  /** @returns {number[] | undefined} those of the settings, which the diagram may not have caught up with */
  const widths = () => experiment.spec.value.model[setting];
  /** @param {(now: number[]) => number[]} edit */
  const change = (edit) => {
    const now = widths();
    if (now) changeModel(experiment, setting, edit(now));
  };
  const layers = stepper("a hidden layer", (by) =>
    change((now) => (by > 0 ? [...now, now.at(-1) ?? NEW_WIDTH] : now.slice(0, -1))),
  );
  layers.element.prepend("Layers");
  /** @type {ReturnType<typeof stepper>[]} */
  const steppers = [];
  const heads = el("div", { class: "heads" });

  return {
    heads,
    layers: layers.element,
    /**
     * @param {string} name the setting that holds the widths
     * @param {Wiring} wiring
     * @param {number} rem
     */
    show(name, { columns }, rem) {
      setting = name;
      const [now = [], schema] = [widths(), experiment.entry("model").schema.properties?.[name]];
      setText(layers.count, String(now.length));
      layers.fewer.disabled = !now.length;
      layers.more.disabled = now.length >= (schema?.maxItems ?? 0);
      while (steppers.length < now.length) {
        const layer = steppers.length;
        // Taking a layer's last neuron takes the layer.
        const added = stepper(`a neuron in layer ${layer + 1}`, (by) =>
          change((before) => before.map((width, i) => width + (i === layer ? by : 0)).filter(Boolean)),
        );
        steppers.push(added);
        heads.append(added.element);
      }
      const pitch = columns[1].x - columns[0].x;
      heads.style.setProperty("--pitch", `${pitch}px`);
      const wide = matchMedia("(pointer: coarse)").matches ? 5.9 : 4.4;
      heads.classList.toggle("crowded", pitch < wide * rem);
      for (const [layer, { element, count, more }] of steppers.entries()) {
        element.hidden = layer >= Math.min(now.length, columns.length - 2);
        if (element.hidden) continue;
        element.style.left = `${columns[layer + 1].x}px`;
        setText(count, String(now[layer]));
        more.disabled = now[layer] >= (schema?.items?.maximum ?? 0);
      }
    },
  };
}
