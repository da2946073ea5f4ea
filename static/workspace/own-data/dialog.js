/** The dialog that takes a file, shows how it was read, and asks which columns to use. */

import { ask } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { el, fill, setText } from "../../lib/dom.js";
import { same } from "../../lib/objects.js";
import { action, linkButton } from "../../ui/buttons.js";
import { closeSheet, openSheet } from "../../ui/dialog.js";
import { takeFile } from "../../ui/drops.js";
import { iconButton } from "../../ui/icons.js";
import { notify } from "../../ui/notices.js";
import { problemLine } from "../../ui/problems.js";
import { preview } from "./preview.js";
import { readingMenus, readingNotes } from "./reading.js";
import { completeRows, faultIn, lengthOf, MOST_POINTS, rowsText, suggested } from "./selection.js";
import { awaited, forget, forgetAll, idOf, storedTables, storeTable, tableOf } from "./table-store.js";

/** @import { Owner } from "./drawing.js" */
/** @import { Options } from "./reading.js" */
/** @import { Choice } from "./selection.js" */
/** @import { Table } from "./table-store.js" */

const MOST_BYTES = 10 * 2 ** 20;
const PRIVACY =
  "The server reads it and keeps nothing. It stays in this browser, and out of links unless you ask.";

/**
 * The table's columns to choose from, what that choice gives, and the button that takes it.
 * @param {Owner} owner
 * @param {Table} table
 * @param {string} id
 */
function chooser(owner, table, id) {
  const [{ task }, { data }] = [owner, owner.spec.value];
  const inUse = data.kind === "table" && data.id === id;
  /** @type {Choice} */
  let choice = inUse ? { inputs: data.inputs, target: data.target } : suggested(table, task);
  const outcome = el("p", { role: "status" });
  const use = action(
    "Use these columns",
    () => {
      const slice = same(choice.inputs, data.inputs) ? {} : { plotted: undefined, held: undefined };
      owner.changeData({
        ...(inUse && { ...data, ...slice }),
        kind: "table",
        id: storeTable(table, id),
        ...choice,
      });
      if (awaited.value) notify("link", null);
      awaited.set(null);
      closeSheet();
    },
    "main",
  );
  const rows = preview(table, task, choice, (next) => {
    choice = next;
    const [fault, complete] = [faultIn(table, choice, task), completeRows(table, choice).length];
    const limit = complete > MOST_POINTS ? " No model takes more." : "";
    setText(
      outcome,
      fault || rowsText(lengthOf(table), complete, Math.min(complete, MOST_POINTS)).replace(".", `.${limit}`),
    );
    outcome.className = fault ? "problem" : "";
    use.disabled = Boolean(fault);
  });
  return [rows, el("div", { class: "table-outcome" }, outcome, use)];
}

/**
 * A button to open a link that waits for its table with a table of another id.
 * @param {Table} table
 * @param {string} id
 */
function linkNote(table, id) {
  const link = awaited.value;
  const text =
    "This may not be the table that the link was made with: the file may differ, or have been read with other choices. ";
  const open = () => link?.open(storeTable(table, id));
  return link && el("p", { class: "caution" }, text, linkButton("Open the link with this table", open));
}

/**
 * @param {Owner} owner
 * @param {File} [dropped]
 */
export function showTableDialog(owner, dropped) {
  const requester = new Requester({ retry: false });
  const picker = el("input", { type: "file", hidden: true, "aria-label": "Table file" });
  picker.addEventListener("change", () => {
    if (picker.files?.length) takeFile(picker.files[0]);
    picker.value = "";
  });
  const paste = el("textarea", {
    rows: 1,
    "aria-label": "Paste a table",
    placeholder: "or paste cells here, or drop a file",
  });
  const [body, storedList] = [
    el("div", { class: "table-body" }),
    el("div", { class: "stored-tables", hidden: true }),
  ];

  /**
   * @param {File} file
   * @param {Options} options
   * @param {string[]} sheets
   */
  function read(file, options = {}, sheets = []) {
    requester.stop();
    const focused = document.activeElement?.getAttribute("name");
    const [name, progress] = [el("h3", {}, file.name), el("progress", { "aria-label": "Reading" })];
    /** @param {string[]} names */
    const menus = (names) => readingMenus(names, options, (next) => read(file, next, names));
    if (file.size > MOST_BYTES)
      return fill(
        body,
        name,
        problemLine("This file is larger than the limit of 10 MB. Save fewer rows or columns."),
      );
    fill(body, name, el("p", { class: "table-outcome" }, "Reading", progress));
    /** @param {...import("../../lib/dom.js").Child} outcome */
    const show = (...outcome) => {
      fill(body, name, ...outcome);
      for (const menu of body.querySelectorAll("select")) if (menu.name === focused) menu.focus();
    };
    requester.run(
      async (signal) => {
        /** @type {Api.Table} */
        const { columns, assumptions, warnings, format } = await ask(
          `tables?${new URLSearchParams(options)}`,
          file,
          signal,
        );
        const table = { name: file.name, columns, assumptions, warnings };
        const id = idOf(table);
        if (id === awaited.value?.id) return awaited.value.open(storeTable(table, id));
        const reading = [linkNote(table, id), ...readingNotes(table), menus(format.sheets)];
        show(...reading, ...chooser(owner, table, id));
      },
      (problems) => {
        const cause = problems[0]?.msg ?? "The file could not be sent. Try again when the server answers.";
        show(problemLine(cause), menus(sheets));
      },
    );
  }

  /**
   * @param {string} id
   * @param {Table | undefined} table
   */
  function reopen(id, table) {
    requester.stop();
    if (table) fill(body, el("h3", {}, table.name), ...readingNotes(table), ...chooser(owner, table, id));
  }

  async function listStored() {
    const tables = await storedTables();
    /** @param {() => void} remove */
    const forgetting = (remove) => () => {
      remove();
      listStored();
      paste.focus();
    };
    const names = tables.map((table) =>
      el(
        "span",
        {},
        linkButton(table.name, () => reopen(table.id, table)),
        iconButton(
          "close",
          `Forget ${table.name}`,
          forgetting(() => forget(table.id)),
        ),
      ),
    );
    storedList.hidden = !tables.length;
    fill(storedList, "Kept in this browser:", action("Forget all", forgetting(forgetAll)), ...names);
  }

  const sheet = openSheet(
    "Your table",
    "table-dialog",
    el(
      "div",
      { class: "intake" },
      action("Choose a file…", () => picker.click()),
      paste,
      picker,
    ),
    el(
      "p",
      { class: "assumptions" },
      `CSV, TSV, text columns or xlsx, up to 10 MB and 100,000 rows. ${PRIVACY}`,
    ),
    storedList,
    body,
  );
  sheet.addEventListener("close", () => requester.stop());
  listStored();
  const { kind, id } = owner.spec.value.data;
  if (dropped) read(dropped);
  else if (kind === "table") reopen(id, tableOf(id));
}
