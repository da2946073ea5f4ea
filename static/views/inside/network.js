/** A network as a diagram: a small map for each neuron, and edges by weight. It can be edited in place. */
import { el } from "../../lib/dom.js";
import { className, measured } from "../../lib/format.js";
import { isIndex } from "../../lib/numbers.js";
import { same } from "../../lib/objects.js";
import { effect } from "../../lib/signal.js";
import { Diagram, lettering } from "../../plot/diagram.js";
import { keyElement } from "../../plot/legend.js";
import { symbol } from "../../plot/marks.js";
import { colour } from "../../plot/palette.js";
import { pictureBox, remark, say } from "../../ui/panel-parts.js";
import { changeModel, editing } from "./network/editing.js";
import { largeMap, outputsOf, penInside, smallMaps } from "./network/maps.js";
import { indentFor, inputLabel, layerName, SIGNS, Wiring } from "./network/wiring.js";

/** @import { Mark } from "../../plot/surface.js" */
/** @import { Part } from "./network/wiring.js" */

/** @typedef {Api.Views["network"]} View */
/** @typedef {import("./feed.js").ViewFrame<View>} ViewFrame */

/** A weight of this size gets the thickest edge, at every frame, so that weights can be seen to grow. */
const FULL_WEIGHT = 4;
const LARGE_CELLS = 128;

/** @param {View} view */
const gapsOf = ({ layers, inputs }) =>
  layers.map(({ weights }, layer) => {
    const sources = [...(layers[layer - 1]?.reach.keys() ?? [])];
    return layer ? { weights, sources: sources.filter((unit) => layer > 1 || inputs[unit].used) } : null;
  });

/** @type {(view: View, layer: number, unit: number) => string} */
function nameOf({ layers, inputs }, layer, unit) {
  if (layer === 0) return inputs[unit].name;
  const name = layerName(layer, layers.length);
  if (layer < layers.length - 1) return `${name}, neuron ${unit + 1}`;
  return layers[layer].reach.length > 1 ? `${name} ${unit + 1}` : name;
}

/**
 * The units' boxes, with their biases, the inputs' names, and a cross on each dead one.
 * @param {ViewFrame} viewFrame
 * @param {Wiring} wiring
 * @returns {Mark[]}
 */
function unitMarks({ view, grid, sample }, wiring) {
  return view.layers.flatMap((layer, depth) => {
    const boxes = layer.reach.map((_, unit) => wiring.box(depth, unit));
    const { y } = grid.area;
    /** @type {Mark} */
    const prediction = (pen) => {
      for (const mark of sample.field(grid, 1.8))
        if (y) mark(penInside(pen, boxes[0], { x: grid.area.x, y }));
    };
    /** @type {Mark} */
    const trim = (pen) => {
      const { context } = pen;
      for (const [unit, { x, y, width, height }] of boxes.entries()) {
        const [left, top] = [x - width / 2, y - height / 2];
        const [unused, dead] = [depth === 0 && !view.inputs[unit].used, layer.dead.includes(unit)];
        if (unused) {
          Object.assign(context, { fillStyle: colour("card"), globalAlpha: 0.75 }).fillRect(
            left,
            top,
            width,
            height,
          );
        }
        const strokeStyle = colour(dead ? "danger" : unused ? "line" : "muted");
        Object.assign(context, { strokeStyle, globalAlpha: 1, lineWidth: dead ? 1.6 : 1 });
        if (height > 6 || dead) context.strokeRect(left, top, width, height);
        if (dead)
          context.stroke(symbol(`M${left} ${top}l${width} ${height}m0 ${-height}l${-width} ${height}`));
        if (depth === 0 && height > 7) {
          lettering(pen, Math.min(0.82 * pen.fontSize, height + 2), "right", unused ? "muted" : "ink");
          context.fillText(inputLabel(view.inputs[unit].name), left - 4, y);
        } else if (depth > 0 && height > 12) {
          const bias = layer.weights[layer.weights.length - boxes.length + unit];
          context.globalAlpha = Math.min(1, Math.abs(bias));
          context.fillStyle = colour(bias < 0 ? "minus" : "plus");
          context.fillRect(left - 6, top + height - 4, 4, 4);
        }
      }
    };
    const predicts = depth === view.layers.length - 1 && boxes.length === 1 && y;
    return [predicts ? prediction : smallMaps(layer, grid, boxes), trim];
  });
}

