/** The models from the user's own code, which change each time that its file is saved. */
import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { sleep } from "../lib/timing.js";
import { ask } from "./client.js";

const PREFIX = "own:";
const POLL_MS = 400;

/** @type {Api.OwnModels} */
let before = { file: null, revision: "", problem: null, models: [] };
export const ownModels = new Signal(before);

/** @type {Map<string, Api.Entry>} */
const missing = new Map();

/** @param {unknown} kind */
const isOwn = (kind) => typeof kind === "string" && kind.startsWith(PREFIX);

/** Resolves once it has asked for them, and then goes on asking. */
export async function watchOwnModels() {
  /** @type {Api.OwnModels} */
  const answer = await ask("own-models").catch(() => ownModels.value);
  if (!same(answer, ownModels.value)) {
    before = ownModels.value;
    missing.clear();
    ownModels.set(answer);
  }
  sleep(POLL_MS).then(watchOwnModels);
}

/**
 * The models for a task, the user's first. A class that is in use but that the server lacks is listed as missing:
 * its settings are kept, and the server says what is wrong until the class is back.
 * @param {Api.Catalog} catalog
 * @param {Api.Task} task
 * @param {unknown[]} used kinds
 * @returns {Api.Entry[]}
 */
export function modelsFor(catalog, task, used = []) {
  const all = [...ownModels.value.models, ...catalog.models.filter(({ kind }) => !isOwn(kind))];
  const found = all.filter(({ tasks }) => tasks.includes(task));
  const lacking = used.filter((kind) => isOwn(kind) && !found.some((entry) => entry.kind === kind));
  return [...[...new Set(lacking)].map((kind) => missingEntry(String(kind))), ...found];
}

/** @param {string} kind */
function missingEntry(kind) {
  const title = `${kind.slice(PREFIX.length, 60)} (missing)`;
  const description = "A class of your own that this server does not have just now.";
  const schema = { title, "x-revision": ownModels.value.revision };
  const entry = missing.get(kind) ?? { kind, title, description, family: "Your own", tasks: [], schema };
  missing.set(kind, entry);
  return entry;
}

/**
 * A model's settings after the last save. One that was at its default follows the new default, and where one class
 * went and one came, that is taken for a change of name.
 * @param {Api.Settings} model
 * @returns {Api.Settings}
 */
export function afterSave(model) {
  const [earlier, now] = [before.models, ownModels.value.models];
  /** @type {(these: Api.Entry[], those: Api.Entry[]) => string[]} */
  const only = (these, those) =>
    these.map(({ kind }) => kind).filter((kind) => !those.some((entry) => entry.kind === kind));
  const [went, came] = [only(earlier, now), only(now, earlier)];
  const renamed = came.length === 1 && same(went, [model.kind]);
  const defaults = earlier.find(({ kind }) => kind === model.kind)?.schema.properties ?? {};
  const moved = Object.entries(model).filter(([name, value]) => value !== defaults[name]?.default);
  return { ...Object.fromEntries(moved), kind: renamed ? came[0] : model.kind };
}
