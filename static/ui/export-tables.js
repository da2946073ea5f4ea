/** The tables that the page offers as CSV files. */

/**
 * @typedef {Record<string, string | number | boolean | null | undefined>} Row by column name
 *
 * @typedef {object} ExportTable
 * @property {string} name
 * @property {() => Row[] | null | undefined} rows
 * @property {() => (() => Promise<Row[]>) | null} [exact]
 */

/** @type {WeakMap<Element, ExportTable[]>} */
const tables = new WeakMap();

/**
 * Offers the numbers behind a part of the page, for as long as that part is shown.
 * @param {HTMLElement} element
 * @param {string} name
 * @param {ExportTable["rows"]} rows called only on export; gives none while there is no result
 * @param {ExportTable["exact"]} [exact] if those rows are rounded, gives what fetches the exact ones
 */
export function addExportTable(element, name, rows, exact) {
  element.dataset.table = "";
  tables.set(element, [...(tables.get(element) ?? []), { name, rows, exact }]);
}

/** The tables behind what is on screen. */
export const exportTables = () =>
  [...document.querySelectorAll("[data-table]")]
    .filter((element) => element.checkVisibility())
    .flatMap((element) => tables.get(element) ?? [])
    .map(({ name, rows, exact }) => ({ name, rows: rows() ?? [], fetchExact: exact?.() }))
    .filter(({ rows }) => rows.length);
