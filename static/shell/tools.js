/** What the page offers on every tab: lessons, sharing, export, files, presenting, shortcuts and the theme. */
import { startLessonPanel } from "../course/panel.js";
import { action } from "../lib/buttons.js";
import { byId, el } from "../lib/dom.js";
import { listenForFiles } from "./drops.js";
import { presenting, startPresenting } from "./present.js";
import { showExport, showIndex, showShare } from "./sheets.js";
import { listenForShortcuts, showShortcuts } from "./shortcuts.js";

/** @param {import("./address.js").Address} address */
export function addTools(address) {
  const lessons = () => showIndex(address);
  const share = () => showShare(address);
  byId("tabs").append(el("button", { type: "button", id: "lessons", onclick: lessons }, "Lessons"));
  byId("api").before(
    el("button", { type: "button", onclick: share }, "Share"),
    el("button", { type: "button", onclick: showExport }, "Export"),
    el("button", { type: "button", class: "wide-only", onclick: () => presenting.set(true) }, "Present"),
    el(
      "button",
      { type: "button", class: "wide-only", "aria-label": "Shortcuts", onclick: showShortcuts },
      "?",
    ),
  );
  startLessonPanel(address);
  startPresenting(address, action("Lessons", lessons), action("Share", share));
  listenForShortcuts(address);
  listenForFiles(address);
}
