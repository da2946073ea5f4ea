/** What the server assumed of a file, and menus to overrule it. */
import { el } from "../../lib/dom.js";

/** @typedef {Record<string, string>} Options as POST /api/tables takes them */

const HEADER_ROWS = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [i + 1, `Row ${i + 1}`]));

/** @type {Record<string, [string, Record<string, string>]>} */
const MENUS = {
  header: ["Column names", { 0: "None", ...HEADER_ROWS }],
  decimal: ["Decimal mark", { point: "Point: 1,234.5", comma: "Comma: 1.234,5" }],
  dates: ["Order of dates", { day_first: "Day first", month_first: "Month first" }],
  separator: [
    "Separator",
    {
      comma: "Comma",
      semicolon: "Semicolon",
      tab: "Tab",
      bar: "Vertical bar",
      gaps: "Runs of spaces",
      spaces: "Spaces",
      none: "None",
    },
  ],
  encoding: [
    "Encoding",
    {
      "utf-8": "UTF-8",
      "utf-16": "UTF-16",
      cp1252: "Western",
      "mac-roman": "Western, Mac",
      cp1250: "Central European",
      cp1251: "Cyrillic",
      gb18030: "Chinese, simplified",
      big5: "Chinese, traditional",
      cp932: "Japanese",
      cp949: "Korean",
    },
  ],
};

/**
 * @param {string[]} sheets a workbook's; none for text
 * @param {Options} options those that the user has chosen
 * @param {(options: Options) => void} onChange
 */
export function readingMenus(sheets, options, onChange) {
  const { separator, encoding, ...common } = MENUS;
  /** @type {typeof MENUS} */
  const offered = sheets.length
    ? { sheet: ["Sheet", Object.fromEntries(sheets.map((name) => [name, name]))], ...common }
    : MENUS;
  const labels = Object.entries(offered).map(([name, [title, values]]) => {
    const onchange = () => {
      const { [name]: _, ...others } = options;
      onChange(menu.value ? { ...others, [name]: menu.value } : others);
    };
    const items = [["", "Automatic"], ...Object.entries(values)].map(([value, text]) =>
      el("option", { value, selected: value === options[name] }, text),
    );
    const menu = el("select", { name, "aria-label": title, onchange }, ...items);
    return el("label", {}, title, menu);
  });
  return el("div", { class: "reading-menus" }, ...labels);
}

/** @param {{assumptions?: string[], warnings?: string[]}} table */
export const readingNotes = ({ assumptions = [], warnings = [] }) => [
  el("p", { class: "assumptions" }, assumptions.join(" ")),
  warnings.length > 0 &&
    el(
      "ul",
      { class: "cautions", tabindex: 0, "aria-label": "Warnings" },
      ...warnings.map((text) => el("li", {}, text)),
    ),
];
