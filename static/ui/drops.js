/** Files that are dropped or pasted anywhere on the page: saved experiments, and tables. */
import { closeSheet } from "./dialog.js";
import { notify } from "./notices.js";

const NOT_HERE = "This tab takes no table. Open the file in Classify, Regress or Cluster.";

/** @type {{visible: {value: boolean}, take: (file: File) => unknown}[]} */
const tableTakers = [];
/** @type {{recognizes: (file: File) => Promise<boolean>, open: (file: File) => unknown}} */
let experiments;

/**
 * @param {{value: boolean}} visible of a workspace
 * @param {(file: File) => unknown} take gets the tables that come while it is shown
 */
export const acceptTables = (visible, take) => tableTakers.push({ visible, take });

/** @param {File} file */
export async function takeFile(file) {
  notify("file", null);
  if (await experiments.recognizes(file)) {
    closeSheet();
    return experiments.open(file);
  }
  const taker = tableTakers.find(({ visible }) => visible.value);
  if (taker) taker.take(file);
  else notify("file", NOT_HERE);
}

/** @param {DataTransfer | null} transfer what was dropped or pasted */
function fileIn(transfer) {
  const text = transfer?.getData("text/plain") ?? "";
  // A spreadsheet's cells come with a picture of them, so the text goes first.
  return text.trim().includes("\n") ? new File([text], "Pasted table") : transfer?.files[0];
}

/** @param {typeof experiments} saved how to tell a saved experiment from a table, and to open it */
export function listenForFiles(saved) {
  experiments = saved;
  /**
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  const take = (event, transfer) => {
    const file = fileIn(transfer);
    if (!file) return;
    event.preventDefault();
    takeFile(file);
  };
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
}
