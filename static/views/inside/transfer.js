/** A network pre-trained on a related task and fine-tuned on a few points, beside one that starts from scratch. */

import { stream } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { el, fill, setText } from "../../lib/dom.js";
import { errorFormat } from "../../lib/format.js";
import { isIndex } from "../../lib/numbers.js";
import { same } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { Chart, lineTrace } from "../../plot/chart.js";
import { gridOver } from "../../plot/grid.js";
import { dots } from "../../plot/marks.js";
import { Surface } from "../../plot/surface.js";
import { menu } from "../../ui/choices.js";
import { addExportTable } from "../../ui/export-tables.js";
import { pictureBox } from "../../ui/panel-parts.js";
import { inWords, problemLine } from "../../ui/problems.js";
import { dotsOf } from "./points.js";

/** @import { Sample } from "../../plot/sample.js" */

const POINTS = ["4", "6", "10", "20", "50"];
const TURNS = ["0", "10", "20", "45", "90", "180"];
const CELLS = 48;
const MARGINS = { l: 2.6, r: 0.8, t: 0.3, b: 1.3 };
const LEARNERS = /** @type {const} */ ([
  { key: "pretrained", title: "Pre-trained", colour: "noise" },
  { key: "tuned", title: "Fine-tuned", colour: "variance" },
  { key: "scratch", title: "From scratch", colour: "bias" },
]);

/**
 * One learner's fit, with the points that it learned from.
 * @type {(sample: Sample, learner: Api.Trained, points: Api.Drawn, radius: number) => import("../../plot/surface.js").Mark[]}
 */
function fitMarks(sample, { grid }, { x, y }, radius) {
  const [across, up] = sample.columns.map((column, axis) =>
    axis < sample.inputs ? x.map((inputs) => inputs[column]) : y,
  );
  return [
    ...(grid ? sample.field(grid) : []),
    ...sample.truth().marks,
    dots(dotsOf(sample, y, across, up), { radius, edge: sample.classes ? "plot" : "point-edge" }),
    ...sample.outline(grid, "").marks,
  ];
}

/**
 * A button for each layer, pressed while it is frozen.
 * @param {Signal<number[]>} frozen
 */
