import { same } from "../../lib/objects.js";

/** @import { Field } from "./schema.js" */

/** Settings that a choice sets along with itself. Leaving the choice puts them back as they were. */
export class Implied {
  /** What the present choice replaced. @type {Api.Settings} */
  #replaced = {};

  /**
   * A setting that the user has changed since keeps its value. If the choice that is left came with a link, so
   * that nothing is known of the time before it, its settings go back to their defaults.
   * @param {Field} group
   * @param {Api.Settings} values the group's
   * @param {Api.Settings} left the settings that the choice before implied
   * @param {Api.Settings} chosen those that the new one implies
   */
  switch(group, values, left = {}, chosen = {}) {
    const next = { ...values };
    for (const { name, schema } of group.fields ?? []) {
      if (name in left && same(values[name], left[name]))
        next[name] = name in this.#replaced ? this.#replaced[name] : schema.default;
    }
    this.#replaced = Object.fromEntries(Object.keys(chosen).map((name) => [name, next[name]]));
    return { ...next, ...chosen };
  }
}
