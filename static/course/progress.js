/**
 * What the student has done, kept in this browser. Each record has a storage key of its own, so that two browser tabs
 * never write over each other's. It touches no element.
 */
import { allKept, removeStored, store, stored, storedKeys } from "../lib/local-storage.js";
import { isObject } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";

export const VERSION = 1;
const PREFIX = `boundarylab.progress.${VERSION}.`;

/**
 * A record's key is its type, a slash, and what it is about. `at` is the time of its last change.
 * @typedef {object} Records
 * @property {{at: number, page: number, seen: number[], goals: number[], done: boolean}} lesson by its id
 * @property {{at: number, right: boolean}} prediction by its lesson's id, a slash and its page's number
 * @property {{at: number, right: boolean, seed: number}} exercise the last attempt at a kind
 * @property {{at: number, right: number, of: number}} test the best score in a part's self-test
 */

/** @param {unknown} value */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
/** @param {unknown} value */
const isPages = (value) => Array.isArray(value) && value.length <= 1000 && value.every(isCount);
/** @param {unknown} value */
const isFlag = (value) => typeof value === "boolean";

/** @type {Record<string, Record<string, (value: unknown) => boolean> | undefined>} */
const FIELDS = {
  lesson: { at: isCount, page: isCount, seen: isPages, goals: isPages, done: isFlag },
  prediction: { at: isCount, right: isFlag },
  exercise: { at: isCount, right: isFlag, seed: isCount },
  test: { at: isCount, right: isCount, of: isCount },
};

/** Counts the changes, whether made here or in another browser tab. */
export const progressChanges = new Signal(0);
const changed = () => progressChanges.set(progressChanges.value + 1);
addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && changed());

export const isKept = () => allKept(PREFIX);

/**
 * @param {string} key
 * @param {Api.Setting} record
 */
export function isRecord(key, record) {
  const fields = Object.entries(FIELDS[/^(\w+)\/.{1,300}$/.exec(key)?.[1] ?? ""] ?? {});
  return (
    fields.length > 0 &&
    isObject(record) &&
    Object.keys(record).length === fields.length &&
    fields.every(([name, isValid]) => isValid(record[name])) &&
    (!key.startsWith("test/") || (record.of > 0 && record.right <= record.of))
  );
}

/**
 * @param {string} key
 * @returns {Api.Setting} undefined if there is none, or it is damaged
 */
function read(key) {
  const record = stored(PREFIX + key);
  return isRecord(key, record) ? record : undefined;
}

/**
 * @param {string} key
 * @param {Api.Settings} record
 */
const write = (key, record) => store(PREFIX + key, record);

/** @returns {[string, Api.Setting][]} */
export const allRecords = () =>
  storedKeys(PREFIX).flatMap((whole) => {
    const key = whole.slice(PREFIX.length);
    const record = read(key);
    return record ? [[key, record]] : [];
  });

/**
 * @template {keyof Records} Type
 * @param {Type} type
 * @returns {Map<string, Records[Type]>} by what each is about
 */
export const recordsOf = (type) =>
  new Map(
    allRecords()
      .filter(([key]) => key.startsWith(`${type}/`))
      .map(([key, record]) => [key.slice(type.length + 1), record]),
  );

/**
 * @param {number[]} some
 * @param {number[]} others
 */
const union = (some, others) => [...new Set([...some, ...others])];

/**
 * A lesson keeps all that either record has done, a test the better score, and an answer the later attempt.
 * @param {string} key
 * @param {Api.Settings} given
 */
function merge(key, given) {
  const kept = read(key) ?? given;
  const later = given.at >= kept.at ? given : kept;
  if (key.startsWith("lesson/")) {
    const [seen, goals] = [union(kept.seen, given.seen), union(kept.goals, given.goals)];
    write(key, { ...later, seen, goals, done: kept.done || given.done });
  } else if (key.startsWith("test/")) {
    write(key, given.right / given.of >= kept.right / kept.of ? given : kept);
  } else {
    write(key, later);
  }
}

/**
 * Records something that has just happened. It is the latest, even if the clock has been set back.
 * @param {string} key
 * @param {Api.Settings} fields
 */
function note(key, fields) {
  merge(key, { ...fields, at: Math.max(Date.now(), read(key)?.at ?? 0) });
  changed();
}

/**
 * Adds progress that was made elsewhere to what is here.
 * @param {[string, Api.Settings][]} records
 */
export function addRecords(records) {
  for (const [key, record] of records) merge(key, { ...record, at: Math.min(record.at, Date.now()) });
  changed();
}

export function clearProgress() {
  removeStored(PREFIX);
  changed();
}

/**
 * A lesson is done once each of its pages has been seen.
 * @param {string} lesson
 * @param {number} page
 * @param {number[]} pages the numbers of all its pages, in order
 */
export function notePage(lesson, page, pages) {
  const seen = union(read(`lesson/${lesson}`)?.seen ?? [], [page]);
  const skipped = pages.find((number) => !seen.includes(number));
  const next = page === pages.at(-1) ? (skipped ?? page) : page;
  note(`lesson/${lesson}`, { page: next, seen, goals: [], done: skipped === undefined });
}

/**
 * @param {string} lesson
 * @param {number} page
 */
export const noteGoal = (lesson, page) =>
  note(`lesson/${lesson}`, { page, seen: [page], goals: [page], done: false });

/**
 * @param {string} lesson
 * @param {number} page
 * @param {boolean} right
 */
export const notePrediction = (lesson, page, right) => note(`prediction/${lesson}/${page}`, { right });

/**
 * A second answer to the same numbers does not count, since their working has been shown.
 * @param {string} kind
 * @param {number} seed
 * @param {boolean} right
 */
export function noteExercise(kind, seed, right) {
  if (read(`exercise/${kind}`)?.seed !== seed) note(`exercise/${kind}`, { right, seed });
}

/**
 * @param {string} part
 * @param {number} right
 * @param {number} of
 */
export const noteScore = (part, right, of) => note(`test/${part}`, { right, of });

/**
 * Takes a mistake off the list. Its record stays, or opening an older file would bring the mistake back.
 * @param {string} key
 */
export const dismiss = (key) => note(key, { ...read(key), right: true });

/**
 * Where to go on: the lesson that was open last, or else the first after it that is not done.
 * @param {Api.LessonEntry[]} entries
 * @returns {{entry: Api.LessonEntry, page?: number} | undefined} undefined once all are done
 */
export function nextLesson(entries) {
  const records = recordsOf("lesson");
  const times = entries.map(({ id }) => records.get(id)?.at ?? 0);
  const last = times.indexOf(Math.max(...times));
  const entry = [...entries.slice(last), ...entries].find(({ id }) => !records.get(id)?.done);
  return entry && { entry, page: records.get(entry.id)?.page };
}
