/** The tables that the user has opened. They stay in this browser: a link holds only a table's id. */
import { isObject } from "../lib/objects.js";
import { BadLink } from "../shell/link.js";
import { notify } from "../shell/notices.js";

/**
 * @typedef {object} Table
 * @property {string} name of its file
 * @property {(Api.Column | null)[]} columns null for one that a link left behind
 * @property {string[]} [assumptions]
 * @property {string[]} [warnings]
 * @property {number} [opened] when
 */

const MOST_KEPT = 8;
const UNKEPT =
  "This browser could not store the table, so it will be gone after a reload. Share can save it in a file.";

/** @type {Map<string, Table>} */
const tables = new Map();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openStore() {
  const request = indexedDB.open("boundarylab");
  request.onupgradeneeded = () => request.result.createObjectStore("tables", { keyPath: "id" });
  const database = await resultOf(request);
  for (const { id, ...table } of await resultOf(
    database.transaction("tables").objectStore("tables").getAll(),
  ))
    tables.set(id, table);
  return database;
}

/** Null where the browser allows no storage. */
const database = await openStore().catch(() => null);

/** @param {(store: IDBObjectStore) => void} change */
function store(change) {
  if (!database) return notify("shelf", UNKEPT);
  const transaction = database.transaction("tables", "readwrite");
  transaction.onabort = () => notify("shelf", UNKEPT);
  change(transaction.objectStore("tables"));
  transaction.commit();
}

/** The ids, newest first. */
export const shelved = () =>
  [...tables].sort(([, a], [, b]) => (b.opened ?? 0) - (a.opened ?? 0)).map(([id]) => id);

/** @param {string} id */
export const tableOf = (id) => tables.get(id);

/**
 * @param {Table} table
 * @returns {string} its id
 */
export function shelve(table, id = crypto.getRandomValues(new Uint32Array(2)).join("-")) {
  tables.set(id, { ...table, opened: Date.now() });
  store((kept) => {
    kept.put({ id, ...tables.get(id) });
    for (const old of shelved().slice(MOST_KEPT)) kept.delete(old);
  });
  return id;
}

/**
 * Takes a table out of the browser's storage. Whatever shows it now goes on until the page is closed.
 * @param {string} id
 */
export function forget(id) {
  delete tables.get(id)?.opened;
  store((kept) => kept.delete(id));
}

/**
 * Every use of a table in a state.
 * @param {unknown} node
 * @returns {Api.Settings[]}
 */
export function tablesIn(node) {
  if (!isObject(node)) return Array.isArray(node) ? node.flatMap(tablesIn) : [];
  return node.kind === "table"
    ? [node]
    : node.kind === "drawing"
      ? []
      : Object.values(node).flatMap(tablesIn);
}

/**
 * A state that opens in any browser: with the columns that it uses, and no others.
 * @param {Api.Settings} state
 */
export function withRows(state) {
  const uses = tablesIn(state);
  const entries = uses.map(({ id }) => {
    const used = uses.filter((use) => use.id === id).flatMap(({ inputs, target }) => [...inputs, target]);
    const table = tables.get(id);
    return [
      id,
      { name: table?.name, columns: table?.columns.map((column, i) => (used.includes(i) ? column : null)) },
    ];
  });
  return uses.length ? { ...state, tables: Object.fromEntries(entries) } : state;
}

/** @type {Record<string, (value: unknown) => boolean>} */
const HOLDS = {
  number: Number.isFinite,
  text: (value) => typeof value === "string",
  date: (value) => typeof value === "string" && Number.isFinite(Date.parse(value)),
};

/** @param {Api.Setting} table */
function isTable(table) {
  if (typeof table?.name !== "string" || !Array.isArray(table.columns)) return false;
  /** @type {Api.Setting[]} */
  const columns = table.columns.filter((/** @type {unknown} */ column) => column !== null);
  return columns.every(
    ({ name, type, values }) =>
      typeof name === "string" &&
      Object.hasOwn(HOLDS, type) &&
      Array.isArray(values) &&
      values.length === columns[0].values.length &&
      values.every((value) => value === null || HOLDS[type](value)),
  );
}

/**
 * The inverse of `withRows`: shelves the tables that a state brings. Columns that are here already stay.
 * @param {Api.Settings} state
 */
export function takeRows({ tables: brought = {} }) {
  if (!isObject(brought) || !Object.values(brought).every(isTable)) throw new BadLink("its table is damaged");
  for (const [id, { name, columns }] of Object.entries(brought)) {
    const here = tables.get(id);
    const merged = Array.from(here?.columns ?? columns, (_, i) => here?.columns[i] ?? columns[i] ?? null);
    shelve({ name, ...here, columns: merged }, id);
  }
}
