/** The Share dialog: the link, its QR code, the snippet that embeds it, and files. */
import { ask } from "../api/client.js";
import { problemsOf } from "../api/connection.js";
import { el, fill, picture } from "../lib/dom.js";
import { action, closeSheet, copyButton, openSheet } from "../shell/dialog.js";
import { openFile, saveFile } from "./file.js";

/** @import { Address } from "../shell/address.js" */

const THIS_MACHINE = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const QUIET_ZONE = 4;
const LONGEST_FOR_QR = 2953;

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

/** @param {Address} address */
export async function showShare(address) {
  const page = location.origin + location.pathname;
  const link = page + address.fragment;
  const src = `${page}?embed${address.fragment}`;
  const frame = el("iframe", { title: "Boundary Lab", width: "100%", height: 680, allow: "fullscreen" });
  const snippet = frame.outerHTML.replace("<iframe", () => `<iframe src="${src.replaceAll("&", "&amp;")}"`);
  const code = el("div", { class: "qr" });
  openSheet(
    "Share",
    "share",
    code,
    el(
      "div",
      { class: "ways" },
      THIS_MACHINE.test(location.hostname) && onlyHere(),
      copyable("Link", link, "Copy the link"),
      files(address),
      copyable("In a course page", snippet, "Copy the HTML"),
    ),
  );
  fill(code, await qrCode(link));
}
