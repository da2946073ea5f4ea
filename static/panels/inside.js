/** What the model on screen shows of itself: a summary, and each view that it offers. */

import { mounted } from "../exhibits/exhibit.js";
import { EXHIBITS } from "../exhibits/index.js";
import { choices } from "../lib/choices.js";
import { el, fill } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { effect, Signal } from "../lib/signal.js";

/** @param {Api.Fit | null} frame */
function exhibitsOf(frame) {
  const offered = (frame?.offered ?? []).filter((kind) => kind in EXHIBITS);
  return [...offered, ...(offered.includes("network") ? ["transfer"] : []), "summary"];
}

/** @type {import("./index.js").Panel["create"]} */
export function create(experiment, shown) {
  const wanted = experiment.option("inside", ["first", ...Object.keys(EXHIBITS)]);
  const room = experiment.option("inside_room", ["narrow", "wide"]);
  const widen = iconButton("enlarge", "Widen the panel", () =>
    room.set(room.value === "wide" ? "narrow" : "wide"),
  );
  const pickers = el("div", { class: "exhibits" });
  const element = el("div", { class: "inside" }, el("div", { class: "toolbar" }, pickers, widen));
  /** @type {Map<string, {open: Signal<boolean>, body: HTMLElement}>} */
  const made = new Map();
  let [listed, current, picker] = ["", "", choices("View", "segments", [], () => {})];

  effect([experiment.frame, shown, wanted], () => {
    const ids = exhibitsOf(experiment.frame.value);
    if (String(ids) !== listed) {
      const options = ids.map((value) => ({
        value,
        title: EXHIBITS[value].title,
        help: EXHIBITS[value].help,
      }));
      picker = choices("View", "segments", options, (id) => wanted.set(id));
      for (const label of picker.element.querySelectorAll("label")) label.title = label.dataset.help ?? "";
      fill(pickers, picker.element);
      [listed, current] = [String(ids), "none"];
    }
    const id =
      shown.value && experiment.frame.value ? (ids.includes(wanted.value) ? wanted.value : ids[0]) : "";
    if (id === current) return;
    current = id;
    picker.show(id);
    if (!made.get(id)?.open.value) experiment.overlay.set(null);
    if (id && !made.has(id)) {
      const open = new Signal(true);
      const body = element.appendChild(mounted(EXHIBITS[id], experiment, open));
      body.dataset.exhibit = id;
      made.set(id, { open, body });
    }
    for (const [other, { open, body }] of made) {
      body.hidden = other !== id;
      open.set(other === id);
    }
  });
  effect([room, shown], () => {
    widen.ariaPressed = String(room.value === "wide");
    element.closest(".workspace")?.classList.toggle("widened", room.value === "wide" && shown.value);
  });
  return element;
}
