/** An experiment as a file: the state that a link holds and the rows of any table that it uses, as JSON. */

import { BadLink, VERSION } from "../../lib/link.js";
import { isObject } from "../../lib/objects.js";
import { download } from "../../ui/download.js";
import { notify } from "../../ui/notices.js";
import { withRows } from "../../workspace/own-data/table-store.js";

const FORMAT = "boundarylab-experiment";
const MOST_BYTES = 64 * 2 ** 20;

/** @param {import("../../workspace/router.js").Router} router */
export function saveFile(router) {
  const text = JSON.stringify({ format: FORMAT, version: VERSION, state: withRows(router.state()) });
  download("experiment.boundarylab.json", new Blob([text, "\n"], { type: "application/json" }));
}

/**
 * Whether a file is meant as a saved experiment, though it may be damaged.
 * @param {File} file
 */
export async function isExperiment(file) {
  const start = await file
    .slice(0, 200)
    .text()
    .catch(() => "");
  return (
    file.name.endsWith(".boundarylab.json") || (start.trimStart().startsWith("{") && start.includes(FORMAT))
  );
}

/**
 * @param {File} file
 * @returns {Promise<Api.Settings>}
 */
async function stateIn(file) {
  const text = file.size > MOST_BYTES ? "" : await file.text().catch(() => "");
  let saved;
  try {
    saved = JSON.parse(text);
  } catch {
    if (text.includes(FORMAT)) throw new BadLink("it is damaged");
  }
  if (saved?.format !== FORMAT) throw new BadLink("it is not an experiment saved by Boundary Lab");
  if (saved.version > VERSION) throw new BadLink("it was made by a newer version of Boundary Lab");
  if (saved.version !== VERSION || !isObject(saved.state)) throw new BadLink("it is damaged");
  return saved.state;
}

/**
 * @param {import("../address.js").Address} address
 * @param {File} file
 */
export async function openFile(address, file) {
  try {
    await address.show(await stateIn(file));
    notify("link", null);
  } catch (error) {
    if (!(error instanceof BadLink)) throw error;
    notify("link", `${file.name} cannot be opened: ${error.message}. Your work is as it was.`);
  }
}
