/** Any part of the page as one picture: its canvases, charts, legends and numbers, without its controls. */
import { el, newId } from "../../lib/dom.js";
import { colour } from "../../plot/palette.js";
import { drawingsOn } from "../../plot/surface.js";
import { pixels, plainColour, shape } from "./svg.js";
import { traced } from "./tracing.js";

export const PICTURES = "canvas, .chart, .bars, .heat, table, svg:not(.icon, .swatch)";
/** The heat map's cells and the losses' legend are choices too, but they belong to the picture. */
const CONTROLS = `.transport, .tooltip, .progress, .zoom, .toolbar, .icon-button, .link, .action, input, select,
  progress, .choices:not(.heat, .losses, :has(canvas)), label:has(select, [type="range"]), .stepper, .counter,
  .freezer, .seal, .study-status, .instruction`;
/** What a stylesheet may have set on an SVG element. */
const SVG_STYLES = `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap
  stroke-linejoin opacity font-family font-size font-weight text-anchor dominant-baseline paint-order
  vector-effect display`.split(/\s+/);
const MARGIN = 10;
const PNG_SCALE = 3;

/** @param {DOMRect} box */
const placed = ({ x, y, width, height }) => ({ x, y, width, height });

/**
 * A box without its border and padding, where those are the same all round.
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
function inside(style, { x, y, width, height }) {
  const inset = Number.parseFloat(style.borderLeftWidth) + Number.parseFloat(style.paddingLeft);
  return new DOMRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset);
}

/**
 * @param {string} paint a CSS colour
 * @param {Parameters<typeof shape>[1]} box
 */
function patch(paint, box) {
  const { rgb, opacity } = plainColour(paint);
  return opacity ? [shape("rect", { ...box, fill: rgb, "fill-opacity": opacity < 1 && opacity })] : [];
}

/**
 * An element's background and borders.
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
function backdrop(style, box) {
  const { x, y, width, height, right, bottom } = box;
  const rx = Math.min(Number.parseFloat(style.borderRadius) || 0, height / 2) || undefined;
  const parts = patch(style.backgroundColor, { ...placed(box), rx });
  const colours = [...style.backgroundImage.matchAll(/((?:rgba?|color)\([^)]*\))(?: ([\d.]+)(%|px))?/g)];
  if (colours.length > 1) {
    const id = newId();
    const stops = colours.map(([, paint, at, unit], i) => {
      const { rgb, opacity } = plainColour(paint);
      const offset = at ? Number(at) / (unit === "%" ? 100 : width) : i / (colours.length - 1);
      return shape("stop", { offset, "stop-color": rgb, "stop-opacity": opacity });
    });
    const thick = Number(style.backgroundSize.match(/ ([\d.]+)px$/)?.[1] ?? height);
    const strip = { x, y: y + (height - thick) / 2, width, height: thick, rx, fill: `url(#${id})` };
    parts.push(shape("linearGradient", { id }, ...stops), shape("rect", strip));
  }
  if (rx && style.border && !style.border.startsWith("0px")) {
    const [stroke, thick] = [plainColour(style.borderColor), Number.parseFloat(style.borderWidth)];
    const look = {
      fill: "none",
      stroke: stroke.rgb,
      "stroke-opacity": stroke.opacity,
      "stroke-width": thick,
    };
    return [...parts, shape("rect", { ...placed(box), rx, ...look })];
  }
  for (const side of ["left", "right", "top", "bottom"]) {
    const thick = Number.parseFloat(style.getPropertyValue(`border-${side}-width`));
    const edge = {
      left: { x, y, width: thick, height },
      right: { x: right - thick, y, width: thick, height },
      top: { x, y, width, height: thick },
    }[side] ?? { x, y: bottom - thick, width, height: thick };
    if (thick) parts.push(...patch(style.getPropertyValue(`border-${side}-color`), edge));
  }
  return parts;
}

/**
 * One SVG text for each line that the browser has broken the words into.
 * @param {Text} node
 * @param {CSSStyleDeclaration} style
 */
