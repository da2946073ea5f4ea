/** Keys that work anywhere on the page, and the list of them. */

import { turn } from "../course/panel.js";
import { el, isChord } from "../lib/dom.js";
import { closeSheet, openSheet } from "../ui/dialog.js";
import { presenting } from "../ui/presenting.js";
import { showExport, showLessonList, showSearch, showShare } from "./dialogs.js";
import { showNotes } from "./notes.js";
import { blank, columns, flip } from "./present.js";
import { pollTakesForward } from "./room/index.js";

/** @import { Address } from "./address.js" */

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys as `KeyboardEvent.key` names them
 * @property {string} does
 * @property {(address: Address) => unknown} [run] none if the control with the focus does it
 * @property {boolean} [presentingOnly]
 */

/** @type {Record<string, string | undefined>} */
const KEY_NAMES = {
  PageDown: "Page Down",
  PageUp: "Page Up",
  ArrowRight: "→",
  ArrowLeft: "←",
  Escape: "Esc",
};
const WRITING = "textarea, input:not([type=radio], [type=range], [type=checkbox])";
const TYPING = `select, ${WRITING}`;
const TURNS = ["PageDown", "ArrowRight", "PageUp", "ArrowLeft"];
const USES_ARROWS = "input, [role=application], .plot-area *, pre";

/** @param {string} selector */
const press = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.click();

/**
 * @param {Address} address
 * @param {1 | -1} direction
 */
function advance(address, direction) {
  if (blank.value) blank.set(false);
  else if (direction > 0 && pollTakesForward()) return;
  else if (address.course.place.value) turn(address, direction);
  else if (presenting.value) press(`.transport [aria-label="Step ${direction > 0 ? "forward" : "back"}"]`);
  else return false;
}

/** @type {Record<string, Shortcut[]>} */
const SHORTCUTS = {
  Anywhere: [
    {
      keys: ["PageDown", "ArrowRight"],
      does: "Next page of a lesson, or next step of a poll",
      run: (address) => advance(address, 1),
    },
    { keys: ["PageUp", "ArrowLeft"], does: "Previous page", run: (address) => advance(address, -1) },
    { keys: ["k"], does: "Play or pause", run: () => press(".transport .play") },
    { keys: ["l"], does: "Lessons", run: showLessonList },
    { keys: ["/"], does: "Search", run: showSearch },
    { keys: ["q"], does: "Share, with the QR code", run: showShare },
    { keys: ["x"], does: "Export", run: showExport },
    { keys: ["p"], does: "Present, or leave", run: () => flip(presenting) },
    { keys: ["n"], does: "Speaker's notes, in another window", run: (address) => showNotes(address.course) },
    { keys: ["?"], does: "This list", run: showShortcuts },
  ],
  "While presenting": [
    { keys: ["PageDown", "PageUp"], does: "With no lesson open, step through training" },
    {
      keys: ["s"],
      does: "Show or hide the settings",
      run: () => flip(columns.settings),
      presentingOnly: true,
    },
    {
      keys: ["r"],
      does: "Show or hide the readings",
      run: () => flip(columns.readings),
      presentingOnly: true,
    },
    { keys: ["F5"], does: "Nothing, since many clickers send it", run: () => {}, presentingOnly: true },
    {
      keys: ["b", "."],
      does: "Blank the screen. The next page key only ends that",
      run: () => flip(blank),
      presentingOnly: true,
    },
    { keys: ["Escape"], does: "Leave", run: () => presenting.set(false), presentingOnly: true },
  ],
  "On the plot": [
    { keys: ["Arrows"], does: "Move the probe; with Shift, pan" },
    { keys: ["Enter"], does: "Pick the point" },
    { keys: ["+", "−", "0"], does: "Zoom in, out, and to the whole plot" },
  ],
};

export function showShortcuts() {
  /** @param {string} key */
  const cap = (key) => el("kbd", {}, KEY_NAMES[key] ?? (key.length > 1 ? key : key.toUpperCase()));
  const sections = Object.entries(SHORTCUTS).map(([title, shortcuts]) => {
    const rows = shortcuts.flatMap(({ keys, does }) => [el("dt", {}, ...keys.map(cap)), el("dd", {}, does)]);
    return el("section", {}, el("h3", {}, title), el("dl", {}, ...rows));
  });
  openSheet("Shortcuts", "shortcuts", ...sections);
}

/**
 * Whether a key belongs to an open dialog, or to the control that has the focus.
 * @param {string} key
 * @param {Element} target
 */
function isTaken(key, target) {
  if (document.querySelector("dialog[open]")) return true;
  // A clicker's keys turn the page even from a slider or a menu, which would otherwise jump.
  if (key.startsWith("Page")) return false;
  if (target.matches(TYPING)) return true;
  if (key === "Escape")
    return target.matches("[role=application]") || Boolean(document.querySelector(":popover-open"));
  return key.startsWith("Arrow") && target.matches(USES_ARROWS);
}

/** @param {Address} address */
export function listenForShortcuts(address) {
  /** Whether the focus is where a pointer put it, and not where the Tab key did. */
  let pointed = false;
  addEventListener(
    "pointerdown",
    () => {
      pointed = true;
    },
    true,
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    pointed &&= key !== "Tab";
    const shortcut = Object.values(SHORTCUTS)
      .flat()
      .find(
        ({ keys, run, presentingOnly }) => run && keys.includes(key) && (presenting.value || !presentingOnly),
      );
    if (!shortcut?.run || isChord(event) || event.defaultPrevented) return;
    if (isTaken(key, target)) {
      // In a hall, the keys that turn a page do so after a click on any control, and under a QR code.
      const dialog = document.querySelector("dialog[open]");
      const yields = dialog ? dialog.querySelector(".qr") : pointed && !target.matches(WRITING);
      if (!(presenting.value && TURNS.includes(key) && yields)) return;
      event.stopPropagation();
      closeSheet();
    }
    if (shortcut.run(address) !== false) event.preventDefault();
  }
  addEventListener("keydown", onKey, true);
}
