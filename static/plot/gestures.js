/** Pointing, picking, panning and zooming on a Surface, by mouse, touch and keyboard. */
import { isChord } from "../lib/dom.js";
import { along, clamp, shareOf } from "../lib/numbers.js";

/** @import { Surface, Window } from "./surface.js" */

const DRAG_PIXELS = 5;
export const KEY_STEP = 1 / 40;
/** @type {Record<string, number[] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 0.7, "=": 0.7, "-": 1 / 0.7 };

/** @param {Window} window */
const centreOf = ({ x, y }) => [along(x, 0.5), along(y, 0.5)];

/**
 * @param {Window} window
 * @param {number} factor below 1 zooms in
 * @param {number[]} about the point that stays where it is
 * @returns {Window}
 */
export const zoomed = (window, factor, [x, y] = centreOf(window)) => ({
  x: [along([x, window.x[0]], factor), along([x, window.x[1]], factor)],
  y: [along([y, window.y[0]], factor), along([y, window.y[1]], factor)],
});

/**
 * @param {Window} window
 * @param {number[]} by
 * @returns {Window}
 */
const shifted = ({ x, y }, [dx, dy]) => ({ x: [x[0] + dx, x[1] + dx], y: [y[0] + dy, y[1] + dy] });

/**
 * @param {Surface} surface
 * @param {object} handlers
 * @param {(point: number[] | null) => void} handlers.point
 * @param {(point: number[]) => void} handlers.pick
 * @param {(window: Window | null) => void} handlers.move null goes back to the whole plot
 */
export function listenForGestures(surface, { point, pick, move }) {
  const { element } = surface;
  surface.takeKeys();
  /** @type {{start: PointerEvent, held: number[], dragging: boolean} | null} */
  let press = null;
  /** Where the keyboard's probe stands, as shares of the window. */
  let cursor = [0.5, 0.5];
  const cursorPoint = () => [along(surface.window.x, cursor[0]), along(surface.window.y, cursor[1])];

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    press = { start: event, held: surface.pointAt(event), dragging: false };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const here = surface.pointAt(event);
    if (!press) return point(here);
    const { start, held } = press;
    press.dragging ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_PIXELS;
    if (!press.dragging) return;
    // Until the plot is zoomed, a finger slides the probe or scrolls the page.
    if (event.pointerType === "touch" && !element.closest(".zoomed")) return point(here);
    point(null);
    move(shifted(surface.window, [held[0] - here[0], held[1] - here[1]]));
  });
  element.addEventListener("pointerup", () => {
    if (press && !press.dragging) {
      cursor = [shareOf(surface.window.x, press.held[0]), shareOf(surface.window.y, press.held[1])];
      point(press.held);
      pick(press.held);
    }
    press = null;
  });
  element.addEventListener("pointercancel", () => {
    press = null;
    point(null);
  });
  element.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") point(null);
  });
  element.addEventListener("blur", () => point(null));
  element.addEventListener("dblclick", () => move(null));

  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && !event.ctrlKey) return;
    event.preventDefault();
    move(zoomed(surface.window, Math.exp(clamp(event.deltaY, -100, 100) / 400), surface.pointAt(event)));
  };
  element.addEventListener("wheel", onWheel, { passive: false });

  element.addEventListener("keydown", (event) => {
    if (isChord(event)) return;
    const [arrow, zoom, { x, y }] = [ARROWS[event.key], ZOOMS[event.key], surface.window];
    if (arrow && event.shiftKey) {
      move(shifted(surface.window, [(arrow[0] * (x[1] - x[0])) / 10, (arrow[1] * (y[1] - y[0])) / 10]));
    } else if (arrow) {
      cursor = cursor.map((share, axis) => clamp(share + arrow[axis] * KEY_STEP, KEY_STEP, 1 - KEY_STEP));
      point(cursorPoint());
    } else if (zoom) move(zoomed(surface.window, zoom, cursorPoint()));
    else if (event.key === "0") move(null);
    else if (event.key === "Enter") pick(cursorPoint());
    else if (event.key === "Escape") point(null);
    else return;
    event.preventDefault();
  });
}
