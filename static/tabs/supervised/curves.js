/** Errors or losses through training, with the pinned run, or the one before, in the background. One-step models get bars. */

import { lessonEvent } from "../../course/course.js";
import { el, setText } from "../../lib/dom.js";
import { capitalized } from "../../lib/format.js";
import { extent } from "../../lib/numbers.js";
import { same } from "../../lib/objects.js";
import { effect, Signal } from "../../lib/signal.js";
import { bars } from "../../plot/bars.js";
import { Chart, lineTrace, logAxis, numberTicks, ruleAt } from "../../plot/chart.js";
import { colour } from "../../plot/palette.js";
import { CURVE_MARGINS, playhead } from "../../plot/playhead.js";
import { choices } from "../../ui/choices.js";
import { errorName, MEASURES } from "../../workspace/errors.js";
import { naiveFigures } from "../../workspace/few-labels.js";
import { rateChanges } from "../../workspace/midway.js";
import { planeOf } from "../../workspace/own-data/source.js";
import { timeAxis } from "../../workspace/time-axis.js";
import { isSingle } from "../../workspace/trainer.js";
import { inStep } from "./pin.js";
import { scoreboard } from "./scoreboard.js";

/** @import { Run } from "../../workspace/trainer.js" */

/** @typedef {"error" | "loss"} Quantity */

/** Values that span more than this factor get a logarithmic axis. */
const WIDE = 25;
/** A tick beyond so many times the longest bar is left out, since the bars would shrink to nothing beside it. */
const TICKS_REACH = 20;
/** An untrained model's error may run off the top: the axis is fitted to what follows this share of the run. */
const OPENING = 0.04;
const HEADROOM = 1.7;
/** A run that blows up leaves the chart at this many times its first error, so that its earlier steps stay in view. */
const BLOWN_UP = 100;

/**
 * After early stopping, the last frame is the model that was kept. This gives it the step at which it was reached.
 * @param {Run} run
 * @returns {Api.Fit | null}
 */
function keptFrame({ spec, frames, final }) {
  const last = frames.at(-1);
  if (!spec.model.training?.early_stopping || last?.status !== "done" || last.step_name !== "epoch")
    return null;
  const details = final?.details ?? last.details;
  return { ...last, step: (details && "best_epoch" in details ? details.best_epoch : null) ?? last.step };
}

/**
 * The frames that a run's curves go through. Going back to the best weights is no step of training.
 * @param {Run} run
 */
function courseOf(run) {
  const kept = keptFrame(run);
  if (!kept) return run.frames;
  const trained = run.frames.slice(0, -1);
  if (kept.step === run.frames.at(-1)?.step) return trained;
  return [...trained.filter(({ step }) => step !== kept.step), kept].sort((a, b) => a.step - b.step);
}

/**
 * @param {Api.Fit[]} frames
 * @param {Quantity} quantity
 */
function seriesOf(frames, quantity) {
  const x = frames.map((frame) => frame.step);
  return MEASURES.map((measure) => ({
    x,
    y: frames.map((frame) => measure[quantity]?.(frame.metrics) ?? null),
    stroke: measure.stroke,
  })).filter(({ y }) => y.some((value) => value !== null));
}

/**
 * @param {(number | null)[]} all
 * @param {(number | null)[]} later those after the opening steps
 * @param {boolean} shares whether they are shares of the points
 * @param {number} limit the axis goes no higher
 */
function valueAxis(all, later, shares, limit) {
  const values = all.filter((value) => value !== null).map((value) => Math.min(value, limit));
  const [least, most] = extent(values.filter((value) => value > 0));
  const ceiling = Math.min(most, HEADROOM * Math.max(0, ...later.map(Number)) || most);
  if (!shares && ceiling > WIDE * least) return logAxis(Math.max(least, most * 1e-12), most);
  const top = most > 0 ? 1.06 * ceiling : 1;
  return {
    type: "linear",
    range: [-0.02 * top, top],
    nticks: 5,
    tickformat: shares ? "~%" : numberTicks(top),
  };
}

