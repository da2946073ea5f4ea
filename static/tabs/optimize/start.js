/** The handle by which the start is dragged, or moved with the arrow keys. */
import { el, isChord } from "../../lib/dom.js";
import { measured } from "../../lib/format.js";
import { along, clamp, shareOf } from "../../lib/numbers.js";
import { ARROWS } from "../../plot/gestures.js";

const KEY_STEP = 1 / 60;

/**
 * @param {import("../../plot/surface.js").Surface} surface
 * @param {(start: number[]) => void} move
 */
export function startHandle(surface, move) {
  const element = el(
    "button",
    { type: "button", class: "start", "data-path": "start" },
    el("span", {}, "Start"),
  );
  const axes = () => [surface.window.x, surface.window.y];
  let start = [0, 0];

  /**
   * Inside the window, and no more exact than a pixel, which keeps the link short.
   * @param {number[]} point
   */
  const place = (point) =>
    move(
      axes().map(([low, high], axis) => {
        const decimals = clamp(3 - Math.floor(Math.log10(high - low)), 0, 100);
        return Number(clamp(point[axis], low, high).toFixed(decimals));
      }),
    );

  element.addEventListener(
    "pointerdown",
    (event) => event.button || element.setPointerCapture(event.pointerId),
  );
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) place(surface.pointAt(event));
  });
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || isChord(event)) return;
    event.preventDefault();
    place(
      axes().map((range, axis) =>
        arrow[axis] ? along(range, shareOf(range, start[axis]) + arrow[axis] * KEY_STEP) : start[axis],
      ),
    );
  });

  return {
    element,
    place,
    /** @param {number[]} point */
    show(point) {
      start = point;
      const [across, up] = axes().map((range, axis) => shareOf(range, point[axis]));
      element.hidden = !(Math.min(across, up) > -0.01 && Math.max(across, up) < 1.01);
      element.style.cssText = `left: ${100 * across}%; bottom: ${100 * up}%`;
      element.ariaLabel = `Start, at ${point.map((part) => measured(part)).join(", ")}. Arrow keys move it.`;
    },
  };
}
