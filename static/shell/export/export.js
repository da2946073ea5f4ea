/** The Export dialog: every picture and table of the tab that is shown. */

import { el, setText } from "../../lib/dom.js";
import { chosen } from "../../lib/format.js";
import { drawCharts } from "../../plot/chart.js";
import { plotlyLoaded } from "../../plot/plotly.js";
import { action } from "../../ui/buttons.js";
import { csv } from "../../ui/csv.js";
import { openSheet } from "../../ui/dialog.js";
import { download } from "../../ui/download.js";
import { exportTables } from "../../ui/export-tables.js";
import { problemLine } from "../../ui/problems.js";
import { PICTURES, pngOf, svgOf } from "./figure.js";

/** @param {Element} element */
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

/** The plot, each card and the open panel, if they hold a picture. */
const figures = () =>
  [...document.querySelectorAll(".stage, .panel, .card:not(:has(.panel))")]
    .filter((element) => !element.parentElement?.closest(".stage, .panel"))
    .filter((element) => [...element.querySelectorAll(PICTURES)].some(isShown))
    .map((element) => ({
      element,
      name: element.ariaLabel ?? element.querySelector("h2, h3")?.firstChild?.textContent ?? "Picture",
    }));

/**
 * @param {string} name
 * @param {string} note
 * @param {Record<string, () => Blob | Promise<Blob>>} formats by file extension
 * @param {() => Promise<boolean>} ready waits for all that the file needs, and tells whether it came
 */
function downloadRow(name, note, formats, ready = async () => true) {
  const stem = name.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, "-");
  const buttons = Object.entries(formats).map(([extension, make]) => {
    const button = action(extension.toUpperCase(), async () => {
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      const came = await ready();
      button.ariaBusy = null;
      if (came) download(`${stem}.${extension}`, await make());
    });
    button.ariaLabel = `${name} as ${button.textContent}`;
    return button;
  });
  return el("li", {}, el("span", {}, name, el("small", {}, note)), ...buttons);
}

export function showExport() {
  const [waiting, problem] = [
    el("p", { role: "status", hidden: true }, "Waiting for the axes to load."),
    problemLine(),
  ];
  /** @param {Element} element */
  const withAxes = async (element) => {
    waiting.hidden = plotlyLoaded.value;
    const drawn = await drawCharts(element);
    waiting.hidden = true;
    setText(problem, drawn ? "" : "The axes could not be loaded, so no picture was saved. Try again.");
    return drawn;
  };
  const pictures = figures().map(({ name, element }) =>
    downloadRow(name, "", { png: () => pngOf(element), svg: () => svgOf(element) }, () => withAxes(element)),
  );
  const tables = exportTables().map(({ name, rows, fetchExact }) => {
    const withExactRows = async () => {
      const exact = fetchExact ? await fetchExact().catch(() => null) : rows;
      setText(
        problem,
        exact ? "" : "The exact values could not be fetched, so nothing was saved. Try again.",
      );
      rows = exact ?? rows;
      return Boolean(exact);
    };
    const note = `${chosen(rows.length)} ${rows.length === 1 ? "row" : "rows"}`;
    return downloadRow(name, note, { csv: () => csv(rows) }, withExactRows);
  });
  openSheet(
    "Export",
    "export",
    ...Object.entries({ Pictures: pictures, "Data and results": tables }).map(
      ([title, items]) => items.length > 0 && el("section", {}, el("h3", {}, title), el("ul", {}, ...items)),
    ),
    waiting,
    problem,
    el("p", {}, "This lists what is on screen. Open another panel to export its picture and numbers."),
  );
}
