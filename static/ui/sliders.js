/** Chromium moves a slider as soon as a finger lands on it, even if that finger goes on to scroll the page. */

/** A finger that has gone this far sideways, and less far up or down, is dragging. */
const DRAG_PIXELS = 5;

/** Holds a touched slider still until the finger moves along it. A tap sets it when the finger lifts. */
export function letFingersScrollOverSliders() {
  /** @type {{slider: HTMLInputElement, value: string, start: Touch, tapped?: string, scrolled?: boolean} | null} */
  let held = null;
  const options = { capture: true, passive: true };

  /** @param {TouchEvent} event */
  const hold = ({ target: slider, changedTouches: [start] }) => {
    const isSlider = slider instanceof HTMLInputElement && slider.type === "range";
    const scrolls = isSlider && getComputedStyle(slider).touchAction !== "none";
    held = scrolls ? { slider, value: slider.value, start } : null;
  };
  /** @param {TouchEvent} event */
  const follow = ({ changedTouches: [{ screenX, screenY }] }) => {
    if (!held) return;
    const [across, down] = [screenX - held.start.screenX, screenY - held.start.screenY].map(Math.abs);
    if (across > Math.max(down, DRAG_PIXELS)) held = null;
    else if (down > DRAG_PIXELS) held.scrolled = true;
  };
  /** @param {Event} event */
  const release = ({ type }) => {
    const { slider, tapped, scrolled } = held ?? {};
    held = null;
    if (!slider || !tapped || scrolled || type === "touchcancel") return;
    slider.value = tapped;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  /** @param {Event} event */
  const undo = (event) => {
    if (!held || event.target !== held.slider) return;
    held.tapped = held.slider.value;
    held.slider.value = held.value;
    event.stopPropagation();
  };
  addEventListener("touchstart", hold, options);
  addEventListener("touchmove", follow, options);
  for (const type of ["touchend", "touchcancel"]) addEventListener(type, release, options);
  addEventListener("input", undo, options);
}
