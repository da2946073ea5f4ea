/** The tables that the page offers as CSV files. */

/**
 * @typedef {Record<string, string | number | boolean | null | undefined>} Row by column name
 * @typedef {{name: string, rows: () => Row[] | null | undefined}} Offer
 */

/** @type {WeakMap<Element, Offer[]>} */
const offers = new WeakMap();

/**
 * Offers the numbers behind a part of the page, for as long as that part is shown.
 * @param {HTMLElement} element
 * @param {string} name
 * @param {Offer["rows"]} rows called only on export; gives none while there is no result
 */
export function offerTable(element, name, rows) {
  element.dataset.table = "";
  offers.set(element, [...(offers.get(element) ?? []), { name, rows }]);
}

/** The tables behind what is on screen. */
export const offeredTables = () =>
  [...document.querySelectorAll("[data-table]")]
    .filter((element) => element.checkVisibility())
    .flatMap((element) => offers.get(element) ?? [])
    .map(({ name, rows }) => ({ name, rows: rows() ?? [] }))
    .filter(({ rows }) => rows.length);
