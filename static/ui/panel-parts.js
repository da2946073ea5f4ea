/** Small parts of any panel. */
import { el, fill } from "../lib/dom.js";

/**
 * A box that takes the room that is left, for surfaces and charts to fill.
 * @param {...Node} layers
 */
export const pictureBox = (...layers) => el("div", { class: "picture-box" }, ...layers);

/** Words under a picture, about all of it or the part that is pointed at. */
export const remark = () => el("p", { class: "remark" });

/**
 * Words that tell how to use the page. An exported picture leaves them out.
 * @param {...import("../lib/dom.js").Child} words
 */
export const instruction = (...words) => el("span", { class: "instruction" }, ...words);

/**
 * Fills a remark. Like `setText`, it leaves unchanged words alone.
 * @param {Element} element
 * @param {string} text about the picture
 * @param {string} [howTo] what the user can do with it
 */
export function say(element, text, howTo = "") {
  const gap = text && howTo && " ";
  if (element.textContent !== text + gap + howTo) fill(element, text, gap, howTo && instruction(howTo));
}
