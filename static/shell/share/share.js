/** The Share dialog: the link, its QR code, the snippet that embeds it, files, and a live room. */
import { el, fill } from "../../lib/dom.js";
import { action, copyButton } from "../../ui/buttons.js";
import { closeSheet, openSheet } from "../../ui/dialog.js";
import { tablesIn } from "../../workspace/own-data/table-store.js";
import { holdsRoom, showRoom } from "../room/index.js";
import { openFile, saveFile } from "./file.js";
import { onlyHere, qrCode } from "./qr.js";

/** @import { Address } from "../address.js" */

const EMBEDDING = "In a course page";
/** Chromium opens no address of more than 2 MB, and Firefox none of more than 1 MB. */
const LONGEST_LINK = 1e6;

/**
 * @param {string} title
 * @param {string} text
 * @param {string} label of the button
 */
function copyable(title, text, label) {
  const field = el("textarea", { readonly: true, rows: 1, wrap: "off", "aria-label": title }, text);
  return el("section", {}, el("h3", {}, title), field, copyButton(label, field));
}

/** @param {string} src */
function embedding(src) {
  const frame = el("iframe", { title: "Boundary Lab", width: "100%", height: 680, allow: "fullscreen" });
  frame.style.cssText = "box-sizing: border-box; border: 1px solid #ccc";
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

/** @param {Address} address */
function liveRoom(address) {
  const button = action(holdsRoom() ? "Show the room" : "Start a room", () => showRoom(address));
  return el("section", {}, el("h3", {}, "Live, with polls"), button);
}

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
      onlyHere(),
      choice,
      copyable("Link", link, "Copy the link"),
      el("div", { class: "side-by-side" }, files(address), liveRoom(address)),
      choice && fragment !== whole ? notEmbeddable(tooLong) : embedding(`${page}?embed${fragment}`),
    ),
  );
  if (choice && rows !== undefined) choice.querySelector("input")?.focus();
  fill(code, await qrCode(link));
}
