/** The sheet over the plot that takes strokes, by mouse, touch and keyboard, and shows the points at once. */
import { el, isChord, setText } from "../../lib/dom.js";
import { along, clamp, shareOf } from "../../lib/numbers.js";
import { effect, Signal } from "../../lib/signal.js";
import { ARROWS, KEY_STEP } from "../../plot/gestures.js";
import { disc, dots, rings } from "../../plot/marks.js";
import { classColour, classShape, colour, ramp, VALUE_COLOURS } from "../../plot/palette.js";
import { pointRadius } from "../../plot/sample.js";
import { counted } from "./selection.js";
import { classesOf } from "./source.js";

/** @import { Drawing } from "./drawing.js" */
/** @import { Surface } from "../../plot/surface.js" */

/** As shares of the plot's side: how far each tool reaches, and how far it travels between two dabs. */
const REACH = { point: 0.012, spray: 0.06, erase: 0.05, move: 0.04, probe: 0 };
const SPACING = { point: 0.035, spray: 0.025, erase: 0.01, move: 0, probe: 0 };
const SPRAYED = 2;
/** A spray that is held still goes on, one dab in this time. */
const SPRAY_MS = 120;
const RING = { colour: "ink", width: 1.5 };

/**
 * The drawing's points as they are now. Those that the last fit held out are hollow.
 * @param {Drawing} drawing
 */
function inkMarks({ owner, data, points }) {
  const sample = owner.run.value?.sample;
  const heldOut = new Set(
    [sample?.data.validation, sample?.data.test].flatMap((split) =>
      sample && split ? split.x.map((_, i) => String(sample.position(split, i))) : [],
    ),
  );
  const [radius, scale] = [pointRadius(points.length), ramp(VALUE_COLOURS)];
  // Without labels, the model colours the points: only those that it has not seen yet are left to draw.
  const seen = new Set(owner.task === "unsupervised" ? sample?.data.train.x.map(String) : []);
  const marks = points
    .filter((point) => !seen.has(String(point)))
    .map(([x, y, answer = null]) => {
      const index = owner.task === "classification" ? answer : null;
      const hollow = heldOut.has(`${x},${y}`);
      const name =
        index !== null ? classColour(index) : owner.task === "classification" ? "unlabelled" : "point";
      const shaded = data.range && !hollow;
      const paint = () => (shaded ? `rgb(${scale(shareOf(data.range, Number(answer)))})` : colour(name));
      return { x, y, shape: classShape(index ?? 0), paint, hollow };
    });
  return [true, false].map((hollow) =>
    dots(
      marks.filter((mark) => mark.hollow === hollow),
      { radius: hollow ? 0.85 * radius : radius, hollow, edge: data.range ? "point-edge" : "plot" },
    ),
  );
}

/**
 * Needs a surface with the layers "ink" and "brush". Places on it are shares of its sides, from the bottom left.
 * @param {Drawing} drawing
 * @param {Surface} surface
 */
