/** A 3D picture that turns by pointer and keyboard. Its pieces are painted from the farthest to the nearest. */
import { isChord } from "../lib/dom.js";
import { clamp, shareOf } from "../lib/numbers.js";
import { Signal } from "../lib/signal.js";
import { ARROWS } from "./gestures.js";
import { dots, through, words } from "./marks.js";
import { Surface } from "./surface.js";

/** @import { DotLook, Stroke } from "./marks.js" */
/** @import { Mark, Pen } from "./surface.js" */

/**
 * @typedef {{x: Api.Range, y: Api.Range, z: Api.Range, names: string[]}} Box the part of space that is shown
 * @typedef {[number, number]} Turn degrees around the upright axis, and above the floor
 * @typedef {(x: number, y: number, z: number) => number[]} Project gives across, up and nearness
 * @typedef {{near: number, mark: Mark}} Piece
 * @typedef {(project: Project) => Piece[]} Solid
 */

/** @type {Turn} */
export const USUAL_TURN = [-30, 30];
/** The box is 2 by 2, and twice this high. */
const HEIGHT = 0.65;
const REACH = 1.55;
const DEGREES_PER_PIXEL = 0.45;
const DEGREES_PER_KEY = 5;
/** @type {Stroke} */
const EDGE = { colour: "track", width: 1 };

/**
 * @param {Box} box
 * @param {Turn} turn
 * @returns {Project}
 */
function projection(box, turn) {
  const [around, above] = turn.map((degrees) => (degrees * Math.PI) / 180);
  const [cos, sin, level, tilt] = [Math.cos(around), Math.sin(around), Math.cos(above), Math.sin(above)];
  return (x, y, z) => {
    const [u, v] = [2 * shareOf(box.x, x) - 1, 2 * shareOf(box.y, y) - 1];
    const [away, height] = [u * sin + v * cos, HEIGHT * (2 * shareOf(box.z, z) - 1)];
    return [u * cos - v * sin, away * tilt + height * level, height * tilt - away * level];
  };
}

/**
 * The floor, the upright edge at its leftmost corner, and the axes' names.
 * @param {Box} box
 * @param {Project} project
 * @returns {Mark[]}
 */
function frame({ x, y, z, names }, project) {
  const corners = [0, 1, 2, 3, 0].map((i) => [x[(i ^ (i >> 1)) & 1], y[i >> 1]]);
  const floor = corners.map(([u, v]) => project(u, v, z[0]));
  const leftmost = floor.reduce((best, [across], i) => (across < floor[best][0] ? i : best), 0);
  const top = project(corners[leftmost][0], corners[leftmost][1], z[1]);
  const centre = [0, 1].map((k) => (floor[0][k] + floor[2][k]) / 2);
  const labels = [0, 1].map((axis) => {
    const side =
      floor[axis][2] + floor[axis + 1][2] > floor[axis + 2][2] + floor[axis + 3][2] ? axis : axis + 2;
    const place = centre.map(
      (middle, k) => middle + 1.16 * ((floor[side][k] + floor[side + 1][k]) / 2 - middle),
    );
    return words([place[0], place[1] - 0.03], names[axis], "center", 1);
  });
  return [
    through(floor, EDGE),
    through([floor[leftmost], top], EDGE),
    words([top[0] - 0.06, top[1] + 0.07], names[2], "left", 1),
    ...labels,
  ];
}

/**
 * A flat face through these corners.
 * @param {number[][]} corners each x, y, z
 * @param {() => string} paint gives a CSS colour in the current theme
 * @returns {Solid}
 */
export const face =
  (corners, paint, opacity = 1) =>
  (project) => {
    const places = corners.map(([x, y, z]) => project(x, y, z));
    /** @param {Pen} pen */
    const mark = ({ context, x, y }) => {
      context.beginPath();
      for (const [across, up] of places) context.lineTo(x(across), y(up));
      context.closePath();
      context.globalAlpha = opacity;
      context.fillStyle = context.strokeStyle = paint();
      context.fill();
      // An outline closes the hairline between two faces. See-through faces would show it twice.
      if (opacity === 1) context.stroke();
    };
    return [{ near: places.reduce((sum, place) => sum + place[2], 0) / places.length, mark }];
  };

/**
 * A sheet with a height at each pair of an x and a y. A cell with a corner that is NaN is left out.
 * @param {Api.Numbers} x
 * @param {Api.Numbers} y
 * @param {(column: number, row: number) => number} heightAt
 * @param {(heights: number[], column: number, row: number) => string} paint a cell's CSS colour, from its
 *   corners' heights, anticlockwise, and the place of the first
 * @returns {Solid}
 */