/**
 * A pinned run's curves along this run's steps. A model of one step is a level line.
 * @param {Run | null} pinned
 * @param {Run} run
 * @param {Quantity} quantity
 */
function pinnedSeries(pinned, run, quantity) {
  if (!pinned || (quantity === "loss" && pinned.frames[0]?.loss_name !== run.frames[0].loss_name)) return [];
  const [shownAt, { stepAt }] = [inStep(pinned, run), timeAxis(run)];
  return seriesOf(courseOf(pinned), quantity)
    .filter(({ stroke }) => !stroke.dash)
    .map(({ x, y, stroke }) => ({
      ...(x.length > 1 ? { x: x.map(shownAt), y } : { x: [1e-9, 1].map(stepAt), y: [y[0], y[0]] }),
      stroke: { ...stroke, width: 0.8 * stroke.width, dash: [2, 2], opacity: 0.8 },
    }));
}

/**
 * @param {Run} run
 * @param {Api.Fit[]} ghost
 * @param {ReturnType<typeof seriesOf>} beside
 * @param {Quantity} quantity
 */
function figure(run, ghost, beside, quantity) {
  const { log, range, shareAt } = timeAxis(run);
  const [own, kept] = [seriesOf(courseOf(run), quantity), keptFrame(run)];
  const dots = seriesOf(kept ? [kept] : [], quantity).filter(({ stroke }) => !stroke.dash);
  const series = [...beside, ...own];
  const faded = seriesOf(ghost, quantity).filter(({ stroke }) => !stroke.dash);
  const shares = quantity === "error" && Boolean(run.sample.classes);
  return {
    traces: [
      ...faded.map(({ x, y, stroke }) => lineTrace(x, y, { ...stroke, width: 1.4, opacity: 0.22 })),
      ...series.map(({ x, y, stroke }) => lineTrace(x, y, stroke)),
      ...dots.map(({ x, y, stroke }) => ({
        x,
        y,
        mode: "markers",
        marker: { color: colour(stroke.colour), size: 10 },
      })),
    ],
    x: {
      type: log ? "log" : "linear",
      range,
      showgrid: false,
      nticks: 7,
      ...((log || range[1] < 7) && { dtick: 1 }),
    },
    y: valueAxis(
      series.flatMap(({ y }) => y),
      series.flatMap(({ x, y }) => y.filter((_, i) => shareAt(x[i]) >= OPENING || x.length < 3)),
      shares,
      BLOWN_UP * Math.max(...own.map(({ y }) => y[0] ?? 0)) || Infinity,
    ),
    shapes: rateChanges(run.spec).map(({ epoch }) => ruleAt(epoch)),
  };
}

/**
 * The earlier run's frames, if they can share axes with this run's.
 * @param {Run | null} earlier
 * @param {Api.Fit} frame
 * @param {Quantity} quantity
 */
function ghostOf(earlier, frame, quantity) {
  const { frames = [], final } = earlier ?? {};
  const comparable =
    final?.step_name === frame.step_name && (quantity === "error" || final.loss_name === frame.loss_name);
  return earlier && comparable && frames.length > 1 ? courseOf(earlier) : [];
}

/**
 * @param {import("../../workspace/experiment.js").Experiment} experiment
 * @param {import("./pin.js").Pin} pin
 */
