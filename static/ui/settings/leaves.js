/** Nested settings as a flat list, each with a name that a person can read. */
import { chosen } from "../../lib/format.js";
import { settingsOf } from "./schema.js";
import { choiceName } from "./widgets/menu.js";

/** @import { Field } from "./schema.js" */

/**
 * @typedef {object} Leaf
 * @property {Api.Path} path
 * @property {string} title
 * @property {Field} field
 * @property {Api.Setting} value
 * @property {string} text the value in words
 */

/**
 * @param {Field} field
 * @param {Api.Setting} value
 * @returns {string}
 */
export function valueText(field, value) {
  if (Array.isArray(value))
    return (
      value.map((item) => valueText({ ...(field.item ?? field), control: field.control }, item)).join(", ") ||
      "None"
    );
  if (typeof value === "number") return chosen(value);
  if (typeof value === "boolean") return value ? "On" : "Off";
  if (value === null || typeof value === "string") return choiceName(field, value);
  return Object.entries(value)
    .map(([name, member]) => `${name.replaceAll("_", " ")} ${member}`)
    .join(": ");
}

/**
 * The kind of a model or dataset, and then its settings. A list of whole numbers comes whole, and then by entry.
 * @param {Api.Entry[]} entries the kinds that it, or a model inside it, can be
 * @param {Api.Settings} values
 * @param {Api.Path} path
 * @param {string} role what an inner model is to the outer one
 * @returns {Leaf[]}
 */
export function leavesOf(entries, values, path, role = "") {
  const entry = entries.find(({ kind }) => kind === values.kind);
  if (!entry) return [];
  const root = settingsOf("kind", entry);
  // One of a list of inner models goes by its number, and a lone one by its kind.
  const owner = typeof path.at(-1) === "number" ? role : role && entry.title;

  /** @type {(field: Field, value: Api.Setting, at: Api.Path) => Leaf[]} */
  const walk = (field, value, at) => {
    const title = `${owner && `${owner}: `}${field.schema.title ?? field.name}`;
    if (value === undefined) return [];
    if (field !== root && value?.kind) return leavesOf(entries, value, at, title);
    if (value?.[0]?.kind)
      return value.flatMap((/** @type {Api.Settings} */ inner, /** @type {number} */ i) =>
        leavesOf(entries, inner, [...at, i], `${title.replace(/s$/, "")} ${i + 1}`),
      );
    if (field.fields && value)
      return field.fields.flatMap((member) => walk(member, value[member.name], [...at, member.name]));
    const { item } = field;
    const leaf = { path: at, title, field, value, text: valueText(field, value) };
    if (item?.schema.type !== "integer") return [leaf];
    const entryAt = (/** @type {number} */ count, /** @type {number} */ i) => ({
      path: [...at, i],
      title: `${title.replace(/s$/, "")} ${i + 1}`,
      field: { ...item, control: { ...field.control, log: true } },
      value: count,
      text: chosen(count),
    });
    return [leaf, ...value.map(entryAt)];
  };
  const kind = {
    path: [...path, "kind"],
    title: role || "Model",
    field: root,
    value: entry.kind,
    text: entry.title,
  };
  return [kind, ...walk(root, values, path)];
}

/**
 * Where two models differ. Of two different kinds, that is all there is to say.
 * @param {Api.Entry[]} entries
 * @param {Api.Settings} one
 * @param {Api.Settings} other
 * @returns {{title: string, texts: string[]}[]}
 */
export function differences(entries, one, other) {
  const sides = [one, other].map(
    (model) => new Map(leavesOf(entries, model, []).map((leaf) => [leaf.path.join("."), leaf])),
  );
  const found = [];
  /** @type {string[]} */
  const named = [];
  for (const [name, { title, path }] of new Map([...sides[0], ...sides[1]])) {
    const texts = sides.map((side) => side.get(name)?.text ?? "–");
    if (texts[0] === texts[1] || named.some((start) => name.startsWith(start))) continue;
    found.push({ title, texts });
    named.push(path.at(-1) === "kind" ? name.slice(0, -"kind".length) : `${name}.`);
  }
  return found;
}
