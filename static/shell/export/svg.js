/** Building SVG. Text is added as text, so the serializer escapes it. */

/** What XML forbids, however it is escaped. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** @param {number} value */
export const rounded = (value) => Number(value.toFixed(3));

/**
 * Attributes that are false or undefined are left out.
 * @param {string} tag
 * @param {Record<string, string | number | false | undefined>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    element.setAttribute(name, String(typeof value === "number" ? rounded(value) : value));
  }
  for (const child of children)
    element.append(typeof child === "string" ? child.replace(NOT_XML, "\ufffd") : child);
  return element;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{x?: number, y?: number, width: number, height: number}} box
 */
export const pixels = (canvas, { x, y, width, height }) =>
  shape("image", { href: canvas.toDataURL(), x, y, width, height, preserveAspectRatio: "none" });

const probe = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/**
 * Any CSS colour as plain RGB and an opacity, which is all that drawing programs read.
 * @param {string} colour
 */
export function plainColour(colour) {
  probe.clearRect(0, 0, 1, 1);
  probe.fillStyle = colour;
  probe.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  return { rgb: `rgb(${red},${green},${blue})`, opacity: alpha / 255 };
}
