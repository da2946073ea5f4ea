import { el } from "../../../lib/dom.js";
import { capitalized } from "../../../lib/format.js";
import { offers } from "../schema.js";

/**
 * @param {import("../schema.js").Field} field
 * @param {string | null} choice
 */
export const choiceName = ({ control }, choice) =>
  choice === null
    ? (control.null ?? "None")
    : (control.labels?.[choice] ?? capitalized(choice.replaceAll("_", " ")));

/** @type {import("./index.js").Widget} */
export const menu = {
  suits: ({ schema }) => Boolean(schema.enum),

  create({ field, task, attributes, set }) {
    const named = (field.schema.enum ?? []).filter((choice) => offers(field, choice, task));
    /** @type {(string | null)[]} */
    const values = field.nullable ? [null, ...named] : named;
    const options = values.map((value) => el("option", { value: value ?? "" }, choiceName(field, value)));
    const select = el(
      "select",
      { ...attributes, onchange: () => set(values[select.selectedIndex]) },
      ...options,
    );
    return {
      beside: select,
      show(value) {
        // A choice that the task excludes is not sent, so the default is what runs.
        select.selectedIndex = values.indexOf(values.includes(value) ? value : field.schema.default);
      },
    };
  },
};
