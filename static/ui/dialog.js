import { el, newId } from "../lib/dom.js";
import { iconButton } from "./icons.js";

/**
 * Opens a modal dialog in place of any other. Escape, its button or a click outside closes it.
 * @param {string} title
 * @param {string} look a class
 * @param {...import("../lib/dom.js").Child} content
 */
export function openSheet(title, look, ...content) {
  closeSheet();
  const id = newId();
  const sheet = el(
    "dialog",
    { class: `sheet ${look}`, "aria-labelledby": id, closedby: "any", onclose: () => sheet.remove() },
    el("div", { class: "sheet-head" }, el("h2", { id }, title), iconButton("close", "Close", closeSheet)),
    ...content,
  );
  document.body.appendChild(sheet).showModal();
  return sheet;
}

export function closeSheet() {
  for (const sheet of document.querySelectorAll("dialog")) if (sheet.matches(".sheet")) sheet.close();
}
