/** The tables that the page offers as CSV files. */

/**
 * @typedef {Record<string, string | number | boolean | null | undefined>} Row by column name
 * @typedef {{name: string, rows: () => Row[] | null | undefined}} ExportTable
 */

/** @type {WeakMap<Element, ExportTable[]>} */
const tables = new WeakMap();

/**
 * Offers the numbers behind a part of the page, for as long as that part is shown.
 * @param {HTMLElement} element
 * @param {string} name
 * @param {ExportTable["rows"]} rows called only on export; gives none while there is no result
 */
export function addExportTable(element, name, rows) {
  element.dataset.table = "";
  tables.set(element, [...(tables.get(element) ?? []), { name, rows }]);
}

/** The tables behind what is on screen. */
export const exportTables = () =>
  [...document.querySelectorAll("[data-table]")]
    .filter((element) => element.checkVisibility())
    .flatMap((element) => tables.get(element) ?? [])
    .map(({ name, rows }) => ({ name, rows: rows() ?? [] }))
    .filter(({ rows }) => rows.length);
