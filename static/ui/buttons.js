/** Buttons with words on them. */
import { el } from "../lib/dom.js";

/**
 * A button that looks like a link.
 * @param {string} label
 * @param {() => void} [onclick]
 */
export const linkButton = (label, onclick) => el("button", { type: "button", class: "link", onclick }, label);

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