function lines(node, style) {
  const range = new Range();
  /** @type {{box: DOMRect, words: string[]}[]} */
  const found = [];
  for (const { index, 0: word } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = range.getBoundingClientRect();
    if (box.top !== found.at(-1)?.box.top) found.push({ box, words: [] });
    found.at(-1)?.words.push(style.textTransform === "uppercase" ? word.toUpperCase() : word);
  }
  const type = {
    fill: plainColour(style.color).rgb,
    "font-size": style.fontSize,
    "font-weight": style.fontWeight,
    "font-style": style.fontStyle,
    "letter-spacing": style.letterSpacing,
  };
  const drop = 0.36 * Number.parseFloat(style.fontSize); // from a line's middle to its baseline
  return found.map(({ box, words }) =>
    shape("text", { x: box.x, y: box.y + box.height / 2 + drop, ...type }, words.join(" ")),
  );
}

/**
 * A copy that needs no stylesheet.
 * @param {SVGSVGElement} svg
 * @param {DOMRect} box
 */
function standalone(svg, box) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  for (const [i, original] of [svg, ...svg.querySelectorAll("*")].entries()) {
    const style = getComputedStyle(original);
    copies[i].setAttribute(
      "style",
      SVG_STYLES.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"),
    );
  }
  for (const [name, value] of Object.entries(placed(box))) copy.setAttribute(name, String(value));
  return copy;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {DOMRect} box
 */
function canvasPicture(canvas, box) {
  const drawings = drawingsOn(canvas);
  if (!drawings) return pixels(canvas, box);
  const picture = shape("svg", placed(box));
  for (const draw of drawings) for (const part of traced(draw, box)) picture.append(part);
  return picture;
}

/**
 * @param {Element} element
 * @param {DOMRect[]} inked collects the box of everything that is drawn
 * @returns {Element[]}
 */
function contentOf(element, inked) {
  return [...element.childNodes].flatMap((node) => {
    if (node instanceof Element) return shapesOf(node, inked);
    if (!(node instanceof Text && node.data.trim())) return [];
    inked.push(element.getBoundingClientRect());
    return lines(node, getComputedStyle(element));
  });
}

/** @type {typeof contentOf} */
function shapesOf(element, inked) {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  if (style.display === "contents") return contentOf(element, inked);
  if (element.matches(CONTROLS) || !element.checkVisibility({ visibilityProperty: true })) return [];
  const opacity = style.opacity !== "1" && style.opacity;
  if (element instanceof SVGSVGElement || element instanceof HTMLCanvasElement) {
    if (!box.width || !box.height) return [];
    inked.push(box);
    if (element instanceof SVGSVGElement)
      return [...backdrop(style, box), standalone(element, inside(style, box))];
    return [shape("g", { opacity }, canvasPicture(element, box))];
  }
  const clipped = style.overflow === "hidden";
  const parts = [...backdrop(style, box), ...contentOf(element, inked)];
  if (!parts.length || !(opacity || clipped)) return parts;
  const viewBox = Object.values(placed(box)).join(" ");
  return [
    shape("g", { opacity }, ...(clipped ? [shape("svg", { ...placed(box), viewBox }, ...parts)] : parts)),
  ];
}

/** @param {Element} element */
export function svgOf(element) {
  /** @type {DOMRect[]} */
  const inked = [];
  const parts = contentOf(element, inked);
  const [x, y] = [Math.min(...inked.map((box) => box.left)), Math.min(...inked.map((box) => box.top))].map(
    (edge) => Math.floor(edge) - MARGIN,
  );
  const width = Math.ceil(Math.max(...inked.map((box) => box.right))) + MARGIN - x;
  const height = Math.ceil(Math.max(...inked.map((box) => box.bottom))) + MARGIN - y;
  const svg = shape(
    "svg",
    { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-family": colour("font") },
    shape("rect", { x, y, width, height, fill: colour("card") }),
    ...parts,
  );
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

/** @param {Element} element */
export async function pngOf(element) {
  const image = el("img", { src: URL.createObjectURL(svgOf(element)) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.naturalWidth * PNG_SCALE, image.naturalHeight * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
