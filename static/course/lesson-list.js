/** The student's home: where to go on, the parts with their lessons and self-tests, and the mistakes to review. */
import { ask } from "../api/client.js";
import { problemsOf } from "../api/connection.js";
import { el, fill } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { openSheet } from "../ui/dialog.js";
import { lessonLink } from "./course.js";
import { mistakesToReview } from "./mistakes.js";
import { nextLesson, progressChanges, recordsOf } from "./progress.js";
import { progressTools } from "./progress-tools.js";
import { testLink } from "./test-link.js";

/**
 * @typedef {object} Contents
 * @property {Api.LessonEntry[]} entries
 * @property {Api.Answers["exercises"]} tests
 * @property {string} [current] the id of the lesson that is open
 */

const MISTAKES = "Mistakes to review";

/**
 * Draws the home that is open again.
 * @type {(() => void) | undefined}
 */
let redraw;
effect([progressChanges], () => redraw?.());

/** @param {Api.LessonEntry[]} entries */
function whereToGoOn(entries) {
  const [records, next] = [recordsOf("lesson"), nextLesson(entries)];
  const done = entries.filter(({ id }) => records.get(id)?.done).length;
  const goals = entries.flatMap(({ id }) => records.get(id)?.goals ?? []).length;
  const begun = entries.some(({ id }) => records.has(id));
  const summary = begun ? `${done} of ${entries.length} lessons done` : `${entries.length} short lessons`;
  return el(
    "div",
    { class: "go-on" },
    el(
      "p",
      {},
      el("b", {}, next?.entry.title ?? "You have done every lesson."),
      el("small", {}, summary, goals > 0 && ` · ${goals} ${goals === 1 ? "goal" : "goals"} met`),
    ),
    next &&
      el(
        "a",
        { class: "action main", href: lessonLink(next.entry.id, next.page), autofocus: true },
        begun ? "Continue" : "Start",
      ),
  );
}

/**
 * A row that unfolds, with a link at its end.
 * @param {string} title
 * @param {string} remark
 * @param {HTMLElement} list
 * @param {HTMLElement | false | undefined} link
 */
const row = (title, remark, list, link) =>
  el(
    "section",
    {},
    el(
      "details",
      { "data-title": title },
      el("summary", {}, el("b", {}, title), el("small", {}, remark)),
      list,
    ),
    link,
  );

/** @param {Contents} contents */
function rows({ entries, tests, current }) {
  const [records, scores] = [recordsOf("lesson"), recordsOf("test")];
  /** @param {Api.LessonEntry} entry */
  const item = (entry) =>
    el(
      "li",
      { value: entries.indexOf(entry) + 1 },
      el(
        "a",
        { href: lessonLink(entry.id), "aria-current": entry.id === current && "page" },
        entry.title,
        records.get(entry.id)?.done
          ? el("small", { class: "done" }, "✓ Done")
          : records.has(entry.id) && el("small", {}, "Begun"),
      ),
    );
  return [...new Set(entries.map(({ part }) => part))].map((title) => {
    const lessons = entries.filter(({ part }) => part === title);
    const done = lessons.filter(({ id }) => records.get(id)?.done).length;
    const test = tests.find((part) => part.title === title);
    const best = test && scores.get(test.id);
    // A week of a teacher's course is tested on the exercises that its lessons teach.
    const kinds = tests
      .flatMap(({ exercises }) => exercises)
      .filter(({ lesson }) => lessons.some(({ id }) => id === lesson))
      .map(({ kind }) => kind);
    const link =
      kinds.length > 0 &&
      el(
        "a",
        {
          href: testLink(test ? { parts: [test.id] } : { kinds }),
          title: `${title}${best ? ", with your best score" : ""}`,
        },
        "Self-test",
        best && el("small", { class: best.right === best.of && "done" }, `${best.right}/${best.of}`),
      );
    const remark = done === lessons.length ? "✓ Done" : `${done} of ${lessons.length}`;
    const section = row(title, remark, el("ol", {}, ...lessons.map(item)), link);
    section.classList.toggle("finished", done === lessons.length);
    return section;
  });
}

/** @param {Contents} contents */
function mistakes({ entries, tests }) {
  const { items, kinds } = mistakesToReview(entries, tests);
  const again = kinds.length > 0 && el("a", { href: testLink({ kinds }) }, "Try again");
  return items.length > 0 && row(MISTAKES, String(items.length), el("ul", {}, ...items), again);
}

/** @param {Contents} contents */
function mixedTests({ entries, tests }) {
  const records = recordsOf("lesson");
  const studied = tests.filter(({ title }) =>
    entries.some(({ id, part }) => part === title && records.get(id)?.done),
  );
  const soFar = testLink({ parts: studied.map(({ id }) => id) });
  return [
    el("a", { href: testLink({}) }, "Mixed self-test"),
    studied.length > 1 &&
      studied.length < tests.length &&
      el("a", { href: soFar }, "Mix of your parts so far"),
  ];
}

/**
 * @param {import("./course.js").Address} address
 * @param {import("./progress-file.js").Message} [message] about a progress file
 */
export async function showLessonList(address, message) {
  /** @type {[Api.LessonEntry[], Api.Answers["exercises"], {file: string, fault: string}[]] | never[]} */
  const [entries, tests, faults] = await Promise.all([
    ask("lessons"),
    ask("exercises"),
    ask("lesson-faults"),
  ]).catch((error) => {
    problemsOf(error);
    return [];
  });
  if (!entries) return;
  const contents = { entries, tests, current: address.course.place.value?.lesson.id };
  const home = el("div", { class: "home" });
  home.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    // A row unfolds after the click, and perhaps below the edge.
    const details = target.closest("summary")?.parentElement;
    if (details) requestAnimationFrame(() => details.scrollIntoView({ block: "nearest" }));
    const href = target.closest("a")?.getAttribute("href");
    if (!href?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go(href);
  });

  /** @param {(string | undefined)[]} unfolded the titles of rows */
  function draw(unfolded) {
    const hadFocus = home.contains(document.activeElement);
    fill(
      home,
      whereToGoOn(contents.entries),
      el(
        "nav",
        { class: "revision", "aria-label": "Revision" },
        ...mixedTests(contents),
        el("a", { href: "#glossary" }, "Glossary"),
        el("a", { href: "#formulas" }, "Formula sheet"),
      ),
      el("div", { class: "parts" }, mistakes(contents), ...rows(contents)),
    );
    for (const details of home.querySelectorAll("details"))
      details.open = unfolded.includes(details.dataset.title);
    if (hadFocus) home.querySelector("summary")?.focus({ preventScroll: true });
  }

  draw([(entries.find(({ id }) => id === contents.current) ?? nextLesson(entries)?.entry)?.part]);
  redraw = () => {
    const open = [...home.querySelectorAll("details")].filter((details) => details.open);
    if (home.isConnected) draw(open.map((details) => details.dataset.title));
  };
  openSheet(
    "Lessons",
    "lesson-index",
    ...faults.map(({ file, fault }) =>
      el("p", { class: "problem" }, el("b", {}, file), ` is left out: ${fault}`),
    ),
    home,
    progressTools(message),
  );
  home.querySelector("[aria-current]")?.closest("details")?.scrollIntoView({ block: "nearest" });
}
