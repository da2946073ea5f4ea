/** A Surface laid out in pixels, whose parts can be pointed at and chosen by mouse, touch and keyboard. */
import { isChord, rem } from "../lib/dom.js";
import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { ARROWS } from "./gestures.js";
import { colour } from "./palette.js";
import { Surface } from "./surface.js";

/** @import { Mark, Pen } from "./surface.js" */

/** @typedef {{width: number, height: number, rem: number}} Size in pixels */

/** @template Part */
export class Diagram {
  size = new Signal(/** @type {Size} */ ({ width: 0, height: 0, rem: 14 }));
  pointed = new Signal(/** @type {Part | null} */ (null));

  #surface;

  /**
   * @param {string} label
   * @param {object} parts
   * @param {(x: number, y: number) => Part | null} parts.at from the top left corner
   * @param {(from: Part | null, right: number, down: number) => Part | null} parts.beside where an arrow key leads
   * @param {(part: Part | null) => void} parts.choose
   */
  constructor(label, { at, beside, choose }) {
    this.#surface = new Surface(`${label} Arrow keys move through it, and Enter chooses.`, [
      "diagram",
      "pointed",
    ]);
    this.#surface.takeKeys();
    const { element } = this.#surface;
    this.element = element;
    new ResizeObserver(([{ contentRect }]) =>
      this.size.set({ width: contentRect.width, height: contentRect.height, rem: rem() }),
    ).observe(element);

    /** @param {Part | null} part */
    const point = (part) => {
      element.style.cursor = part === null ? "" : "pointer";
      if (!same(part, this.pointed.value)) this.pointed.set(part);
    };
    /** @param {MouseEvent} event */
    const under = ({ clientX, clientY }) => {
      const { left, top } = element.getBoundingClientRect();
      return at(clientX - left, clientY - top);
    };
    element.addEventListener("pointermove", (event) => point(under(event)));
    element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(null));
    element.addEventListener("blur", () => point(null));
    element.addEventListener("click", (event) => {
      point(under(event));
      choose(this.pointed.value);
    });
    element.addEventListener("keydown", (event) => {
      if (isChord(event)) return;
      const arrow = ARROWS[event.key];
      if (arrow) point(beside(this.pointed.value, arrow[0], -arrow[1]));
      else if (event.key === "Enter") choose(this.pointed.value);
      else if (event.key === "Escape") point(null);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /** @param {{diagram?: Mark[], pointed?: Mark[]}} layers */
  draw(layers) {
    this.#surface.draw(layers);
  }
}

/**
 * Sets how the next words look.
 * @param {Pen} pen
 * @param {number} pixels
 * @param {CanvasTextAlign} textAlign
 */
export function lettering({ context }, pixels, textAlign, name = "ink") {
  const font = `500 ${pixels}px ${colour("font")}`;
  Object.assign(context, {
    font,
    textAlign,
    textBaseline: "middle",
    fillStyle: colour(name),
    globalAlpha: 1,
  });
}
