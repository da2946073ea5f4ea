/** Turns what a mark draws on a canvas into SVG shapes, by giving it a context that takes notes. */
import { el } from "../../lib/dom.js";
import { pixels, rounded, shape } from "./svg.js";

/** @typedef {CanvasRenderingContext2D} Context */

/** These paint nothing, so a real context can do them, and hold their effect. */
const STATE = new Set(
  "save restore setTransform getTransform transform translate scale rotate setLineDash measureText".split(
    " ",
  ),
);
const ANCHORS = { start: "start", left: "start", center: "middle", right: "end", end: "end" };
/** @type {Record<string, string | undefined>} */
const BASELINES = {
  middle: "central",
  top: "text-before-edge",
  bottom: "text-after-edge",
  hanging: "hanging",
};
const SHARPNESS = 3;

class Untraceable extends Error {}

/** The canvas methods that have an equal in SVG. */
class Tracer {
  /** @type {Element[]} */
  shapes = [];
  #path = "";
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  beginPath() {
    this.#path = "";
  }

  closePath() {
    if (this.#path) this.#path += "Z";
  }

  /** @type {Context["moveTo"]} */
  moveTo = (...point) => this.#add("M", point);
  /** @type {Context["lineTo"]} */
  lineTo = (...point) => this.#add(this.#path ? "L" : "M", point);
  /** @type {Context["quadraticCurveTo"]} */
  quadraticCurveTo = (...points) => this.#add("Q", points);
  /** @type {Context["bezierCurveTo"]} */
  bezierCurveTo = (...points) => this.#add("C", points);
  /** @type {Context["arc"]} */
  arc = (x, y, radius, from, to, backwards) => this.ellipse(x, y, radius, radius, 0, from, to, backwards);

  /** @type {Context["ellipse"]} */
  ellipse = (x, y, across, down, tilt, from, to, backwards) => {
    if (backwards || to < from) throw new Untraceable();
    const sweep = Math.min(to - from, 2 * Math.PI);
    const [start, ...ends] = [from, from + sweep / 2, from + sweep].map((angle) => {
      const [u, v] = [across * Math.cos(angle), down * Math.sin(angle)];
      return [x + u * Math.cos(tilt) - v * Math.sin(tilt), y + u * Math.sin(tilt) + v * Math.cos(tilt)];
    });
    this.lineTo(start[0], start[1]);
    for (const end of ends) this.#add("A", [across, down, (tilt * 180) / Math.PI, 0, 1, ...end]);
  };

  /** @type {Context["rect"]} */
  rect = (...box) => {
    this.#path += outline(...box);
  };

  /** @type {Context["fillRect"]} */
  fillRect = (...box) => this.#paint("path", { d: outline(...box), ...this.#filled() });
  /** @type {Context["strokeRect"]} */
  strokeRect = (...box) => this.#paint("path", { d: outline(...box), ...this.#stroked() });
  /** @param {unknown} [path] */
  fill = (path) => this.#paint("path", { d: this.#data(path), ...this.#filled() });
  /** @param {unknown} [path] */
  stroke = (path) => this.#paint("path", { d: this.#data(path), ...this.#stroked() });
  /** @type {Context["fillText"]} */
  fillText = (text, x, y) => this.#paint("text", { x, y, ...this.#type(), ...this.#filled() }, text);
  /** @type {Context["strokeText"]} */
  strokeText = (text, x, y) => this.#paint("text", { x, y, ...this.#type(), ...this.#stroked() }, text);

  /**
   * @param {unknown} image
   * @param {...number} box
   */
  drawImage(image, ...box) {
    const [x, y, width, height] = box;
    const plain = box.length === 4 && width > 0 && height > 0 && this.#context.imageSmoothingEnabled;
    if (!(image instanceof HTMLCanvasElement && plain)) throw new Untraceable();
    this.#paint("g", {}, pixels(image, { x, y, width, height }));
  }

  /**
   * @param {string} command
   * @param {number[]} numbers
   */
  #add(command, numbers) {
    if (numbers.every(Number.isFinite)) this.#path += command + numbers.map(rounded).join(" ");
  }

  /** @param {unknown} path a `Path2D` does not tell its outline, but a `symbol` (plot/marks.js) does */
  #data(path) {
    if (path === undefined) return this.#path;
    if (path instanceof Path2D && "outline" in path) return String(path.outline);
    throw new Untraceable();
  }

  #filled() {
    return { fill: solid(this.#context.fillStyle) };
  }

  #stroked() {
    const { strokeStyle, lineWidth, lineCap, lineJoin } = this.#context;
    return {
      fill: "none",
      stroke: solid(strokeStyle),
      "stroke-width": lineWidth,
      "stroke-linecap": lineCap !== "butt" && lineCap,
      "stroke-linejoin": lineJoin,
      "stroke-dasharray": this.#context.getLineDash().map(rounded).join(" ") || undefined,
    };
  }

  #type() {
    const { font, textAlign, textBaseline } = this.#context;
    return {
      style: `font: ${font}`,
      "text-anchor": ANCHORS[textAlign],
      "dominant-baseline": BASELINES[textBaseline],
    };
  }

  /** @type {(...parts: Parameters<typeof shape>) => void} */
  #paint = (tag, attributes, ...children) => {
    const { globalAlpha, globalCompositeOperation } = this.#context;
    if (globalCompositeOperation !== "source-over") throw new Untraceable();
    const { a, b, c, d, e, f, isIdentity } = this.#context.getTransform();
    const transform = !isIdentity && `matrix(${[a, b, c, d, e, f].map(rounded).join(" ")})`;
    this.shapes.push(
      shape(tag, { ...attributes, transform, opacity: globalAlpha < 1 && globalAlpha }, ...children),
    );
  };
}

/** @type {(x: number, y: number, width: number, height: number) => string} */
const outline = (x, y, width, height) =>
  `M${rounded(x)} ${rounded(y)}h${rounded(width)}v${rounded(height)}h${rounded(-width)}Z`;

/** @param {Context["fillStyle"]} style */
function solid(style) {
  if (typeof style !== "string") throw new Untraceable();
  return style;
}

/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {Context} */ (canvas.getContext("2d"));

/**
 * What `draw` paints: as shapes, or as pixels if it uses something that is not traced.
 * @param {(context: Context) => void} draw
 * @param {{width: number, height: number}} size
 */
export function traced(draw, { width, height }) {
  const real = contextOf(el("canvas", { width: 1, height: 1 }));
  const tracer = new Tracer(real);
  const context = new Proxy(real, {
    set: (_, name, value) => Reflect.set(real, name, value),
    get(_, name) {
      const member = Reflect.get(real, name);
      if (typeof member !== "function") return member;
      if (STATE.has(String(name))) return member.bind(real);
      if (name in tracer) return Reflect.get(tracer, name).bind(tracer);
      throw new Untraceable();
    },
  });
  try {
    draw(context);
    return tracer.shapes;
  } catch (error) {
    if (!(error instanceof Untraceable)) throw error;
    const canvas = el("canvas", {
      width: Math.round(width * SHARPNESS),
      height: Math.round(height * SHARPNESS),
    });
    contextOf(canvas).scale(SHARPNESS, SHARPNESS);
    draw(contextOf(canvas));
    return [pixels(canvas, { width, height })];
  }
}
