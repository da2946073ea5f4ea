/** What the model on screen says at one point, and why: the grid's cell at once, then the exact answer. */
import { ask } from "../api/client.js";
import { Requester } from "../api/requester.js";
import { el, fill } from "../lib/dom.js";
import { className, percent } from "../lib/format.js";
import { shareOf } from "../lib/numbers.js";
import { effect } from "../lib/signal.js";
import { valueText } from "../plot/axes.js";
import { untilOf } from "../plot/grid.js";
import { classKey, clusterKey, keyElement } from "../plot/legend.js";
import { curve, pin, rings } from "../plot/marks.js";
import { hasRoundedValues, makeExact } from "./exact-values.js";

/** @import { Surface } from "../plot/surface.js" */
/** @import { Experiment } from "./experiment.js" */
/** @import { Sample } from "../plot/sample.js" */

/** @typedef {{prediction?: Api.Label, probability?: number[], reason?: Api.Reason | null, row?: number[], rounded?: boolean}} Reading */

const REST_MS = 90;
const CLASSES_LISTED = 3;
const INPUTS_LISTED = 4;
const LINK = { colour: "ink", width: 1.1, opacity: 0.5 };
const OUTLINE = { colour: "ink", width: 1.8 };

/**
 * @param {Api.Fit} frame
 * @param {number[]} point
 * @returns {Reading}
 */
function readGrid(frame, [x, y]) {
  const { grid, classes } = frame;
  if (!grid) return {};
  const { area, size } = grid;
  const [column, row] = [shareOf(area.x, x), area.y ? shareOf(area.y, y) : 0].map((share) =>
    Math.floor(share * size),
  );
  if (Math.min(column, row) < 0 || Math.max(column, row) >= size) return {};
  const cell = row * size + column;
  return {
    prediction: grid.class_index
      ? (classes?.[grid.class_index[cell]] ?? grid.class_index[cell])
      : grid.value?.[cell],
    rounded: hasRoundedValues(frame),
  };
}

/**
 * What the inputs that are not plotted are taken to be.
 * @param {Sample} sample
 * @param {number[]} row
 */
function othersText(sample, row) {
  const { names, columns } = sample.axes;
  const others = [...row.keys()].filter((column) => !columns.includes(column));
  const listed = others
    .slice(0, INPUTS_LISTED)
    .map((column) => `${names[column]} ${sample.inputText(column, row[column])}`);
  const more = others.length - listed.length;
  return `With ${listed.join(", ")}${more ? ` and ${more} more` : ""}.`;
}

/**
 * Whether a box of the inputs is a rectangle of the plot. It is not if it bounds an input that changes over the plot unseen.
 * @param {Sample} sample
 * @param {{low: number[], high: number[]}} box
 */
const isRectangle = ({ axes }, { low, high }) =>
  axes.plane === "slice" ||
  low.every((_, j) => axes.columns.includes(j) || (low[j] <= -1e30 && high[j] >= 1e30));

/**
 * @param {Sample} sample
 * @param {number[]} inputs
 * @param {Reading} reading
 */
function describe(sample, inputs, { prediction, probability = [], reason, row, rounded }) {
  const { classes, axes, home, range } = sample;
  const place = inputs
    .map((value, axis) => axes.text(axes.columns[axis], value, axis ? home.y : home.x))
    .join(", ");
  const likeliest = [...probability.entries()].sort((a, b) => b[1] - a[1]).slice(0, CLASSES_LISTED);
  // With no answers to learn from, what is predicted is a cluster.
  const clusters = !sample.data.train.y;
  const answer =
    prediction === undefined ? "…" : classes ? className(prediction) : valueText(Number(prediction), range);
  return [
    el(
      "p",
      { class: "headline" },
      el("b", {}, clusters ? `Cluster ${prediction ?? "…"}` : `Predicts ${rounded ? "about " : ""}${answer}`),
      inputs.length > 1 ? `at (${place})` : `at ${place}`,
    ),
    ...likeliest.map(([index, share]) =>
      el(
        "p",
        { class: "odds" },
        keyElement(clusters ? clusterKey(index) : classKey(classes?.[index] ?? index, index)),
        percent(share),
      ),
    ),
    row && el("p", { class: "reason" }, othersText(sample, row)),
    ...(reason?.lines ?? []).map((line) => el("p", { class: "reason" }, sample.named(line, reason?.box))),
  ];
}

/**
 * @param {Sample} sample
 * @param {number[]} at
 * @param {Api.Reason | null | undefined} reason
 */
function reasonMarks(sample, at, reason) {
  const points = (reason?.rows ?? []).map((row) => sample.positionOf(row));
  const marks = points.map(([x, y]) => curve([at[0], x], [at[1], y], LINK));
  if (reason?.box && isRectangle(sample, reason.box)) {
    const [[left, bottom = -1e30], [right, top = 1e30]] = [reason.box.low, reason.box.high].map((corner) =>
      sample.axes.columns.map((column) => corner[column]),
    );
    marks.push(curve([left, right, right, left, left], [bottom, bottom, top, top, bottom], OUTLINE));
  }
  return [...marks, rings(points, sample.radius + 2.5, OUTLINE), ...pin(at)];
}

/**
 * @param {Experiment} experiment
 * @param {Surface} surface
 */
export function probe({ run, frame, featured, pointed, player, trainer }, surface) {
  const tooltip = el("div", { class: "tooltip", role: "status", hidden: true });
  const requester = new Requester({ retry: false });

  /**
   * @param {Sample} sample
   * @param {number[]} point
   * @param {Reading} reading
   */
  function show(sample, point, reading) {
    const onCurve = sample.inputs === 1 && reading.prediction !== undefined;
    const at = onCurve ? [point[0], sample.heightOf(reading.prediction ?? null)] : point;
    surface.draw({ probe: reasonMarks(sample, at, reading.reason) });
    fill(tooltip, ...describe(sample, point.slice(0, sample.inputs), reading));
    // It keeps to the corner farthest from the point, where it hides none of the reasons.
    const [across, up] = [shareOf(surface.window.x, at[0]), shareOf(surface.window.y, at[1])];
    tooltip.dataset.corner = `${up > 0.5 ? "bottom" : "top"} ${across > 0.5 ? "left" : "right"}`;
  }

  effect([pointed, frame, featured, player.playing, trainer.early], () => {
    requester.stop();
    // Over an early frame, it would tell of the model before.
    const [point, shown] = [pointed.value, trainer.early.value ? null : frame.value];
    tooltip.hidden = !point || !shown || Boolean(featured.value && !("probed" in featured.value));
    if (tooltip.hidden || !point || !shown || !run.value) return surface.draw({ probe: [] });
    const now = run.value;
    const { sample, spec } = now;
    show(sample, point, readGrid(shown, point));
    if (player.playing.value) return;
    const request = {
      ...spec,
      grid: null,
      ...sample.axes.queryOf(sample.axes.targetAt(point)),
      explain: true,
      threshold: shown.threshold,
      until: untilOf(shown),
    };
    requester.run(async (signal) => {
      await requester.debounce(signal, REST_MS);
      /** @type {Api.Query} */
      const { prediction, probability, reasons, x } = (await ask("fit", request, signal)).query;
      show(sample, point, {
        prediction: prediction[0],
        probability: probability?.[0],
        reason: reasons?.[0],
        row: x?.[0],
      });
      await makeExact(now, shown, signal);
    });
  });

  return { tooltip, point: (/** @type {number[] | null} */ point) => pointed.set(point) };
}
