import { el } from "../lib/dom.js";
import { Surface } from "./surface.js";

/**
 * Small plots that can be chosen, each with a number in its corner and a caption.
 * @param {number} count
 * @param {(place: number) => void} onChoose
 */
export const tilesFor = (count, onChoose) =>
  Array.from({ length: count }, (_, place) => {
    const [surface, number, caption] = [new Surface(""), el("small"), el("span")];
    const picture = el("span", { class: "square" }, surface.element, number);
    const element = el(
      "button",
      { type: "button", class: "tile", onclick: () => onChoose(place) },
      picture,
      " ",
      caption,
    );
    return { element, surface, number, caption, shows: /** @type {object | undefined} */ (undefined) };
  });
