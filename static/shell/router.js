/** Shows one tab's workspace at a time. */
import { choices } from "../lib/choices.js";
import { byId, fill } from "../lib/dom.js";
import { Signal } from "../lib/signal.js";
import { takeRows } from "../own/shelf.js";
import { BadLink } from "./link.js";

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

export class Router {
  /** Null until the first is shown. */
  shown = new Signal(/** @type {(Workspace & {tab: string}) | null} */ (null));
  /** Counts the changes to what `state` gives. */
  changes = new Signal(0);

  #tabs;
  #catalog;
  #picker;
  /** @type {Map<unknown, Workspace & {tab: string, visible: Signal<boolean>}>} */
  #created = new Map();

  /**
   * @param {Tab[]} tabs
   * @param {Api.Catalog} catalog
   */
  constructor(tabs, catalog) {
    this.#tabs = tabs;
    this.#catalog = catalog;
    const options = tabs.map((tab) => ({ value: tab.id, title: tab.title }));
    this.#picker = choices("Kind of problem", "tabs", options, (id) => this.#show(id));
    fill(byId("tabs"), this.#picker.element);
  }

  /** Everything that a link must restore. */
  state() {
    return { tab: this.shown.value?.tab, ...this.shown.value?.save() };
  }

  /**
   * Throws BadLink, having changed nothing, if it cannot.
   * @param {Api.Settings} saved
   */
  open(saved) {
    const workspace = this.#workspace(saved.tab);
    takeRows(saved);
    workspace.restore(saved);
    this.#show(saved.tab);
  }

  /** Shows the first tab, unless one is shown. */
  start() {
    if (!this.shown.value) this.#show(this.#tabs[0].id);
  }

  #onChange = () => this.changes.set(this.changes.value + 1);

  /** @param {unknown} id */
  #workspace(id) {
    const tab = this.#tabs.find((candidate) => candidate.id === id);
    if (!tab) throw new BadLink("it is for a tab that this version does not have");
    const visible = new Signal(false);
    const workspace = this.#created.get(id) ?? {
      ...tab.create({ catalog: this.#catalog, visible, onChange: this.#onChange }),
      tab: tab.id,
      visible,
    };
    this.#created.set(id, workspace);
    return workspace;
  }

  /** @param {unknown} id */
  #show(id) {
    const shown = this.#workspace(id);
    this.#picker.show(shown.tab);
    if (!shown.element.isConnected) fill(byId("main"), shown.element);
    if (shown.tool) byId("tools").prepend(shown.tool);
    for (const workspace of this.#created.values()) {
      if (workspace !== shown) workspace.tool?.remove();
      workspace.visible.set(workspace === shown);
    }
    this.shown.set(shown);
    this.#onChange();
  }
}
