/** Stacked canvases with data coordinates. A layer is repainted only when its own marks change. */
import { el, rem } from "../lib/dom.js";
import { along, clamp, shareOf } from "../lib/numbers.js";
import { same } from "../lib/objects.js";
import { theme } from "../ui/theme.js";

/**
 * @typedef {{x: Api.Range, y: Api.Range}} Window the part of the plane that is shown
 *
 * @typedef {object} Pen
 * @property {CanvasRenderingContext2D} context in CSS pixels
 * @property {(x: number) => number} x
 * @property {(y: number) => number} y
 * @property {number} unit what a line of width 1 measures: it grows with the surface
 * @property {number} fontSize
 * @property {number} width
 * @property {number} height
 *
 * @typedef {(pen: Pen) => void} Mark
 */

/** Canvas drops a path with a coordinate that is too large, as a diverged model's are. */
const FAR = 1e5;

/** @type {WeakMap<HTMLCanvasElement, () => ((context: CanvasRenderingContext2D) => void)[]>} */
const layerDrawings = new WeakMap();

/**
 * If a canvas is a surface's layer: a function for each mark on it, which draws that mark on any context.
 * @param {HTMLCanvasElement} canvas
 */
export const drawingsOn = (canvas) => layerDrawings.get(canvas)?.();

/** @type {WeakMap<Element, (size: DOMRectReadOnly, fontSize: number) => void>} */
const onResize = new WeakMap();
/** One for all, so that surfaces which appear together are painted together. */
const resizing = new ResizeObserver((changes) => {
  const fontSize = rem();
  for (const { target, contentRect } of changes) onResize.get(target)?.(contentRect, fontSize);
});

export class Surface {
  /** @type {Window} */
  window = { x: [0, 1], y: [0, 1] };
  #size = { width: 0, height: 0, fontSize: 14 };
  #layers;
  /** The layers that are about to be painted. @type {Set<object>} */
  #due = new Set();
  /** @type {{marks: Mark[], window: Window, image: ImageBitmap} | null} */
  #prepared = null;

  /**
   * @param {string} label what the picture shows; empty if it only decorates
   * @param {string[]} layers from the bottom up
   */
  constructor(label, layers = ["only"]) {
    this.#layers = new Map(
      layers.map((name) => [
        name,
        { canvas: el("canvas", { "data-layer": name, hidden: true }), marks: /** @type {Mark[]} */ ([]) },
      ]),
    );
    for (const layer of this.#layers.values())
      layerDrawings.set(layer.canvas, () => this.#drawings(layer.marks));
    const canvases = [...this.#layers.values()].map(({ canvas }) => canvas);
    this.element = el(
      "div",
      { class: "surface", ...(label && { role: "img", "aria-label": label }) },
      ...canvases,
    );
    onResize.set(this.element, ({ width, height }, fontSize) => {
      this.#size = { width, height, fontSize };
      this.#paintAll();
    });
    resizing.observe(this.element);
    theme.watch(() => this.#paintAll());
  }

  /**
   * Replaces the marks of the named layers, and the window if one is given.
   * @param {Record<string, Mark[]>} layers
   * @param {Window} [window]
   */
  draw(layers, window = this.window) {
    const moved = String([window.x, window.y]) !== String([this.window.x, this.window.y]);
    this.window = window;
    for (const [name, layer] of this.#layers) {
      const marks = layers[name] ?? layer.marks;
      const changed = marks !== layer.marks && marks.length + layer.marks.length > 0;
      layer.marks = marks;
      if (moved || changed) this.#paint(layer);
    }
  }

  /**
   * Paints marks out of sight, so that a later `draw` of the same ones, in the same window, has only to copy them.
   * @param {Mark[]} marks
   * @param {Window} window
   */
  prepare(marks, window) {
    const [across, down] = this.#pixels();
    if (!across || !down) return;
    const canvas = new OffscreenCanvas(across, down);
    const context = /** @type {CanvasRenderingContext2D} */ (
      /** @type {unknown} */ (canvas.getContext("2d"))
    );
    context.scale(across / this.#size.width, down / this.#size.height);
    for (const draw of this.#drawings(marks, window)) draw(context);
    this.#forgetPrepared();
    this.#prepared = { marks, window, image: canvas.transferToImageBitmap() };
  }

  #forgetPrepared() {
    this.#prepared?.image.close();
    this.#prepared = null;
  }

  /** Across and down. */
  #pixels() {
    return [this.#size.width, this.#size.height].map((length) => Math.round(length * devicePixelRatio));
  }

  /** Lets it have the focus, and the arrow keys with it. */
  takeKeys() {
    Object.assign(this.element, { tabIndex: 0, role: "application" });
  }

  /**
   * The point under a pointer.
   * @param {{clientX: number, clientY: number}} event
   */
  pointAt({ clientX, clientY }) {
    const { left, right, top, bottom } = this.element.getBoundingClientRect();
    return [
      along(this.window.x, shareOf([left, right], clientX)),
      along(this.window.y, shareOf([bottom, top], clientY)),
    ];
  }

  #paintAll() {
    this.#forgetPrepared();
    for (const layer of this.#layers.values()) this.#paint(layer);
  }

  /**
   * Drawing an image or a word makes the browser restyle the page first, if that has changed. So the marks are drawn
   * after the present changes, and many surfaces share one restyling.
   * @param {{canvas: HTMLCanvasElement, marks: Mark[]}} layer
   */
  #paint(layer) {
    const { canvas, marks } = layer;
    const { width, height } = this.#size;
    // The browser blends every canvas that is shown into each frame, even an empty one.
    const stillEmpty = canvas.hidden && !marks.length;
    if (!width || !height || stillEmpty) return;
    canvas.toggleAttribute("hidden", !marks.length);
    const [across, down] = this.#pixels();
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    if (this.#due.has(layer)) return;
    this.#due.add(layer);
    queueMicrotask(() => {
      this.#due.delete(layer);
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.setTransform(across / width, 0, 0, down / height, 0, 0);
      context.clearRect(0, 0, width, height);
      const prepared = this.#prepared;
      if (prepared?.marks === layer.marks && same(prepared.window, this.window))
        context.drawImage(prepared.image, 0, 0, width, height);
      else for (const draw of this.#drawings(layer.marks)) draw(context);
    });
  }

  /** @param {Mark[]} marks */
  #drawings(marks, { x, y } = this.window) {
    const { width, height, fontSize } = this.#size;
    /** @type {Omit<Pen, "context">} */
    const scales = {
      x: (value) => clamp(shareOf(x, value) * width, -FAR, FAR),
      y: (value) => clamp((1 - shareOf(y, value)) * height, -FAR, FAR),
      unit: Math.sqrt((width / 520) * (fontSize / 14)),
      ...this.#size,
    };
    return marks.map((mark) => (/** @type {CanvasRenderingContext2D} */ context) => {
      context.save();
      context.lineJoin = "round";
      mark({ context, ...scales });
      context.restore();
    });
  }
}
