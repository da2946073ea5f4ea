/** How a world, its values and a walk through it look. Two boards lie one above the other, in units of a cell. */
import { chosen, measured } from "../../lib/format.js";
import { along, extent, shareOf } from "../../lib/numbers.js";
import { curve, disc, symbol, words } from "../../plot/marks.js";
import { colour, ramp } from "../../plot/palette.js";
import { KINDS, letterAt } from "./cells.js";

/** @import { Mark, Pen, Window } from "../../plot/surface.js" */

export const WORTH_COLOURS = ["worth-0", "worth-1", "worth-2"];
export const ROUTE = { colour: "ink", width: 7, opacity: 0.2 };
export const TRAIL = { colour: "flag", width: 2, opacity: 0.8 };
/** The share of the plot's height that each board's heading takes. */
const HEADING = 0.05;
const RAISED = 0.11;
const SAMPLES_A_CELL = 4;
const SMALLEST_TEXT_CELL = 24;

export class Board {
  /**
   * @param {string[]} rows
   * @param {number} index 0 for the upper board, 1 for the lower
   */
  constructor(rows, index) {
    this.rows = rows;
    this.width = rows[0].length;
    const side = Math.max(1.02 * this.width, (2 * rows.length) / (0.99 - 2 * HEADING));
    const slack = side / 2 - rows.length - HEADING * side;
    this.heading = HEADING * side;
    this.left = (side - this.width) / 2;
    this.top = side - (index * side) / 2 - this.heading - slack * (index ? 0.3 : 0.6);
    /** @type {Window} */
    this.window = { x: [0, side], y: [0, side] };
  }

  /** @param {number} cell */
  centre(cell) {
    return [this.left + (cell % this.width) + 0.5, this.top - Math.floor(cell / this.width) - 0.5];
  }

  /** Where walks pass: at the height of the arrow, clear of the value. @param {number} cell */
  spot(cell) {
    const [x, y] = this.centre(cell);
    return [x, y + RAISED];
  }

  /** @param {number[]} point */
  cellAt([x, y]) {
    const [column, row] = [Math.floor(x - this.left), Math.floor(this.top - y)];
    const inside = column >= 0 && column < this.width && row >= 0 && row < this.rows.length;
    return inside ? row * this.width + column : null;
  }

  /**
   * The cells that a straight line passes over, in order.
   * @param {number[]} from
   * @param {number[]} to
   */
  cellsAlong(from, to) {
    const steps = Math.max(1, Math.ceil(SAMPLES_A_CELL * Math.hypot(to[0] - from[0], to[1] - from[1])));
    const cells = Array.from({ length: steps + 1 }, (_, i) =>
      this.cellAt([0, 1].map((axis) => along([from[axis], to[axis]], i / steps))),
    );
    return [...new Set(cells)].filter((cell) => cell !== null);
  }

  /**
   * @param {string} title
   * @param {Api.Settings} world
   * @param {Api.Policy} policy
   * @param {Api.Range} range of the values
   * @param {(cell: number) => boolean} decided whether one action looks better than another there
   * @returns {Mark[]}
   */
  marks(title, world, policy, range, decided) {
    /** @param {(pen: Pen, letter: string, cell: number, size: number) => void} draw @returns {Mark} */
    const eachCell = (draw) => (pen) => {
      const size = pen.x(1) - pen.x(0);
      for (const [cell, letter] of [...this.rows.join("")].entries()) {
        const [x, y] = this.centre(cell);
        pen.context.save();
        pen.context.translate(pen.x(x), pen.y(y));
        if (KINDS[letter]) draw(pen, letter, cell, size);
        pen.context.restore();
      }
    };
    /** @type {Mark} */
    const ground = (pen) => {
      const scale = ramp(WORTH_COLOURS);
      eachCell(({ context }, letter, cell, size) => {
        const { colour: own } = KINDS[letter];
        context.fillStyle = own ? colour(own) : `rgb(${scale(shareOf(range, policy.values[cell]))})`;
        context.beginPath();
        context.roundRect(1 - size / 2, 1 - size / 2, size - 2, size - 2, size / 10);
        context.fill();
        surfaceOf(context, letter, size);
      })(pen);
    };
    const signs = eachCell(({ context }, letter, cell, size) => {
      const { colour: own, reward, title: name } = KINDS[letter];
      /** @type {(text: string, down: number, weight: number) => void} */
      const write = (text, down, weight) => {
        context.font = `${weight} ${0.28 * size}px ${colour("font")}`;
        if (size >= SMALLEST_TEXT_CELL) context.fillText(text, 0, down * size, 0.9 * size);
      };
      Object.assign(context, { textAlign: "center", textBaseline: "middle" });
      context.fillStyle = colour(own ? "on-cell" : "ink");
      if (reward && own) {
        write(letter === "g" ? "Goal" : name, -0.15, 700);
        write(`${reward(world) > 0 ? "+" : ""}${chosen(reward(world))}`, 0.19, 500);
      }
      if (own || policy.actions[cell] < 0) return;
      write(measured(Number(policy.values[cell].toFixed(2)), 2), 0.29, 450);
      if (decided(cell)) arrow(context, policy.actions[cell], size);
    });
    const heading = words([this.left, this.top + this.heading / 2], title, "left", 0.95);
    return [heading, ground, ...this.path(policy.route, ROUTE), signs];
  }