export function drawOn(drawing, surface) {
  const { owner, tool } = drawing;
  const hint = el("p", { class: "instruction" }, "Click or drag to draw points.");
  const [sheet, spoken] = [
    el("div", { class: "drawing-sheet" }, hint),
    el("p", { class: "spoken", role: "status" }),
  ];
  surface.element.append(sheet, spoken);
  let cursor = [0.5, 0.5];
  /** @type {{last: number[], grabbed: number, timer?: number} | null} */
  let stroke = null;

  /** @param {number[]} place */
  const pointAt = ([across, up]) => [along(surface.window.x, across), along(surface.window.y, up)];
  /**
   * @param {ArrayLike<number | null>} point
   * @param {number[]} place
   */
  const distance = (point, [across, up]) =>
    Math.hypot(
      shareOf(surface.window.x, Number(point[0])) - across,
      shareOf(surface.window.y, Number(point[1])) - up,
    );

  /** @param {number[][]} places */
  function dab(places) {
    const reach = REACH[tool.value];
    if (tool.value === "erase")
      return drawing.erase((point) => places.some((at) => distance(point, at) < reach));
    /** @param {number[]} place */
    const scattered = ([across, up]) => {
      const [angle, far] = [2 * Math.PI * Math.random(), reach * Math.sqrt(Math.random())];
      return [across + far * Math.cos(angle), up + far * Math.sin(angle)];
    };
    const all =
      tool.value === "spray" ? places.flatMap((at) => Array(SPRAYED).fill(at).map(scattered)) : places;
    drawing.add(
      all.filter((place) => place.every((share) => share > 0 && share < 1)).map(pointAt),
      surface.window,
    );
  }

  function press() {
    drawing.begin();
    const distances = tool.value === "move" ? drawing.points.map((point) => distance(point, cursor)) : [];
    const nearest = Math.min(REACH.move, ...distances);
    stroke = { last: cursor, grabbed: distances.indexOf(nearest) };
    if (tool.value !== "move") dab([cursor]);
    return stroke;
  }

  /** @param {number[]} place */
  function travel(place) {
    cursor = place;
    showBrush(true);
    if (!stroke) return;
    const { last, grabbed } = stroke;
    if (tool.value === "move") {
      if (grabbed >= 0)
        drawing.move(grabbed, pointAt(place.map((share) => clamp(share, 0, 1))), surface.window);
      return;
    }
    const steps = Math.hypot(place[0] - last[0], place[1] - last[1]) / SPACING[tool.value];
    const places = Array.from({ length: steps }, (_, i) =>
      [0, 1].map((axis) => along([last[axis], place[axis]], (i + 1) / steps)),
    );
    stroke.last = places.at(-1) ?? last;
    dab(places);
  }

  function release() {
    if (!stroke) return;
    clearInterval(stroke.timer);
    stroke = null;
    drawing.end();
    setText(spoken, counted(drawing.points.length, "point"));
  }

  /** @param {boolean} shown */
  function showBrush(shown) {
    const [at, { x }] = [pointAt(cursor), surface.window];
    const marks = [
      disc(at, REACH[tool.value] * (x[1] - x[0]), "ink", stroke ? 0.16 : 0.09),
      rings([at], 1.5, RING),
    ];
    surface.draw({ brush: shown && !sheet.hidden ? marks : [] });
  }

  /** @param {PointerEvent} event */
  function placeOf(event) {
    const [x, y] = surface.pointAt(event);
    return [shareOf(surface.window.x, x), shareOf(surface.window.y, y)];
  }

  /** @type {Record<string, (event: PointerEvent) => void>} */
  const onPointer = {
    pointerdown(event) {
      if (event.button !== 0) return;
      release();
      sheet.setPointerCapture(event.pointerId);
      cursor = placeOf(event);
      const started = press();
      let seen = cursor;
      const whileStill = () => {
        if (seen === cursor) dab([cursor]);
        seen = cursor;
      };
      if (tool.value === "spray") started.timer = setInterval(whileStill, SPRAY_MS);
    },
    pointermove: (event) => travel(placeOf(event)),
    pointerup: release,
    pointercancel: release,
    pointerleave: () => showBrush(false),
    dblclick() {},
  };
  for (const [type, handle] of Object.entries(onPointer)) {
    sheet.addEventListener(type, (event) => {
      event.stopPropagation(); // The plot under the sheet would pan and probe.
      if (event instanceof PointerEvent && event.isPrimary) handle(event);
    });
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (sheet.hidden || isChord(event) || event.shiftKey) return;
    const arrow = ARROWS[event.key];
    if (arrow)
      travel(cursor.map((share, axis) => clamp(share + arrow[axis] * KEY_STEP, KEY_STEP, 1 - KEY_STEP)));
    else if (event.key === "c")
      drawing.brush.set(((drawing.brush.value ?? -1) + 1) % classesOf(drawing.data).length);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (stroke) release();
    else if (press().grabbed < 0) release();
    else setText(spoken, "Holding a point. Arrow keys move it, and Enter puts it down.");
    showBrush(true);
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  surface.element.addEventListener("keydown", onKey, { capture: true });
  surface.element.addEventListener("blur", () => {
    release();
    showBrush(false);
  });

  // A run is replaced at every batch of frames, but only another sample changes the ink.
  const sample = new Signal(owner.run.value?.sample);
  owner.run.watch(() => sample.set(owner.run.value?.sample));
  effect([owner.spec, sample, tool], () => {
    sheet.hidden = !drawing.active || tool.value === "probe";
    sheet.dataset.tool = tool.value;
    hint.hidden = drawing.points.length > 0;
    surface.draw({ ink: drawing.active ? inkMarks(drawing) : [] });
  });
}