export function sheet(x, y, heightAt, paint, opacity = 1) {
  /** @type {Solid[]} */
  const faces = [];
  for (let row = 1; row < y.length; row++) {
    for (let column = 1; column < x.length; column++) {
      const cell = [
        [column - 1, row - 1],
        [column, row - 1],
        [column, row],
        [column - 1, row],
      ];
      const corners = cell.map(([i, j]) => [x[i], y[j], heightAt(i, j)]);
      const heights = corners.map((corner) => corner[2]);
      if (!heights.some(Number.isNaN))
        faces.push(face(corners, () => paint(heights, column - 1, row - 1), opacity));
    }
  }
  return (project) => faces.flatMap((solid) => solid(project));
}

/**
 * A line through points in space, in front of everything else in its layer.
 * @param {number[][]} points
 * @param {Stroke} stroke
 * @returns {Solid}
 */
export const thread = (points, stroke) => (project) => [
  {
    near: Number.MAX_VALUE,
    mark: through(
      points.map(([x, y, z]) => project(x, y, z)),
      stroke,
    ),
  },
];

/**
 * @param {(import("./marks.js").Dot & {z: number})[]} points
 * @param {DotLook} look
 * @returns {Solid}
 */
export const beads = (points, look) => (project) =>
  points.map((point) => {
    const [x, y, near] = project(point.x, point.y, point.z);
    return { near, mark: dots([{ ...point, x, y }], look) };
  });

export class Space {
  /** @type {Box | null} */
  #box = null;
  /** @type {Record<string, Solid[]>} */
  #solids = {};
  #surface;
  #aspect = 1;

  /**
   * @param {string} label what the picture shows
   * @param {string[]} layers from the bottom up. Solids hide one another only within a layer
   * @param {Signal<Turn>} turn
   */
  constructor(label, layers = ["only"], turn = new Signal(USUAL_TURN)) {
    this.turn = turn;
    this.#surface = new Surface(`${label} Drag it or use the arrow keys to turn it.`, ["frame", ...layers]);
    this.element = this.#surface.element;
    this.element.classList.add("space");
    this.#surface.takeKeys();
    turn.watch(() => this.#paint(this.#solids));
    new ResizeObserver(([{ contentRect }]) => {
      this.#aspect = contentRect.width / contentRect.height || 1;
      this.#paint(this.#solids);
    }).observe(this.element);
    this.#listen();
  }

  /**
   * Replaces the solids of the named layers. Another box than before repaints them all.
   * @param {Record<string, Solid[]>} layers
   * @param {Box} box
   */
  draw(layers, box) {
    const moved = box !== this.#box;
    this.#box = box;
    Object.assign(this.#solids, layers);
    this.#paint(moved ? this.#solids : layers);
  }

  /** @param {Record<string, Solid[]>} layers */
  #paint(layers) {
    if (!this.#box) return;
    const project = projection(this.#box, this.turn.value);
    const marks = Object.entries(layers).map(([name, solids]) => {
      const pieces = solids.flatMap((solid) => solid(project)).sort((a, b) => a.near - b.near);
      return [name, pieces.map(({ mark }) => mark)];
    });
    const [across, up] = [REACH * Math.max(this.#aspect, 1), REACH / Math.min(this.#aspect, 1)];
    this.#surface.draw(
      { ...(layers === this.#solids && { frame: frame(this.#box, project) }), ...Object.fromEntries(marks) },
      { x: [-across, across], y: [-up, up] },
    );
  }

  #listen() {
    const { element, turn } = this;
    /** @type {(from: Turn, right: number, down: number) => void} */
    const turnBy = ([around, above], right, down) =>
      turn.set([Math.round(around + right) % 360, Math.round(clamp(above + down, -10, 90))]);
    let press = { x: 0, y: 0, from: turn.value };
    element.addEventListener("pointerdown", (event) => {
      press = { x: event.clientX, y: event.clientY, from: turn.value };
      if (event.button === 0) element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (!element.hasPointerCapture(pointerId)) return;
      turnBy(press.from, (clientX - press.x) * DEGREES_PER_PIXEL, (clientY - press.y) * DEGREES_PER_PIXEL);
    });
    element.addEventListener("dblclick", () => turn.set(USUAL_TURN));
    element.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (isChord(event) || !(arrow || event.key === "0")) return;
      event.preventDefault();
      if (arrow) turnBy(turn.value, arrow[0] * DEGREES_PER_KEY, -arrow[1] * DEGREES_PER_KEY);
      else turn.set(USUAL_TURN);
    });
  }
}