  /**
   * A line through some cells. It breaks at each cliff, and goes on from the start.
   * @param {number[]} cells the first is the start
   * @param {import("../../plot/marks.js").Stroke} stroke
   */
  path(cells, stroke) {
    /** @type {number[][][]} */
    const stretches = [[]];
    for (const cell of cells) {
      stretches.at(-1)?.push(this.spot(cell));
      if (letterAt(this.rows, cell) === "X") stretches.push([this.spot(cells[0])]);
    }
    return stretches.map((points) =>
      curve(
        points.map(([x]) => x),
        points.map(([, y]) => y),
        stroke,
      ),
    );
  }

  /**
   * The agent partway through an episode, with its trail.
   * @param {number[]} walk
   * @param {number} steps may be fractional
   */
  walker(walk, steps) {
    const done = Math.floor(steps);
    const fell = letterAt(this.rows, walk[done]) === "X" && done < walk.length - 1;
    const [from, to] = [fell ? walk[0] : walk[done], walk[done + 1] ?? walk[done]].map((cell) =>
      this.spot(cell),
    );
    const at = from.map((value, axis) => value + (to[axis] - value) * (steps - done));
    return [
      ...this.path(walk.slice(0, done + 1), TRAIL),
      curve([from[0], at[0]], [from[1], at[1]], TRAIL),
      ...(done < walk.length - 1 ? [disc(at, 0.27, "plot", 1), disc(at, 0.21, TRAIL.colour, 1)] : []),
    ];
  }

  /** @param {number} cell */
  outline(cell) {
    const [x, y] = this.centre(cell);
    const [left, right, top, bottom] = [x - 0.5, x + 0.5, y + 0.5, y - 0.5];
    const stroke = { colour: "focus", width: 2.5 };
    return curve([left, right, right, left, left], [bottom, bottom, top, top, bottom], stroke);
  }
}

/**
 * The colour scale covers the optimal values, but for those of cells that are shut in.
 * @param {Api.Policy} optimum
 * @param {number} stuck the value of never getting anywhere
 * @returns {Api.Range}
 */
export function worthRange({ values, actions }, stuck) {
  const acting = values.filter((_, cell) => actions[cell] >= 0);
  const free = acting.filter((value) => value > stuck);
  const [low, high] = extent(free.length ? free : acting);
  return high > low ? [low, high] : [low - 1, low + 1];
}

/**
 * What marks a start, ice or mud, on top of the colour of its value.
 * @param {CanvasRenderingContext2D} context
 * @param {string} letter
 * @param {number} size
 */
function surfaceOf(context, letter, size) {
  const edge = { S: "ink", "~": "ice", m: "mud" }[letter];
  if (!edge) return;
  context.clip();
  Object.assign(context, { strokeStyle: colour(edge), lineWidth: size / (letter === "S" ? 9 : 5) });
  if (letter === "m") context.setLineDash([size / 7, size / 14]);
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} action quarter turns from up
 * @param {number} size
 */
function arrow(context, action, size) {
  context.translate(0, -RAISED * size);
  context.rotate((action * Math.PI) / 2);
  context.scale(size / 5, size / 5);
  context.fill(symbol("M0-1.1L.9 0H.3V1H-.3V0H-.9z"));
}
