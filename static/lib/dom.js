/** Building elements. Text is always added as text, never read as markup. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * An element. Attributes named on... are listeners; false and undefined ones are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [attributes]
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * Leaves unchanged text alone, which spares the layout and a screen reader.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * One path as an inline picture.
 * @param {string} viewBox
 * @param {string} path
 * @param {Record<string, string>} attributes
 */
export function picture(viewBox, path, attributes) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  for (const [name, value] of Object.entries({ viewBox, "aria-hidden": "true", ...attributes })) {
    svg.setAttribute(name, value);
  }
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  return svg;
}

/** @param {string} id an element of index.html */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Whether a key is meant for the browser or the system.
 * @param {KeyboardEvent} event
 */
export const isChord = (event) => event.ctrlKey || event.metaKey || event.altKey;

let ids = 0;
export const newId = () => `id-${++ids}`;

/** The root font size in pixels. It grows with the window, and everything drawn grows with it. */
export const rem = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
