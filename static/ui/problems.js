/** Why the server refused, for the user to read. */
import { el } from "../lib/dom.js";

/** @param {Api.Problem[]} problems */
export const inWords = (problems) =>
  problems.map(({ msg }) => (/[.!?]$/.test(msg) ? msg : `${msg}.`)).join(" ");

/** A place for it, which takes no room while it is empty. */
export const problemLine = (text = "") => el("p", { class: "problem", role: "alert" }, text);
