/** The Share dialog: the link, its QR code, the snippet that embeds it, and files. */
import { ask } from "../../api/client.js";
import { problemsOf } from "../../api/connection.js";
import { el, fill, picture } from "../../lib/dom.js";
import { action, copyButton } from "../../ui/buttons.js";
import { closeSheet, openSheet } from "../../ui/dialog.js";
import { tablesIn } from "../../workspace/own-data/table-store.js";
import { openFile, saveFile } from "./file.js";

/** @import { Address } from "../address.js" */

const THIS_MACHINE = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const EMBEDDING = "In a course page";
const QUIET_ZONE = 4;
const LONGEST_FOR_QR = 2953;
/** Chromium opens no address of more than 2 MB, and Firefox none of more than 1 MB. */
const LONGEST_LINK = 1e6;

/** @param {string} link */
async function qrCode(link) {
  if (link.length > LONGEST_FOR_QR)
    return el("p", {}, "This link is too long for a QR code. Copy it, or save the experiment as a file.");
  try {
    /** @type {{rows: string[]}} */
    const { rows } = await ask("qr", { text: link });
    const runs = rows.flatMap((row, y) =>
      [...row.matchAll(/1+/g)].map(({ index, 0: { length } }) => `M${index} ${y}h${length}v1h-${length}z`),
    );
    const side = rows.length + 2 * QUIET_ZONE;
    return picture(`${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`, runs.join(""), {
      role: "img",
      "aria-hidden": "false",
      "aria-label": "The link as a QR code",
    });
  } catch (error) {
    return el("p", {}, problemsOf(error)[0]?.msg ?? "The QR code needs the server, which does not answer.");
  }
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} label of the button
 */
function copyable(title, text, label) {
  const field = el("textarea", { readonly: true, rows: 2, "aria-label": title }, text);
  return el("section", {}, el("h3", {}, title), field, copyButton(label, field));
}

/** @param {string} src */
function embedding(src) {
  const frame = el("iframe", { title: "Boundary Lab", width: "100%", height: 680, allow: "fullscreen" });
  const snippet = frame.outerHTML.replace("<iframe", () => `<iframe src="${src.replaceAll("&", "&amp;")}"`);
  return copyable(EMBEDDING, snippet, "Copy the HTML");
}

/** @param {boolean} tooLong */
function notEmbeddable(tooLong) {
  const cause = "A course page cannot read the tables kept in a browser, so its HTML must hold the rows.";
  const remedy = tooLong
    ? "Use fewer columns or a shorter table."
    : "Tick “Include the table's rows” to get it.";
  return el("section", {}, el("h3", {}, EMBEDDING), el("p", {}, `${cause} ${remedy}`));
}

/** @param {Address} address */
function files(address) {
  const picker = el("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.addEventListener("change", () => {
    closeSheet();
    if (picker.files?.length) openFile(address, picker.files[0]);
  });
  const buttons = [action("Save", () => saveFile(address.router)), action("Open…", () => picker.click())];
  return el("section", {}, el("h3", {}, "As a file"), el("div", { class: "actions" }, ...buttons), picker);
}

const onlyHere = () =>
  el(
    "p",
    { class: "caution" },
    el("b", {}, "Only this machine can reach this address. "),
    "To let others in, start with ",
    el("code", {}, "boundarylab --host 0.0.0.0"),
    " and open the page by this machine's name or network address.",
  );

/**
 * The choice to put an uploaded table into the link.
 * @param {Address} address
 * @param {boolean} checked
 * @param {boolean} tooLong
 */
function rowsChoice(address, checked, tooLong) {
  const onchange = () => showShare(address, !checked);
  const text = tooLong
    ? "The rows are too many for a link. Save a file instead: it holds the columns that are in use."
    : checked
      ? "Anyone with this link gets every row of the columns in use."
      : "Without them, the link opens only in this browser, or for someone who has the table's file. A saved experiment always holds them.";
  const box = el("input", { type: "checkbox", checked, onchange });
  return el(
    "label",
    { class: "with-rows" },
    box,
    el("span", {}, el("b", {}, "Include the table's rows. "), text),
  );
}

/**
 * @param {Address} address
 * @param {boolean} [rows] whether an uploaded table was asked for; undefined until the user has chosen
 */
export async function showShare(address, rows) {
  const [page, state] = [location.origin + location.pathname, address.router.state()];
  const whole = rows ? address.fragmentWithRows : "";
  const tooLong = whole.length > LONGEST_LINK;
  const fragment = whole && !tooLong ? whole : address.fragment;
  const choice = tablesIn(state).length > 0 && rowsChoice(address, fragment === whole, tooLong);
  const link = page + fragment;
  const code = el("div", { class: "qr" });
  openSheet(
    "Share",
    "share",
    code,
    el(
      "div",
      { class: "ways" },
      THIS_MACHINE.test(location.hostname) && onlyHere(),
      choice,
      copyable("Link", link, "Copy the link"),
      files(address),
      choice && fragment !== whole ? notEmbeddable(tooLong) : embedding(`${page}?embed${fragment}`),
    ),
  );
  if (choice && rows !== undefined) choice.querySelector("input")?.focus();
  fill(code, await qrCode(link));
}
