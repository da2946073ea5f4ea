import { el, newId } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";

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

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export const action = (label, onclick, look = "") =>
  el("button", { type: "button", class: `action ${look}`, onclick }, label);

/**
 * A button that copies text, and says that it has.
 * @param {string} label
 * @param {HTMLElement} source holds the text
 */
export function copyButton(label, source) {
  const button = action(label, async () => {
    if (source instanceof HTMLTextAreaElement) source.select();
    else getSelection()?.selectAllChildren(source);
    // The clipboard API is withheld from plain HTTP, which is how a hall reaches the lecturer's machine.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => button.replaceChildren(label), 1500);
    button.focus();
  });
  return button;
}