export function curves(experiment, pin) {
  const { run, frame, task, spec, trainer } = experiment;
  const wanted = experiment.option("curves", /** @type {Quantity[]} */ (["error", "loss"]));
  const chart = new Chart("Curves of the error or loss through training", CURVE_MARGINS, 200);
  const [future, caption, columns] = [playhead(), el("span"), bars()];
  const quantities = /** @type {const} */ ([
    { value: "error", title: "Error" },
    { value: "loss", title: "Loss" },
  ]);
  const picker = choices("Curves", "segments", [...quantities], (value) => wanted.set(value));
  const lines = el("div", { class: "lines" }, chart.element, future.element);
  const body = el("div", { class: "curves" }, lines, columns.element);

  /** The last two complete runs of different settings on this dataset. @type {(Run | null)[]} */
  let [newest, earlier] = [null, null];
  let single = false;
  let dataset = planeOf(spec.value.data);
  spec.watch(() => {
    if (!same(dataset, planeOf(spec.value.data))) [newest, earlier] = [null, null];
    dataset = planeOf(spec.value.data);
  });
  /** A lesson starts with no run before. */
  const lesson = new Signal(lessonEvent.value?.lesson);
  lessonEvent.watch(() => lesson.set(lessonEvent.value?.lesson));
  lesson.watch(() => {
    [newest, earlier] = [null, null];
  });
  /** Beside a model of one step, it is the pinned run that plays. */
  const pinnedTicks = new Signal(/** @type {Api.Fit | null} */ (null));
  effect([run, pin.frame], () => pinnedTicks.set(isSingle(run.value) ? pin.frame.value : null));

  effect([run, wanted, pin.run, pin.saved, pinnedTicks, lesson], () => {
    const now = run.value;
    const first = now?.frames[0] ?? now?.final;
    if (!now || !first) return;
    if (newest && !same(newest.spec, now.spec)) [newest, earlier] = [null, newest];
    if (now.phase === "complete" && trainer.current) newest = now;
    // Until the frames come, a model is taken to have as many steps as when it last ran.
    if (now.frames.length) single = now.frames[0].status !== "running";
    lines.classList.toggle("stale", !now.frames.length);
    lines.hidden = single;
    columns.element.hidden = !single;
    picker.element.hidden = single || !first.loss_name;
    picker.show(wanted.value);

    if (single) {
      const before = pin.saved.value ? (pinnedTicks.value ?? pin.run.value?.final) : earlier?.final;
      const list = MEASURES.filter(({ error }) => error(first.metrics) !== undefined).map(
        ({ label, stroke, error }) => ({
          label,
          value: error(first.metrics) ?? 0,
          text: "", // The scoreboard above has the numbers.
          colour: stroke.colour,
          tick: before && error(before.metrics),
        }),
      );
      const reach = TICKS_REACH * Math.max(...list.map(({ value }) => value)) || Infinity;
      const far = list.filter(({ tick }) => (tick ?? 0) > reach);
      columns.show(list.map((bar) => (far.includes(bar) ? { ...bar, tick: null } : bar)));
      const beyond = far.length ? `; ${far.length} far off to the right` : "";
      setText(
        caption,
        before ? `Ticks mark the ${pin.saved.value ? "pinned run" : "run before"}${beyond}` : "",
      );
    } else if (now.frames.length) {
      const quantity = first.loss_name ? wanted.value : "error";
      const ghost = pin.saved.value ? [] : ghostOf(earlier, first, quantity);
      const beside = pinnedSeries(pin.run.value, now, quantity);
      const others = beside.length
        ? "; dotted: the pinned run"
        : ghost.length
          ? "; faint: the run before"
          : "";
      const name = quantity === "loss" ? capitalized(first.loss_name ?? "") : "Error";
      setText(
        caption,
        `${name} by ${first.step_name}${keptFrame(now) ? "; dots: the weights kept" : ""}${others}`,
      );
      chart.draw(() => figure(now, ghost, beside, quantity));
    }
  });
  effect([run, frame], () => {
    future.show(run.value && frame.value ? timeAxis(run.value).shareAt(frame.value.step) : 0, frame.value);
  });

  return el(
    "section",
    { class: "card errors" },
    el("h2", {}, "Error", el("span", {}, errorName(task))),
    scoreboard(experiment),
    naiveFigures(experiment),
    body,
    el("div", { class: "caption" }, caption, picker.element),
  );
}