function freezer(frozen) {
  const element = el("span", { class: "freezer", role: "group", "aria-label": "Frozen layers" });
  /** @param {number} layer */
  const toggle = (layer) =>
    frozen.set(
      frozen.value.includes(layer) ? frozen.value.filter((each) => each !== layer) : [...frozen.value, layer],
    );
  return {
    element,
    /** @param {number} layers the outputs included */
    show(layers) {
      if (element.childElementCount !== layers) {
        const buttons = Array.from({ length: layers }, (_, i) => {
          const [text, name] =
            i + 1 < layers ? [String(i + 1), `layer ${i + 1}`] : ["Out", "Out, the output layer"];
          return el(
            "button",
            { type: "button", "aria-label": `Freeze ${name}`, onclick: () => toggle(i + 1) },
            text,
          );
        });
        fill(element, "Freeze", ...buttons);
      }
      for (const [i, button] of [...element.children].entries())
        button.ariaPressed = String(frozen.value.includes(i + 1));
    },
  };
}

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, open }) {
  const points = experiment.option("transfer_points", POINTS, "20");
  const turn = experiment.option("transfer_turn", TURNS, "45");
  const frozen = experiment.freeOption(
    "frozen",
    [1],
    (layers) => Array.isArray(layers) && layers.every(isIndex),
  );
  const result = new Signal(/** @type {{frames: Api.Transfer[], sample: Sample} | null} */ (null));
  const [requester, layers, problem] = [new Requester(), freezer(frozen), problemLine()];
  const [chart, format] = [
    new Chart("The true error of both networks, by epoch", MARGINS, 200),
    errorFormat(experiment.task),
  ];
  const cards = LEARNERS.map(({ title, colour }) => {
    const [surface, error] = [
      new Surface(`${title}: its predictions, and the points that it learned from.`),
      el("b"),
    ];
    const caption = el("figcaption", { style: `border-color: var(--${colour})` }, title, " ", error);
    return {
      surface,
      error,
      element: el("figure", {}, el("div", { class: "square map" }, surface.element), caption),
    };
  });
  const note = el("p", { class: "remark" });
  const results = el(
    "div",
    { class: "transfer" },
    el("div", { class: "trio" }, ...cards.map(({ element }) => element)),
    pictureBox(chart.element),
    note,
  );

  /** @type {object | null} */
  let asked = null;
  effect([experiment.run, open, points, turn, frozen, experiment.calm], () => {
    const run = experiment.run.value;
    if (!open.value || !run?.spec.model.hidden) {
      asked = null;
      return requester.stop();
    }
    const { spec, sample } = run;
    const count = spec.model.hidden.length + 1;
    layers.show(count);
    const request = {
      ...spec,
      data: { ...spec.data, ...("n" in spec.data && { n: Number(points.value) }) },
      source: { turn: Number(turn.value) },
      frozen: [...new Set(frozen.value)].filter((layer) => layer >= 1 && layer <= count),
      grid: gridOver(sample.home, sample.axes, sample.inputs === 1 ? 128 : CELLS),
    };
    if (same(request, asked)) return;
    requester.stop();
    if (results.dataset.state !== "refused") results.dataset.state = "working";
    setText(problem, "");
    asked = null;
    if (!experiment.calm.value) return;
    asked = request;
    requester.run(
      async (signal) => {
        /** @type {Api.Transfer[]} */
        const frames = [];
        for await (const batch of stream("transfer", request, signal)) frames.push(...batch);
        result.set({ frames, sample });
        setText(problem, frames[frames.length - 1].warnings.join(" "));
        results.dataset.state = "done";
      },
      (problems) => {
        setText(problem, inWords(problems));
        result.set(null);
        results.dataset.state = "refused";
      },
    );
  });

  effect([result], () => {
    const frames = result.value?.frames ?? [];
    const steps = frames.map(({ step }) => step);
    // The first epochs from scratch may leave the top, or they would flatten all the rest.
    const worst = Math.max(...LEARNERS.map(({ key }) => frames.at(-1)?.[key].true_error ?? 0)) || 1;
    const best = { colour: "ink", width: 1.2, dash: [5, 4], opacity: 0.7 };
    chart.draw(() => ({
      traces: [
        lineTrace(
          steps,
          frames.map((frame) => frame.bayes_error),
          best,
        ),
        ...LEARNERS.map(({ key, colour }) =>
          lineTrace(
            steps,
            frames.map((frame) => frame[key].true_error),
            { colour, width: 2 },
          ),
        ),
      ],
      x: { showgrid: false, nticks: 7 },
      y: {
        range: [0, 1.5 * worst],
        nticks: 4,
        tickformat: experiment.task === "classification" ? "~%" : "~g",
      },
    }));
  });
  effect([result, experiment.player.cursor, open], () => {
    if (!result.value || !open.value) return;
    const [{ frames, sample }, cursor] = [result.value, experiment.player.cursor.value ?? Infinity];
    const frame = frames.findLast(({ step }) => step <= cursor) ?? frames[0];
    for (const [i, { key }] of LEARNERS.entries()) {
      const marks = i
        ? fitMarks(sample, frame[key], frame.few, 8)
        : fitMarks(sample, frame[key], frame.related, 3.5);
      cards[i].surface.draw({ only: marks }, sample.home);
      setText(cards[i].error, format(frame[key].true_error));
    }
    const moved = sample.inputs === 1 ? "shifted" : "turned";
    setText(
      note,
      `True errors on this task, at epoch ${frame.step}. Pre-training saw many points of a ${moved} copy of it; the others see only ${frame.few.y.length}.`,
    );
  });
  addExportTable(results, "Transfer", () =>
    result.value?.frames.map((frame) => ({
      epoch: frame.step,
      ...Object.fromEntries(LEARNERS.map(({ key }) => [key, frame[key].true_error])),
    })),
  );

  const controls = el(
    "div",
    { class: "controls" },
    menu("Points to fine-tune on", points, POINTS, (count) => `${count} points`),
    menu("How far the related task is turned", turn, TURNS, (degrees) => `${degrees}° apart`),
    layers.element,
  );
  return [controls, problem, results];
}

/** @type {import("./mount.js").InsideView} */
export const transfer = {
  title: "Transfer",
  help: "Pre-train on a related task, freeze layers and fine-tune, beside training from scratch.",
  create,
};
