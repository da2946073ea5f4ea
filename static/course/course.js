/** Which lesson is open, at which page, and what the learner predicted. It touches no element. */
import { ask, Refused, Unreachable } from "../api/client.js";
import { BadLink } from "../lib/link.js";
import { clamp } from "../lib/numbers.js";
import { same } from "../lib/objects.js";
import { Signal } from "../lib/signal.js";
import { remediesLimitedTo, verdictsShown } from "../ui/bottom-line.js";
import { notify } from "../ui/notices.js";

/** @typedef {{lesson: Api.Lesson, page: number, prediction: number | null}} Place */

/**
 * @typedef {object} Address what lessons need of the page's address
 * @property {Course} course
 * @property {import("../workspace/router.js").Router} router
 * @property {(fragment: string) => void} go
 */

export class Course {
  place = new Signal(/** @type {Place | null} */ (null));
  /** @type {Api.LessonEntry[]} */
  entries = [];

  #router;
  /**
   * The playground's state just after the page set it.
   * @type {object | null}
   */
  #given = null;

  /** @param {import("../workspace/router.js").Router} router */
  constructor(router) {
    this.#router = router;
    this.place.watch(() => {
      const page = this.place.value?.lesson.pages[this.place.value.page];
      verdictsShown.set(page?.verdict !== "none");
      remediesLimitedTo.set(page?.controls ?? null);
    });
  }

  /** Whether the playground is as the lesson's page set it. */
  get untouched() {
    return Boolean(this.place.value) && same(this.#given, this.#router.state(true));
  }

  /** The place, as part of a link. */
  get parameters() {
    if (!this.place.value) return "";
    const { lesson, page, prediction } = this.place.value;
    const parts = new URLSearchParams({ lesson: lesson.id });
    if (page) parts.set("page", String(page + 1));
    if (prediction !== null) parts.set("prediction", String(prediction + 1));
    return String(parts);
  }

  /** @param {number} distance in lessons from the open one */
  neighbour(distance) {
    const here = this.entries.findIndex(({ id }) => id === this.place.value?.lesson.id);
    return here < 0 ? undefined : this.entries[here + distance];
  }

  /**
   * @param {string} id
   * @returns {Promise<Api.Lesson>}
   */
  async load(id) {
    try {
      const [lesson, entries] = await Promise.all([ask(`lessons/${encodeURIComponent(id)}`), ask("lessons")]);
      this.entries = entries;
      if (lesson.pages) return lesson;
    } catch (error) {
      if (error instanceof Unreachable) throw new BadLink("the server does not answer");
      if (!(error instanceof Refused)) throw error;
    }
    throw new BadLink("this server has no such lesson");
  }

  /**
   * Throws BadLink, having changed nothing, if it cannot.
   * @param {Api.Lesson} lesson
   * @param {URLSearchParams} parts of a link
   * @param {Api.Settings | null} state to show in place of the page's own
   */
  open(lesson, parts, state) {
    const [page, chosen] = ["page", "prediction"].map((name) => Math.trunc(Number(parts.get(name)) || 0) - 1);
    const prediction = chosen in lesson.choices ? chosen : null;
    const place = { lesson, page: clamp(page, 0, lesson.pages.length - 1), prediction };
    if (state) {
      this.#router.open(state);
      this.#given = null;
    } else {
      this.#set(place);
    }
    this.place.set(place);
  }

  /** @param {number} page */
  turnTo(page) {
    const place = this.place.value;
    if (!place?.lesson.pages[page]) return;
    const { pages } = place.lesson;
    try {
      if (!this.untouched) this.#router.remember();
      if (!this.untouched || !same(pages[page].state, pages[place.page].state)) this.#set({ ...place, page });
      this.place.set({ ...place, page });
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      notify("link", `This page cannot be opened: ${error.message}.`);
    }
  }

  /** @param {number} prediction */
  predict(prediction) {
    if (this.place.value) this.place.set({ ...this.place.value, prediction });
  }

  close() {
    this.place.set(null);
  }

  /** @param {Place} place */
  #set({ lesson, page }) {
    try {
      this.#router.open(lesson.pages[page].state);
    } catch (error) {
      if (error instanceof BadLink) error.message = `on page ${page + 1} of ${lesson.file}, ${error.message}`;
      throw error;
    }
    this.#given = this.#router.state(true);
  }
}

/** @param {string} id */
export const lessonLink = (id) => `#${new URLSearchParams({ lesson: id })}`;
