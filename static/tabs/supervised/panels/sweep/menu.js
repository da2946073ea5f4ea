import { el, fill } from "../../../../lib/dom.js";
import { nameOf } from "./axes.js";

/** @import { Experiment } from "../../../../workspace/experiment.js" */
/** @import { Leaf } from "./axes.js" */

/** @param {unknown} value */
const isName = (value) => value === null || typeof value === "string";

/** @param {unknown} list */
const isValues = (list) =>
  list === null ||
  (Array.isArray(list) &&
    new Set(list).size === list.length &&
    list.every((value) => value === null || Number.isFinite(value)));

/**
 * One of the two settings that are swept: its menu, and the values that a link may give it.
 * @param {Experiment} experiment
 * @param {string} option
 * @param {string} label
 * @param {string} [none] what to call having no setting, if that is allowed
 */
export function settingMenu(experiment, option, label, none) {
  const name = experiment.freeOption(option, /** @type {string | null} */ (null), isName);
  const values = experiment.freeOption(
    `${option}_values`,
    /** @type {Api.SweptValue[] | null} */ (null),
    isValues,
  );
  const onchange = () => {
    values.set(null);
    name.set(element.value || null);
  };
  const element = el("select", { "aria-label": label, onchange });
  let listed = "";
  return {
    element,
    signals: [name, values],
    /** @param {Leaf[]} offered */
    among: (offered) => offered.find((leaf) => nameOf(leaf) === name.value),
    /** @param {Leaf} leaf */
    valuesOf: (leaf) => (nameOf(leaf) === name.value ? values.value : null),
    /**
     * @param {Leaf[]} offered
     * @param {Leaf} [leaf]
     */
    show(offered, leaf) {
      const groups = ["Model", "Data"].map((part) => {
        const own = offered.filter(({ path }) => path[0] === part.toLowerCase());
        return el(
          "optgroup",
          { label: part },
          ...own.map((one) => el("option", { value: nameOf(one) }, one.title)),
        );
      });
      if (listed !== String(offered.map(nameOf)))
        fill(
          element,
          none && el("option", { value: "" }, none),
          ...groups.filter((group) => group.firstChild),
        );
      listed = String(offered.map(nameOf));
      element.value = leaf ? nameOf(leaf) : "";
    },
  };
}
