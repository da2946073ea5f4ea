/** Lines, bands, points and words. Each function makes a mark for a Surface to draw. */
import { colour } from "./palette.js";

/** @import { Mark, Pen } from "./surface.js" */

/**
 * @typedef {object} Stroke
 * @property {string} colour a name in the palette
 * @property {number} width
 * @property {number[]} [dash]
 * @property {number} [opacity]
 *
 * @typedef {object} Dot
 * @property {number} x
 * @property {number} y
 * @property {string} shape an SVG path
 * @property {() => string} paint gives a CSS colour in the current theme
 *
 * @typedef {{radius: number, hollow?: boolean, edge?: string | null, opacity?: number}} DotLook
 */

/**
 * A path that remembers its outline, so that it can be exported as SVG.
 * @param {string} outline
 */
export const symbol = (outline) => Object.assign(new Path2D(outline), { outline });

/**
 * Sets how the next lines look.
 * @param {Pen} pen
 * @param {Stroke} stroke
 */
function dip({ context, unit }, stroke) {
  context.strokeStyle = colour(stroke.colour);
  context.lineWidth = stroke.width * unit;
  context.globalAlpha = stroke.opacity ?? 1;
  context.setLineDash((stroke.dash ?? []).map((length) => length * unit));
}

/**
 * Strokes the current path.
 * @param {Pen} pen
 * @param {Stroke} stroke
 */
export function trace(pen, stroke) {
  dip(pen, stroke);
  pen.context.stroke();
}

/**
 * @param {Api.Lines | null | undefined} polylines
 * @param {Stroke} stroke
 * @returns {Mark}
 */
export const lines = (polylines, stroke) => (pen) => {
  if (!polylines) return;
  const { x, y, starts } = polylines;
  pen.context.beginPath();
  for (const [line, start] of starts.entries()) {
    const end = starts[line + 1] ?? x.length;
    pen.context.moveTo(pen.x(x[start]), pen.y(y[start]));
    for (let i = start + 1; i < end; i++) pen.context.lineTo(pen.x(x[i]), pen.y(y[i]));
  }
  trace(pen, stroke);
};

/**
 * One polyline.
 * @param {Api.Numbers} x
 * @param {Api.Numbers | null | undefined} y
 * @param {Stroke} stroke
 */
export const curve = (x, y, stroke) => lines(y ? { x, y, starts: [0] } : null, stroke);

/**
 * The same, through points.
 * @param {number[][]} points
 * @param {Stroke} stroke
 */
export const through = (points, stroke) =>
  curve(
    points.map(([x]) => x),
    points.map(([, y]) => y),
    stroke,
  );

/**
 * Separate straight lines.
 * @param {number[][]} ends x and y of one end, then of the other
 * @param {Stroke} stroke
 */
export const segments = (ends, stroke) =>
  lines(
    {
      x: ends.flatMap(([a, , b]) => [a, b]),
      y: ends.flatMap(([, a, , b]) => [a, b]),
      starts: ends.map((_, i) => 2 * i),
    },
    stroke,
  );

/**
 * The region between two curves.
 * @param {number[]} x
 * @param {(i: number) => number} low
 * @param {(i: number) => number} high
 * @param {string} name its colour
 * @param {number} opacity
 * @returns {Mark}
 */
export const band = (x, low, high, name, opacity) => (pen) => {
  const { context } = pen;
  context.beginPath();
  for (let i = 0; i < x.length; i++) context.lineTo(pen.x(x[i]), pen.y(high(i)));
  for (let i = x.length - 1; i >= 0; i--) context.lineTo(pen.x(x[i]), pen.y(low(i)));
  context.fillStyle = colour(name);
  context.globalAlpha = opacity;
  context.fill();
};

/**
 * @param {Dot[]} points
 * @param {DotLook} look
 * @returns {Mark}
 */
export const dots =
  (points, { radius, hollow = false, edge = "plot", opacity = 1 }) =>
  ({ context, x, y, unit }) => {
    const size = radius * unit;
    const shapes = new Map(
      [...new Set(points.map(({ shape }) => shape))].map((path) => [path, symbol(path)]),
    );
    context.globalAlpha = opacity;
    context.lineWidth = Math.min(hollow ? 0.4 : 0.25, 1.2 / radius);
    if (edge) context.strokeStyle = colour(edge);
    const { a, d } = context.getTransform();
    let paint = "";
    for (const point of points) {
      const shape = /** @type {Path2D} */ (shapes.get(point.shape));
      context.setTransform(a * size, 0, 0, d * size, a * x(point.x), d * y(point.y));
      const own = point.paint();
      if (own !== paint) context[hollow ? "strokeStyle" : "fillStyle"] = paint = own;
      if (!hollow) context.fill(shape);
      if (hollow || edge) context.stroke(shape);
    }
  };

/**
 * A circle around each point.
 * @param {number[][]} points
 * @param {number} radius
 * @param {Stroke} stroke
 * @returns {Mark}
 */
export const rings = (points, radius, stroke) => (pen) => {
  dip(pen, stroke);
  for (const [x, y] of points) {
    pen.context.beginPath();
    pen.context.arc(pen.x(x), pen.y(y), radius * pen.unit, 0, 2 * Math.PI);
    pen.context.stroke();
  }
};

/**
 * A ring that stands out on any background.
 * @param {number[]} point
 * @returns {Mark[]}
 */
export const pin = (point) => [
  rings([point], 7, { colour: "plot", width: 6 }),
  rings([point], 7, { colour: "ink", width: 2.5 }),
];

/**
 * A filled circle whose radius is in the units of x.
 * @param {number[]} centre
 * @param {number} radius
 * @param {string} name its colour
 * @param {number} opacity
 * @returns {Mark}
 */
export const disc =
  ([x, y], radius, name, opacity) =>
  (pen) => {
    pen.context.beginPath();
    pen.context.arc(pen.x(x), pen.y(y), Math.abs(pen.x(x + radius) - pen.x(x)), 0, 2 * Math.PI);
    pen.context.fillStyle = colour(name);
    pen.context.globalAlpha = opacity;
    pen.context.fill();
  };

/**
 * @param {number[]} point
 * @param {string} text
 * @param {CanvasTextAlign} align
 * @returns {Mark}
 */
export const words =
  ([x, y], text, align, size = 0.78) =>
  (pen) => {
    Object.assign(pen.context, { textAlign: align, textBaseline: "middle", fillStyle: colour("muted") });
    pen.context.font = `${size * pen.fontSize}px ${colour("font")}`;
    pen.context.fillText(text, pen.x(x), pen.y(y));
  };
