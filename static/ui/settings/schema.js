/** What the catalog's JSON Schemas say: the settings, their defaults, and which apply. */

import { BadLink } from "../../lib/link.js";
import { isObject } from "../../lib/objects.js";

/**
 * @typedef {object} Field one setting, or a group of them
 * @property {string} name
 * @property {Api.Schema} schema with references and the null alternative resolved
 * @property {Api.Control} control
 * @property {boolean} nullable
 * @property {Field[] | null} fields a group's members
 * @property {Field | null} item what a list holds
 * @property {Record<string, Field> | null} [kinds] for a model inside another: the group of each kind that it can be
 */

/**
 * @param {string} name
 * @param {Api.Schema} given
 * @param {Record<string, Api.Schema>} [definitions]
 * @returns {Field}
 */
export function fieldOf(name, given, definitions = given.$defs ?? {}) {
  const alternative = given.anyOf?.find((option) => option.type !== "null");
  const reference = (alternative ?? given).$ref?.split("/").at(-1);
  const schema = { ...(reference && definitions[reference]), ...alternative, ...given };
  const members = Object.entries(schema.properties ?? {})
    .filter(([key]) => key !== "kind")
    .sort(([, a], [, b]) => Number(a["x-control"]?.last ?? 0) - Number(b["x-control"]?.last ?? 0));
  return {
    name,
    schema,
    control: schema["x-control"] ?? {},
    nullable: given.anyOf?.some((option) => option.type === "null") ?? false,
    fields: schema.properties ? members.map(([key, member]) => fieldOf(key, member, definitions)) : null,
    item: schema.items ? fieldOf(name, schema.items, definitions) : null,
    kinds: schema.oneOf
      ? Object.fromEntries(
          schema.oneOf.map((option) => {
            const group = fieldOf(name, option, definitions);
            return [group.schema.properties?.kind.default, group];
          }),
        )
      : null,
  };
}

/** @type {WeakMap<Api.Schema, Field>} */
const roots = new WeakMap();

/**
 * All the settings of a model or a dataset. An ensemble's hold every other model's, so they are worked out once.
 * @param {string} part such as "model"
 * @param {{schema: Api.Schema}} entry
 */
export function settingsOf(part, { schema }) {
  const root = roots.get(schema) ?? fieldOf(part, schema);
  roots.set(schema, root);
  return { ...root, name: part };
}

/**
 * One setting of a lab's request.
 * @param {Api.Schema} lab one of the catalog's `labs`
 * @param {string} name
 */
export const labField = (lab, name) => fieldOf(name, lab.properties?.[name] ?? {}, lab.$defs);

/**
 * The kinds that one of a lab's settings can be, in the order of their union.
 * @param {Api.Schema} lab one of the catalog's `labs`
 * @param {string} name
 * @returns {Omit<Api.Entry, "tasks">[]}
 */
export function kindsOf({ properties, $defs = {} }, name) {
  return (properties?.[name].oneOf ?? []).map(({ $ref = "" }) => {
    const schema = { ...$defs[$ref.slice($ref.lastIndexOf("/") + 1)], $defs };
    const { title = "", description = "" } = schema;
    return { kind: schema.properties?.kind.default, title, description, schema };
  });
}

/**
 * `given` with every setting that it leaves out at its default. Throws BadLink if it breaks the schema.
 * @param {Field} field
 * @param {Api.Setting} given
 * @returns {Api.Setting}
 */
export function completed(field, given = field.schema.default) {
  const { schema, fields, item } = field;
  if (given === null && field.nullable) return null;
  if ("x-revision" in schema) return stillAllowed(field, given);
  if (field.kinds) {
    if (!Object.hasOwn(field.kinds, given?.kind))
      throw new BadLink(`its value for “${schema.title ?? field.name}” is not allowed`);
    return completed(field.kinds[given.kind], given);
  }
  if (fields && (given === undefined || isObject(given))) {
    const { kind, ...values } = { ...schema.default, ...given };
    if (Object.keys(values).some((name) => !fields.some((member) => member.name === name))) {
      throw new BadLink(`its ${field.name} has a setting that this version does not know`);
    }
    const members = fields.map((member) => [member.name, completed(member, values[member.name])]);
    return { ...(kind && { kind }), ...Object.fromEntries(members) };
  }
  if (!allows(schema, given))
    throw new BadLink(`its value for “${schema.title ?? field.name}” is not allowed`);
  return item ? given.map((/** @type {unknown} */ value) => completed(item, value)) : given;
}

/**
 * The same for a class of the user's, whose arguments may have changed since: what it no longer takes is left out, and
 * a missing class keeps all. With `revision`, a request for newer code differs from the last, and so is sent.
 * @param {Field} field
 * @param {Api.Settings} given
 */
function stillAllowed({ schema, fields }, given) {
  const members = fields?.map(({ name, schema, nullable }) => {
    const allowed = given[name] === null ? nullable : allows(schema, given[name]);
    return [name, allowed ? given[name] : schema.default];
  });
  return {
    kind: given.kind,
    ...(members ? Object.fromEntries(members) : given),
    revision: schema["x-revision"],
  };
}

/**
 * @param {Api.Schema} schema
 * @param {Api.Setting} value
 * @returns {boolean}
 */
function allows(schema, value) {
  const alternatives = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (alternatives.length > 1)
    return alternatives.some((one) =>
      one.type === "string" ? typeof value === "string" : allows(one, value),
    );
  const { type, minimum = -Infinity, maximum = Infinity, minItems = 0, maxItems = Infinity } = schema;
  if (schema.enum) return schema.enum.includes(value);
  if (type === "array") return Array.isArray(value) && value.length >= minItems && value.length <= maxItems;
  if (type === "boolean") return typeof value === "boolean";
  if (type === "object") return isObject(value);
  if (type !== "integer" && type !== "number") return true;
  return (
    (type === "integer" ? Number.isInteger : Number.isFinite)(value) && value >= minimum && value <= maximum
  );
}

/**
 * @param {Field} field
 * @param {Api.Settings} siblings
 * @param {Api.Task} task
 */
export function applies({ control }, siblings, task) {
  const conditions = Object.entries(control.when ?? {});
  return (
    (control.tasks?.includes(task) ?? true) && conditions.every(([name, on]) => on.includes(siblings[name]))
  );
}

/**
 * @param {Field} field
 * @param {string} choice
 * @param {Api.Task} task
 */
export const offers = ({ control }, choice, task) => control.choice_tasks?.[choice]?.includes(task) ?? true;

/**
 * A group's settings without those that do not apply: what is sent to the server.
 * @param {Field} group
 * @param {Api.Settings} values
 * @param {Api.Task} task
 * @returns {Api.Settings}
 */
export function applicable(group, values, task) {
  const kept = { ...values };
  for (const field of (group.kinds?.[values.kind] ?? group).fields ?? []) {
    const value = values[field.name];
    if (!applies(field, values, task) || !offers(field, value, task)) delete kept[field.name];
    else if (field.item?.kinds)
      kept[field.name] = value.map((/** @type {Api.Settings} */ inner) =>
        applicable(field.item ?? field, inner, task),
      );
    else if ((field.fields || field.kinds) && value) kept[field.name] = applicable(field, value, task);
  }
  return kept;
}
