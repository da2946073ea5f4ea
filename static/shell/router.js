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
 * @property {() => void} remember to call just before a jump: the browser's Back then returns to what is on screen
 *   now, and Forward to what the workspace changed it to
 *
 * @typedef {object} Workspace
 * @property {HTMLElement} element
 * @property {HTMLElement} [tool] a button for the masthead, there while the workspace is shown
 * @property {(brief: boolean) => object} save everything that a link must restore. If brief, it leaves out the
 *   defaults that only become known as panels are opened
 * @property {(saved: Api.Settings) => void} restore throws BadLink, having changed nothing, if it cannot
 *
 * @typedef {(host: Host) => Workspace} Creator
 * @typedef {{id: string, title: string, load: () => Promise<Creator>}} Tab
 */

export class Router {
  /** Null until the first is shown. */
  shown = new Signal(/** @type {(Workspace & {tab: string}) | null} */ (null));
  /** Counts the changes to what `state` gives. */
  changes = new Signal(0);
  /** Counts the calls of a host's `remember`. */
  jumps = new Signal(0);

  #tabs;
  #catalog;
  #picker;
  /** The tab that was last asked for. @type {unknown} */
  #wanted;
  /** @type {Map<unknown, Creator>} */
  #creators = new Map();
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
    this.#picker = choices("Kind of problem", "tabs", options, (id) => this.#turnTo(id));
    fill(byId("tabs"), this.#picker.element);
  }

  /** Everything that a link must restore. */
  state(brief = false) {
    return { tab: this.shown.value?.tab, ...this.shown.value?.save(brief) };
  }

  /**
   * Loads the code of these tabs.
   * @param {unknown[]} ids
   */
  async prepare(ids) {
    for (const { id, load } of this.#tabs) {
      if (!ids.includes(id) || this.#creators.has(id)) continue;
      byId("main").ariaBusy = "true";
      this.#creators.set(id, await load().finally(() => byId("main").removeAttribute("aria-busy")));
    }
  }

  /**
   * Shows a state, whose tab has been prepared. Throws BadLink, having changed nothing, if it cannot.
   * @param {Api.Settings} saved
   */
  open(saved) {
    const workspace = this.#workspace(saved.tab);
    takeRows(saved);
    workspace.restore(saved);
    this.#show(saved.tab);
  }

  /** Shows the first tab, unless one has been asked for. */
  async start() {
    if (!this.#wanted) await this.#turnTo(this.#tabs[0].id);
  }

  /** @param {string} id */
  async #turnTo(id) {
    this.#wanted = id;
    try {
      await this.prepare([id]);
      if (this.#wanted === id) this.#show(id);
    } catch (error) {
      this.#picker.show(this.shown.value?.tab ?? "");
      throw error;
    }
  }

  #onChange = () => this.changes.set(this.changes.value + 1);
  #remember = () => this.jumps.set(this.jumps.value + 1);

  /** @param {unknown} id */
  #workspace(id) {
    const create = this.#creators.get(id);
    if (!create) throw new BadLink("it is for a tab that this version does not have");
    const visible = new Signal(false);
    const workspace = this.#created.get(id) ?? {
      ...create({ catalog: this.#catalog, visible, onChange: this.#onChange, remember: this.#remember }),
      tab: String(id),
      visible,
    };
    this.#created.set(id, workspace);
    return workspace;
  }

  /** @param {unknown} id */
  #show(id) {
    const shown = this.#workspace(id);
    this.#wanted = id;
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
