/** Shows one tab's workspace at a time, and keeps the URL and its state equal. */
import { choices } from "../lib/choices.js";
import { byId, fill } from "../lib/dom.js";
import { Signal } from "../lib/signal.js";
import { throttle } from "../lib/timing.js";
import { BadLink, decodeLink, encodeLink } from "./link.js";
import { notify } from "./notices.js";

/**
 * @typedef {object} Host what the page gives a workspace
 * @property {Api.Catalog} catalog
 * @property {Signal<boolean>} visible a hidden workspace should do no work
 * @property {() => void} onChange to call when `save` would give something new
 *
 * @typedef {object} Workspace
 * @property {HTMLElement} element
 * @property {HTMLElement} [tool] a button for the masthead, there while the workspace is shown
 * @property {() => object} save everything that a link must restore
 * @property {(saved: Api.Settings) => void} restore throws BadLink, having changed nothing, if it cannot
 *
 * @typedef {{id: string, title: string, create: (host: Host) => Workspace}} Tab
 */

/**
 * @param {Tab[]} tabs
 * @param {Api.Catalog} catalog
 */
export function startRouter(tabs, catalog) {
  /** @type {Map<Tab, Workspace & {visible: Signal<boolean>}>} */
  const created = new Map();
  let current = tabs[0];
  let written = "";

  // Browsers limit how often the address may be replaced.
  const writeLink = throttle(350, () => {
    if (location.hash !== written) return;
    written = encodeLink({ tab: current.id, ...workspaceOf(current).save() });
    history.replaceState(null, "", written);
  });
  const options = tabs.map((tab) => ({ value: tab.id, title: tab.title }));
  const picker = choices("Kind of problem", "tabs", options, (id) => show(tabNamed(id)));

  /** @param {unknown} id */
  function tabNamed(id) {
    const tab = tabs.find((candidate) => candidate.id === id);
    if (!tab) throw new BadLink("it is for a tab that this version does not have");
    return tab;
  }

  /** @param {Tab} tab */
  function workspaceOf(tab) {
    const visible = new Signal(false);
    const workspace = created.get(tab) ?? {
      ...tab.create({ catalog, visible, onChange: writeLink }),
      visible,
    };
    created.set(tab, workspace);
    return workspace;
  }

  /** @param {Tab} tab */
  function show(tab) {
    current = tab;
    const shown = workspaceOf(tab);
    picker.show(tab.id);
    if (!shown.element.isConnected) fill(byId("main"), shown.element);
    if (shown.tool) byId("tools").prepend(shown.tool);
    for (const workspace of created.values()) {
      if (workspace !== shown) workspace.tool?.remove();
      workspace.visible.set(workspace === shown);
    }
    writeLink();
  }

  function openLink() {
    written = location.hash;
    notify("link", null);
    try {
      if (written) {
        const saved = decodeLink(written);
        const tab = tabNamed(saved.tab);
        workspaceOf(tab).restore(saved);
        current = tab;
      }
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      notify("link", `This link cannot be opened: ${error.message}. Nothing from it is shown.`);
    }
    show(current);
  }

  fill(byId("tabs"), picker.element);
  addEventListener("hashchange", openLink);
  openLink();
}
