/** What three ways of learning cost against the number of points, as timed on the server just now. */
import { Study } from "../../api/study.js";
import { el, setText } from "../../lib/dom.js";
import { chosen, measured } from "../../lib/format.js";
import { effect } from "../../lib/signal.js";
import { Chart, lineTrace } from "../../plot/chart.js";
import { legend } from "../../plot/legend.js";
import { addExportTable } from "../../ui/export-tables.js";
import { studyStatus } from "../../ui/study-status.js";

const SIZES = [100, 300, 1000, 3000, 10_000];
/** @type {{name: Api.Learner, label: string, stroke: import("../../plot/marks.js").Stroke}[]} */
const LEARNERS = [
  { name: "kernel_svm", label: "Kernel SVM", stroke: { colour: "ink", width: 2.4 } },
  { name: "normal_equation", label: "Normal equation", stroke: { colour: "ink", width: 2.4, dash: [6, 4] } },
  { name: "sgd_update", label: "One SGD update", stroke: { colour: "train", width: 2.4 } },
];
const TICKS = ["100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s"];

/** @param {Api.Cost["rows"]} rows */
function figure(rows) {
  const sizes = rows.map(({ n }) => n);
  return {
    traces: LEARNERS.map(({ name, stroke }) => ({
      ...lineTrace(
        sizes,
        rows.map((row) => row[name].seconds),
        stroke,
      ),
      mode: "lines+markers",
    })),
    x: {
      type: "log",
      range: [1.95, 4.05],
      tickvals: SIZES,
      tickformat: ",",
      title: { text: "Points", standoff: 2 },
    },
    y: { type: "log", tickvals: TICKS.map((_, i) => 10 ** (i - 7)), ticktext: TICKS },
  };
}

/** @param {Api.Cost["rows"]} rows */
function growth(rows) {
  const [first, last] = [rows[0], rows[rows.length - 1]];
  const [svm, normal, sgd] = LEARNERS.map(({ name }) =>
    measured(last[name].seconds / first[name].seconds, 2),
  );
  return `With ${chosen(last.n / first.n)} times the points, the SVM took ${svm} times as long, the normal equation ${normal} times, and an update ${sgd} times. SGD needs many updates; the others are whole fits.`;
}

/**
 * @param {import("./state.js").OptimizeState} _
 * @param {import("../../lib/signal.js").Signal<boolean>} shown
 */
export function costPanel(_, shown) {
  /** @type {Study<Api.Cost>} */
  const study = new Study("cost");
  const start = () => study.start({ sizes: SIZES });
  const status = studyStatus(study, () => {
    study.reset();
    start();
  });
  const chart = new Chart("Seconds against the number of points", { l: 3.6, r: 1.2, t: 0.3, b: 2.3 }, 0);
  const [keys, remark] = [legend(), el("p", { class: "gloss" })];
  keys.show(LEARNERS);
  const element = el(
    "div",
    { class: "metrics cost" },
    keys.element,
    el("div", { class: "fills" }, chart.element),
    remark,
    status.element,
    status.notes,
  );

  effect([shown], () => (shown.value ? start() : study.reset()));
  effect([study.frame, study.state], () => {
    const frame = study.frame.value;
    const rows = frame?.rows ?? [];
    element.dataset.state = study.state.value;
    status.show(frame, rows.length, SIZES.length, "");
    status.element.hidden = study.state.value === "done";
    setText(remark, frame?.status === "done" ? growth(rows) : "");
    if (frame) chart.draw(() => figure(rows));
  });
  addExportTable(element, "Cost", () =>
    study.frame.value?.rows.map((row) => ({
      points: row.n,
      ...Object.fromEntries(LEARNERS.map(({ name }) => [`${name}_seconds`, row[name].seconds])),
    })),
  );
  return element;
}
