/** The plot's grid as a layer of the network bends it, with the training points and the boundary carried along. */
import { el, setText } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { clamp, extent, isIndex, padded, shareOf } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { dots, lines, pin, through } from "../../plot/marks.js";
import { Surface } from "../../plot/surface.js";
import { pictureBox, remark } from "../../ui/panel-parts.js";
import { placeThumb } from "../../ui/settings/widgets/slider.js";
import { dotsOf, rowsOf } from "./points.js";

/** @typedef {Api.Views["warp"]} View */

const CELLS = 61;
const CELLS_BETWEEN_LINES = 5;
const MESH = { colour: "muted", width: 1, opacity: 0.55 };
const BOUNDARY = { colour: "ink", width: 2.4 };

/**
 * The grid's lines, through each cell's place.
 * @param {Api.Grid} grid
 * @param {(column: number, row: number) => number[]} placeOf
 * @returns {Api.Lines}
 */
function mesh({ size, area }, placeOf) {
  const [x, y, starts] = /** @type {number[][]} */ ([[], [], []]);
  for (let line = 0; line < (area.y ? size : 1); line += CELLS_BETWEEN_LINES) {
    for (const upright of area.y ? [false, true] : [false]) {
      starts.push(x.length);
      for (let i = 0; i < size; i++) {
        const [across, up] = upright ? placeOf(line, i) : placeOf(i, line);
        x.push(across);
        y.push(up);
      }
    }
  }
  return { x, y, starts };
}

/**
 * Where the layer takes a point of the plot, going by the cells around it.
 * @param {Api.Grid} grid
 * @param {Api.Numbers[]} cells
 * @returns {(x: number, y: number) => number[]}
 */
const carrier =
  ({ size, area }, cells) =>
  (x, y) => {
    const [column, row] = [shareOf(area.x, x), area.y ? shareOf(area.y, y) : 0].map((share) =>
      clamp(share * size - 0.5, 0, size - 1.001),
    );
    const [corner, right, up] = [Math.floor(row) * size + Math.floor(column), column % 1, row % 1];
    return cells.map((values) => {
      const on = (/** @type {number} */ cell) => values[cell] * (1 - right) + values[cell + 1] * right;
      return up ? on(corner) * (1 - up) + on(corner + size) * up : on(corner);
    });
  };

/**
 * The line on which a x + b y + c is zero, from one side of the picture to the other.
 * @param {Api.Numbers} separator a, b and c
 * @param {Api.Range} across
 * @param {Api.Range} up
 */
function separatingLine(separator, across, up) {
  const [a, b, c] = Array.from(separator);
  if (Math.abs(b) > Math.abs(a)) return across.map((x) => [x, -(a * x + c) / b]);
  return a ? up.map((y) => [-(b * y + c) / a, y]) : [];
}

/** @param {View} view */
function describe({ layer, widths, kept }) {
  const [count, noun] = [widths[layer], layer ? "neuron" : "input"];
  const seen =
    count > 2
      ? `Its ${count} ${noun}s are seen along their first two principal components, which hold ${percent(kept)} of the points' variance.`
      : count === 2
        ? `Each axis is one ${noun}.`
        : `One ${noun} puts everything on a line.`;
  return layer === widths.length - 1 ? `${seen} The output is a linear function of this layer.` : seen;
}

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, feed, overlay }) {
  /** @type {import("../../lib/signal.js").Signal<number | null>} null is the last hidden layer */
  const layer = experiment.freeOption("warp_layer", null, isIndex);
  /** The deepest layer, as last seen. */
  let last = Infinity;
  const { viewFrame, problems } = feed(
    "warp",
    () => ({ cells: CELLS, lines: true, heavy: true, focus: { layer: layer.value } }),
    [layer],
  );
  // The chosen layer has been taken out of the network.
  problems.watch(() => problems.value.some(({ loc }) => loc.includes("layer")) && layer.set(null));

  const surface = new Surface("The grid and the training points, as the layer moves them.", [
    "warped",
    "pointed",
  ]);
  const oninput = () => layer.set(slider.valueAsNumber === last ? null : slider.valueAsNumber);
  const slider = el("input", { type: "range", min: 0, "aria-label": "Layer", oninput });
  const [name, words] = [el("b"), remark()];

  effect([viewFrame, layer], () => {
    if (!viewFrame.value) return surface.draw({ warped: [] });
    const { view, grid, sample } = viewFrame.value;
    last = view.widths.length - 1;
    const title = view.layer ? `After layer ${view.layer}` : "The inputs";
    slider.max = String(last);
    placeThumb(slider, layer.value ?? last, title);
    setText(name, title);
    setText(words, describe(view));

    const [cells, points] = [rowsOf(view.cells, 2), rowsOf(view.points, 2)];
    const carry = carrier(grid, cells);
    const edge = grid.boundary;
    const moved = Array.from(edge?.x ?? [], (x, i) => carry(x, edge?.y[i] ?? 0));
    const boundary = edge && { ...edge, x: moved.map(([x]) => x), y: moved.map(([, y]) => y) };
    const [x, y] = [0, 1].map((axis) => padded(extent(cells[axis], points[axis]), 0.04));
    // Saturated neurons squeeze the plot's boundary into a few points, so the whole line is drawn where it is known.
    const separator = typeof experiment.frame.value?.threshold === "number" ? null : view.separator;
    const warped = [
      lines(
        mesh(grid, (column, row) => cells.map((values) => values[row * grid.size + column])),
        MESH,
      ),
      dots(dotsOf(sample, view.y, points[0], points[1]), { radius: sample.radius }),
      separator ? through(separatingLine(separator, x, y), BOUNDARY) : lines(boundary, BOUNDARY),
    ];
    surface.draw({ warped }, { x, y });

    const heights = grid.y;
    const straight =
      heights &&
      lines(
        mesh(grid, (column, row) => [grid.x[column], heights[row]]),
        { ...MESH, width: 0.8 },
      );
    overlay(straight ? { marks: [straight], keys: [] } : null);
  });
  effect([viewFrame, experiment.pointed], () => {
    const [now, point] = [viewFrame.value, experiment.pointed.value];
    surface.draw({
      pointed: now && point ? pin(carrier(now.grid, rowsOf(now.view.cells, 2))(point[0], point[1])) : [],
    });
  });

  return [el("div", { class: "controls" }, slider, name), pictureBox(surface.element), words];
}

/** @type {import("./mount.js").InsideView} */
export const warp = { title: "Warp", help: "The plot's grid, as a hidden layer bends it.", create };
