/** A Plotly chart in the page's type and colours, redrawn when the theme or its size changes. */
import { el, rem } from "../lib/dom.js";
import { afterPaint, throttle } from "../lib/timing.js";
import { theme } from "../ui/theme.js";
import { colour } from "./palette.js";
import { loadPlotly, plotlyLoaded } from "./plotly.js";

/**
 * Plotly reads its text as HTML, so charts carry only the page's own words; users' names go in legends.
 * @typedef {object} Figure
 * @property {object[]} traces
 * @property {object} x the axis's own layout
 * @property {object} y
 * @property {object[]} [shapes]
 *
 * @typedef {{l: number, r: number, t: number, b: number}} Margins in rem
 */

const CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };

/** For each chart's element, what draws it at once. @type {WeakMap<Element, () => unknown>} */
const renderers = new WeakMap();

/**
 * Brings the charts in a part of the page up to date, first waiting for Plotly if need be.
 * @param {Element} part
 * @returns {Promise<boolean>} false if Plotly could not be loaded
 */
export async function drawCharts(part) {
  const charts = [...part.querySelectorAll(".chart")].filter((chart) => chart.checkVisibility());
  if (charts.length && !(await loadPlotly())) return false;
  await Promise.all(charts.map((chart) => renderers.get(chart)?.()));
  return true;
}

export class Chart {
  /** @type {(() => Figure) | null} */
  #figure = null;
  #margins;
  #redraw;
  #drawings = 0;

  /**
   * @param {string} label what the chart shows; empty if it only decorates
   * @param {Margins} margins
   * @param {number} interval the least time between two drawings, in milliseconds: Plotly takes a frame or so
   */
  constructor(label, margins, interval) {
    this.#margins = margins;
    const render = () => afterPaint(() => this.#render());
    const [atOnce, inTime] = [throttle(0, render), throttle(interval, render, Math.min(interval, 50))];
    // The first drawing of a stream has little more than axes, so the second does not wait either.
    this.#redraw = () => (this.#drawings < 2 ? atOnce() : inTime());
    const role = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
    this.element = el("div", { class: "chart", ...role });
    renderers.set(this.element, () => this.#render());
    new ResizeObserver(this.#redraw).observe(this.element);
    for (const signal of [theme, plotlyLoaded]) signal.watch(this.#redraw);
  }

  /** @param {() => Figure} figure called at each drawing, so that it can read the theme's colours */
  draw(figure) {
    this.#figure = figure;
    this.#redraw();
  }

  #render() {
    const { width, height } = this.element.getBoundingClientRect();
    if (!this.#figure || width < 10 || height < 10) return;
    if (!plotlyLoaded.value) return loadPlotly();
    this.#drawings++;
    const { traces, x, y, shapes = [] } = this.#figure();
    const size = rem();
    const axis = { gridcolor: colour("line"), zeroline: false, fixedrange: true, automargin: false };
    const layout = {
      width,
      height,
      margin: Object.fromEntries(
        Object.entries(this.#margins).map(([side, length]) => [side, length * size]),
      ),
      font: { family: colour("font"), size: 0.82 * size, color: colour("muted") },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      showlegend: false,
      xaxis: { ...axis, ...x },
      yaxis: { ...axis, ticklabelstandoff: 3, ...y },
      shapes,
    };
    return Plotly.react(this.element, traces, layout, CONFIG);
  }
}

/**
 * Positions an element over the area inside a chart's margins.
 * @param {Margins} margins
 */
export const insideStyle = ({ t, r, b, l }) => `inset: ${t}rem ${r}rem ${b}rem ${l}rem`;

/**
 * A line of a chart, styled like a line on a Surface.
 * @param {number[]} x
 * @param {(number | null)[]} y
 * @param {import("./marks.js").Stroke} stroke
 */
export const lineTrace = (x, y, stroke) => ({
  x,
  y,
  mode: "lines",
  opacity: stroke.opacity ?? 1,
  line: {
    color: colour(stroke.colour),
    width: (stroke.width * rem()) / 14,
    dash: stroke.dash?.map((length) => `${length}px`).join(",") ?? "solid",
  },
});

/**
 * An upright line across a chart.
 * @param {number} x
 */
export const ruleAt = (x, line = { color: colour("flag"), width: 1.5, dash: "dot" }) => ({
  type: "line",
  x0: x,
  x1: x,
  yref: "paper",
  y0: 0,
  y1: 1,
  line,
});

/**
 * A logarithmic axis that holds two positive numbers, with a few powers of ten marked.
 * @param {number} least
 * @param {number} most
 */
export function logAxis(least, most) {
  const range = [Math.log10(least) - 0.1, Math.log10(most) + 0.1];
  const dtick = Math.ceil((range[1] - range[0]) / 4);
  return { type: "log", range, dtick, exponentformat: "e", minexponent: 4 };
}

/**
 * The format of a linear axis's ticks. Six digits would not fit in the margin, so 200,000 is 200k.
 * @param {number} top
 */
export const numberTicks = (top) => (top < 1e5 ? "~g" : "~s");
