import { el, fill } from "../../../lib/dom.js";
import { iconButton } from "../../icons.js";
import { completed } from "../schema.js";

/** @import { Field } from "../schema.js" */
/** @import { WidgetOptions } from "./index.js" */

/**
 * The kind of one inner model, and that kind's own settings.
 * @param {WidgetOptions} options
 * @param {Record<string, Field>} kinds
 * @param {string} path
 * @param {(value: Api.Settings) => void} set
 */
function editor({ task, form }, kinds, path, set) {
  const offered = Object.entries(kinds).filter(([, { schema }]) => schema["x-tasks"]?.includes(task) ?? true);
  const select = el(
    "select",
    { onchange: () => set(completed(kinds[select.value], { kind: select.value })) },
    ...offered.map(([kind, { schema }]) => el("option", { value: kind }, schema.title)),
  );
  const settings = el("div", { class: "inner" });
  /** @type {Api.Settings} */
  let current = {};
  /** @type {ReturnType<typeof form> | null} */
  let built = null;
  return {
    select,
    settings,
    /** @type {(value: Api.Settings, inputs: number) => void} */
    show(value, inputs) {
      if (!built || value.kind !== current.kind) {
        const [read, root] = [() => ({ [path]: current }), { ...kinds[value.kind], name: path }];
        built = form([root], task, read, (/** @type {Api.Settings} */ next) => set(next[path]));
        fill(settings, built.element);
      }
      current = value;
      select.value = value.kind;
      built.show({ [path]: value }, inputs);
    },
  };
}

/**
 * A setting that is itself a model.
 * @type {import("./index.js").Widget}
 */
export const innerModel = {
  suits: ({ kinds }) => Boolean(kinds),

  create(options) {
    const { select, settings, show } = editor(options, options.field.kinds ?? {}, options.path, options.set);
    for (const [name, value] of Object.entries(options.attributes)) select.setAttribute(name, value);
    return { beside: select, below: settings, show };
  },
};

/**
 * A list of models.
 * @type {import("./index.js").Widget}
 */
export const innerModels = {
  suits: ({ item }) => Boolean(item?.kinds),

  create(options) {
    const { field, title, path, attributes, set } = options;
    const { minItems = 1, maxItems = Infinity } = field.schema;
    /** @type {Api.Settings[]} */
    let models = [];

    /** @param {number} i */
    const entry = (i) => {
      const one = editor(options, field.item?.kinds ?? {}, `${path}.${i}`, (value) =>
        set(models.with(i, value)),
      );
      const remove = iconButton("minus", `Remove model ${i + 1}`, () => set(models.toSpliced(i, 1)));
      one.select.ariaLabel = `Model ${i + 1}`;
      const open = iconButton("sliders", `Settings of model ${i + 1}`, () =>
        unfold(open.ariaExpanded !== "true"),
      );
      const unfold = (/** @type {boolean} */ shown) => {
        [open.ariaExpanded, one.settings.hidden] = [String(shown), !shown];
      };
      unfold(false);
      return { ...one, remove, element: el("li", {}, one.select, open, remove, one.settings) };
    };
    /** @type {ReturnType<typeof entry>[]} */
    const entries = [];
    const add = iconButton("plus", "Add a model", () => set([...models, models[models.length - 1]]));
    const list = el("ol", { ...attributes, class: "inner-models", "aria-label": title });
    return {
      beside: add,
      below: list,
      show(value, inputs) {
        models = value;
        for (const gone of entries.splice(models.length)) gone.element.remove();
        for (const [i, model] of models.entries()) {
          entries[i] ??= entry(i);
          if (!entries[i].element.parentNode) list.append(entries[i].element);
          entries[i].show(model, inputs);
          entries[i].remove.disabled = models.length <= minItems;
        }
        add.disabled = models.length >= maxItems;
      },
    };
  },
};
