/** The Scaling panel: the loss against parameters and against training tokens, on logarithmic axes. */
import { Study } from "../../api/study.js";
import { el } from "../../lib/dom.js";
import { chosen, fixed } from "../../lib/format.js";
import { extent, padded } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { Chart, lineTrace, logAxis } from "../../plot/chart.js";
import { CURVE_MARGINS } from "../../plot/playhead.js";
import { action } from "../../ui/buttons.js";
import { addExportTable } from "../../ui/export-tables.js";
import { pictureBox, remark, say } from "../../ui/panel-parts.js";
import { studyStatus } from "../../ui/study-status.js";
import { ENTROPY, STROKES } from "./losses.js";

const AXES = /** @type {const} */ ([
  { axis: "parameters", points: "by_parameters", title: "Parameters" },
  { axis: "tokens", points: "by_tokens", title: "Training tokens" },
]);
/** A logarithmic axis has no 0, which is the entropy of a source that leaves nothing to chance. */
const SMALLEST = 1e-4;

/** @param {Api.Scaling["by_tokens"][number]} point */
const lossOf = ({ metrics }) => Math.max((metrics.true ?? metrics.validation).loss, SMALLEST);

/**
 * @param {import("./state.js").LanguageState} state
 * @param {import("../../lib/signal.js").Signal<boolean>} visible
 */
export function scalingPanel(state, visible) {
  const wanted = state.options.scaling;
  /** @type {Study<Api.Scaling>} */
  const study = new Study("scaling");
  const status = studyStatus(study, () => {
    study.reset();
    study.start(state.request());
  });
  const charts = AXES.map((one) => ({
    ...one,
    chart: new Chart(`The loss against ${one.axis}`, CURVE_MARGINS, 100),
  }));
  const words = remark();
  const offer = el(
    "div",
    { class: "offer" },
    el(
      "p",
      {},
      "Does a larger model help, or more text? This trains about ten models to find out, which can take several seconds.",
    ),
    action("Train the models", () => wanted.set("on")),
  );
  const figures = charts.map(({ chart, title }) =>
    el("figure", {}, pictureBox(chart.element), el("figcaption", {}, title)),
  );
  const pair = el("div", { class: "pair" }, ...figures);
  const results = el(
    "div",
    { class: "results" },
    el("div", { class: "toolbar" }, status.element),
    pair,
    words,
    status.notes,
  );
  const element = el("div", { class: "study" }, offer, results);
  const current = () => (study.answers(state.request()) ? study.frame.value : null);

  effect([state.spec, wanted, visible], () => {
    [offer.hidden, results.hidden] = [wanted.value === "on", wanted.value !== "on"];
    if (visible.value && wanted.value === "on") study.start(state.request());
    else study.reset();
  });
  effect([study.frame, study.state, state.spec], () => {
    const frame = current();
    status.show(
      frame,
      frame?.done ?? 0,
      frame?.total ?? 0,
      `${frame?.total} models, each at its lowest validation loss`,
    );
    pair.classList.toggle("stale", !frame);
    element.ariaBusy = ["starting", "running"].includes(study.state.value) ? "true" : null;
    if (!frame) return;
    const floor = frame.entropy === null ? [] : [Math.max(frame.entropy, SMALLEST)];
    const [low, high] = extent([...frame.by_parameters, ...frame.by_tokens].map(lossOf), floor).map(
      Math.log10,
    );
    const stroke = { ...STROKES[state.spec.value.model.kind], dash: undefined };
    for (const { axis, points, chart } of charts) {
      const x = frame[points].map((point) => point[axis]);
      const [least, most] = x.length ? extent(x) : [1, 10];
      chart.draw(() => ({
        traces: [
          ...floor.map((value) => lineTrace([least / 2, most * 2], [value, value], ENTROPY)),
          { ...lineTrace(x, frame[points].map(lossOf), stroke), mode: "lines+markers" },
        ],
        x: { ...logAxis(least / 1.3, most * 1.3), exponentformat: "SI", minexponent: 3 },
        y: {
          type: "log",
          range: padded([low, Math.max(high, low + 0.01)], 0.08),
          nticks: 6,
          tickformat: ".3~r",
        },
      }));
    }
    const sizes = frame.by_parameters.map(({ size }) => chosen(size)).join(", ");
    const loss =
      frame.entropy === null
        ? "Validation loss."
        : `True loss. The dashed line is the entropy, ${fixed(frame.entropy, 3)}.`;
    say(
      words,
      `${loss} Both axes are logarithmic. To vary the parameters, the ${frame.size_setting} is set to ${sizes}.`,
    );
  });
  addExportTable(results, "Scaling", () => {
    const frame = current();
    return (
      frame &&
      [...frame.by_parameters, ...frame.by_tokens].map(
        ({ axis, size, parameters, tokens, step, metrics }) => ({
          varied: axis,
          [frame.size_setting]: size,
          parameters,
          tokens,
          update: step,
          validation: metrics.validation.loss,
          true: metrics.true?.loss,
          entropy: frame.entropy,
        }),
      )
    );
  });
  return element;
}
