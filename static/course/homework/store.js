/** A student's homework, kept in this browser. Each page has a storage key of its own, so browser tabs do not clash. */
import { store, stored } from "../../lib/local-storage.js";
import { isObject } from "../../lib/objects.js";
import { notify } from "../../ui/notices.js";

export const VERSION = 1;
const PREFIX = `boundarylab.homework.${VERSION}.`;
const UNKEPT =
  "This browser cannot store your homework. Save your file with Hand in before you close or reload the page.";

/** @param {string} key */
const read = (key) => stored(PREFIX + key);

/**
 * @param {string} key
 * @param {unknown} value
 */
function write(key, value) {
  if (!store(PREFIX + key, value)) notify("storage", UNKEPT);
}

/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value : "");

/**
 * @param {Api.Lesson} lesson
 * @param {Api.LessonPage} page
 */
const keyOf = (lesson, page) => `${page.goal ? "task" : "answer"}/${lesson.id}/${page.number}`;

/**
 * The student's link state on a task, if they have worked on it.
 * @param {Api.Lesson} lesson
 * @param {Api.LessonPage} page
 * @returns {Api.Settings | null}
 */
export function workOn(lesson, page) {
  const state = lesson.assignment && page.goal ? read(keyOf(lesson, page)) : null;
  return isObject(state) && state.tab === page.state.tab ? state : null;
}

/**
 * @param {Api.Lesson} lesson
 * @param {Api.LessonPage} page a written question
 */
export const answerTo = (lesson, page) => asText(read(keyOf(lesson, page)));

/**
 * @param {Api.Lesson} lesson
 * @param {Api.LessonPage} page
 * @param {Api.Settings | string} work a task's state, or a written answer
 */
export const keep = (lesson, page, work) => write(keyOf(lesson, page), work);

export const studentName = () => asText(read("name"));
/** @param {string} name */
export const keepName = (name) => write("name", name);