/** @type {(viewFrame: ViewFrame, wiring: Wiring, part: Part | null) => [text: string, howTo?: string]} */
function describe({ view, sample }, wiring, part) {
  const gaps = gapsOf(view);
  if (!part) {
    const dead = view.layers.reduce((sum, layer) => sum + layer.dead.length, 0);
    const thinned = gaps.some(
      (gap, layer) => gap && gap.sources.length * wiring.counts[layer] > wiring.mostEdges,
    );
    const facts = [
      dead ? `${dead} crossed ${dead > 1 ? "neurons are" : "neuron is"} dead.` : "",
      thinned ? "Only the strongest edges are drawn." : "",
    ];
    const howTo = "Point at a neuron to see it large, or at an edge for its weight.";
    return [facts.join(" ").trim(), thinned ? howTo : `${howTo} Click an input to switch it.`];
  }
  const { layer, unit, from } = part;
  const [name, gap, units] = [nameOf(view, layer, unit), gaps[layer], wiring.counts[layer]];
  if (!gap) {
    const { used, choice } = view.inputs[unit];
    return [`The input ${name} is ${used ? "in use" : "not in use"}.`, choice ? "Click to switch it." : ""];
  }
  if (from !== undefined) {
    const weight = gap.weights[gap.sources.indexOf(from) * units + unit];
    return [`${nameOf(view, layer - 1, from)} → ${name}: the weight is ${measured(weight ?? 0)}.`];
  }
  const bias = `${name}: the bias is ${measured(gap.weights[gap.sources.length * units + unit])}.`;
  if (view.layers[layer].dead.includes(unit))
    return [`${bias} It is dead: flat at every training point, so no gradient passes through it.`];
  const scored = layer === gaps.length - 1 && units === sample.classes?.length;
  return [scored ? `${bias} It scores ${className(sample.classes?.[unit] ?? "")}.` : bias];
}

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, feed, overlay }) {
  /** @type {import("../../lib/signal.js").Signal<number[] | null>} */
  const pinned = experiment.freeOption(
    "neuron",
    null,
    (at) => at?.length === 2 && Array.isArray(at) && at.every(isIndex),
  );
  const { viewFrame } = feed("network", ({ sample, spec }) => {
    const widest = Math.max(
      0,
      ...Object.values(spec.model).filter(Array.isArray).flat().filter(Number.isInteger),
    );
    return { cells: sample.inputs === 1 ? 48 : widest <= 10 ? 32 : widest <= 24 ? 16 : 10, heavy: true };
  });
  /** @type {Wiring | null} */
  let wiring = null;

  /** @type {Diagram<Part>} */
  const diagram = new Diagram("The network: its inputs, its neurons and the weights between them.", {
    at: (x, y) => (viewFrame.value && wiring?.at(x, y, gapsOf(viewFrame.value.view))) ?? null,
    beside: (from, right, down) => wiring?.beside(from, right, down) ?? null,
    choose(part) {
      const view = viewFrame.value?.view;
      if (view && part?.layer === 0) return switchInput(view, part.unit);
      const at = part && part.from === undefined ? [part.layer, part.unit] : null;
      pinned.set(same(at, pinned.value) ? null : at);
    },
  });

  /** @type {(view: View, unit: number) => void} */
  function switchInput({ inputs, settings }, unit) {
    const [{ choice }, now] = [inputs[unit], experiment.spec.value.model[settings.inputs]];
    const next = inputs
      .map((input) => input.choice)
      .filter((each) => now?.includes(each) !== (each === choice));
    if (choice && next.length) changeModel(experiment, settings.inputs, next.filter(Boolean));
  }

  /** @returns {Part | null} */
  const active = () => {
    const part = diagram.pointed.value ?? (pinned.value && { layer: pinned.value[0], unit: pinned.value[1] });
    return wiring?.has(part) ? part : null;
  };
  const large = feed("neuron", () => {
    const part = active();
    if (!part || part.from !== undefined || experiment.player.playing.value) return null;
    return { cells: LARGE_CELLS, focus: part, only: "shown" };
  }, [diagram.pointed, pinned, viewFrame, experiment.player.playing]);

  const [buttons, words] = [editing(experiment), remark()];
  effect([viewFrame, diagram.size, experiment.spec], () => {
    if (!viewFrame.value) return diagram.draw({ diagram: [] });
    const { view } = viewFrame.value;
    const counts = view.layers.map(({ reach }) => reach.length);
    const laid = new Wiring(
      counts,
      diagram.size.value,
      3.6,
      3.6,
      indentFor(
        view.inputs.map(({ name }) => name),
        3.1,
      ),
    );
    const edges = gapsOf(view).flatMap((gap, layer) => (gap ? [laid.edges(layer, gap, FULL_WEIGHT)] : []));
    wiring = laid;
    diagram.draw({ diagram: [...edges, ...unitMarks(viewFrame.value, laid)] });
    buttons.show(view.settings.widths, laid, diagram.size.value.rem);
  });
  effect([viewFrame, diagram.size, diagram.pointed, pinned, large.viewFrame, large.fresh], () => {
    const part = active();
    diagram.draw({ pointed: viewFrame.value && part && wiring ? [wiring.highlight(part)] : [] });
    if (!viewFrame.value || !wiring) return;
    words.ariaLive = diagram.pointed.value ? "polite" : "off";
    say(words, ...describe(viewFrame.value, wiring, part));
    if (!part || part.from !== undefined) return overlay(null);
    // The small map stands in until the sharp one has come, and during playback.
    const { view, grid, sample } = viewFrame.value;
    const [layer, sharp] = [view.layers[part.layer], large.fresh.value ? large.viewFrame.value : null];
    const [name, window] = [nameOf(view, part.layer, part.unit), experiment.window.value ?? sample.home];
    const outputs = sharp?.view.values ?? outputsOf(layer, part.unit);
    overlay(largeMap(name, sharp?.grid ?? grid, outputs, layer.reach[part.unit], window));
  });

  const scale = keyElement({ label: "", colours: SIGNS, ends: ["−", "+"] });
  const footer = el("div", { class: "footer" }, words, el("div", { class: "aside" }, buttons.layers, scale));
  return [buttons.heads, pictureBox(diagram.element), footer];
}

/** @type {import("./mount.js").InsideView} */
export const network = {
  title: "Network",
  help: "What every neuron computes, and the weights between them.",
  create,
};
