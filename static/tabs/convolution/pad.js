/** A square to draw a shape on, by pointer or by keyboard. */
import { isChord } from "../../lib/dom.js";
import { clamp } from "../../lib/numbers.js";
import { effect, Signal } from "../../lib/signal.js";
import { ARROWS } from "../../plot/gestures.js";
import { curve, pin } from "../../plot/marks.js";
import { Surface } from "../../plot/surface.js";
import { instruction } from "../../ui/panel-parts.js";
import { SIDE } from "./state.js";

const [MOST_STROKES, MOST_POINTS] = [50, 500];
/** In pixels of the image. */
const SHORTEST_MOVE = 0.4;
const HALF = SIDE / 2;
const HELP = "Draw a shape here. Arrow keys move the pen, Enter puts it down or lifts it, Delete clears.";

/** @param {import("./state.js").ConvolutionState} state */
export function pad(state) {
  const surface = new Surface(HELP);
  const { element } = surface;
  element.classList.add("pad");
  surface.takeKeys();
  const prompt = element.appendChild(instruction("Draw here"));
  /** Where the keyboard's pen is, while it is in use. */
  const pen = new Signal(/** @type {number[] | null} */ (null));
  let down = false;
  /** @type {() => number[][][]} */
  const strokes = () => state.picture.value.drawing ?? [];
  /** @param {number[]} point */
  const onPad = (point) => point.map((part) => Number(clamp(part, -HALF, HALF).toFixed(1)));

  /** @param {number[]} point */
  const begin = (point) => {
    down = true;
    state.show({ drawing: [...strokes(), [point]].slice(-MOST_STROKES), right: 0, down: 0 });
  };
  /** @param {number[]} point */
  const extend = (point) => {
    const stroke = down && strokes().at(-1);
    if (!stroke) return;
    const [x, y] = stroke[stroke.length - 1];
    if (Math.hypot(point[0] - x, point[1] - y) < SHORTEST_MOVE) return;
    state.show({ drawing: strokes().with(-1, [...stroke, point].slice(-MOST_POINTS)) });
  };
  const lift = () => {
    down = false;
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    element.setPointerCapture(event.pointerId);
    pen.set(null);
    begin(onPad(surface.pointAt(event)));
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) extend(onPad(surface.pointAt(event)));
  });
  element.addEventListener("lostpointercapture", lift);
  element.addEventListener("blur", () => {
    if (pen.value) lift();
    pen.set(null);
  });
  element.addEventListener("keydown", (event) => {
    if (isChord(event)) return;
    const [arrow, [x, y]] = [ARROWS[event.key], pen.value ?? [0, 0]];
    const next = arrow ? onPad([x + arrow[0], y - arrow[1]]) : [x, y];
    if (arrow) extend(next);
    else if (event.key === "Enter") (down ? lift : begin)(next);
    else if (event.key === "Delete" || event.key === "Backspace") state.show({ drawing: [] });
    else return;
    pen.set(next);
    event.preventDefault();
  });

  effect([state.picture, pen], () => {
    if (!strokes().length) lift();
    const lines = strokes().map((stroke) => {
      // A little way past its start, so that a single point shows as a dot.
      const [x, y] = [0, 1].map((axis) => [stroke[0][axis] + 0.01, ...stroke.map((point) => point[axis])]);
      return curve(x, y, { colour: "ink", width: 9 });
    });
    prompt.hidden = lines.length > 0;
    /** @type {import("../../plot/surface.js").Mark} */
    const drawing = (brush) => {
      brush.context.lineCap = "round";
      for (const mark of [...lines, ...(pen.value ? pin(pen.value) : [])]) mark(brush);
    };
    surface.draw({ only: [drawing] }, { x: [-HALF, HALF], y: [HALF, -HALF] });
  });
  return element;
}
