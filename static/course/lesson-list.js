/** The list of lessons, by part. */
import { ask } from "../api/client.js";
import { problemsOf } from "../api/connection.js";
import { el } from "../lib/dom.js";
import { openSheet } from "../ui/dialog.js";
import { lessonLink } from "./course.js";

/** @param {import("./course.js").Address} address */
export async function showLessonList(address) {
  /** @type {[Api.LessonEntry[], {file: string, fault: string}[]] | never[]} */
  const [entries, faults] = await Promise.all([ask("lessons"), ask("lesson-faults")]).catch((error) => {
    problemsOf(error);
    return [];
  });
  if (!entries) return;
  const open = address.course.place.value?.lesson.id;

  /** @param {Api.LessonEntry} entry */
  const item = (entry) => {
    const href = lessonLink(entry.id);
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      address.go(href);
    };
    const current = entry.id === open;
    const link = el(
      "a",
      { href, onclick, autofocus: current, "aria-current": current && "page" },
      entry.title,
    );
    return el("li", { value: entries.indexOf(entry) + 1 }, link);
  };
  const parts = [...new Set(entries.map(({ part }) => part))].map((part) =>
    el(
      "section",
      {},
      el("h3", {}, part),
      el("ol", {}, ...entries.filter((entry) => entry.part === part).map(item)),
    ),
  );
  openSheet(
    "Lessons",
    "lesson-index",
    ...faults.map(({ file, fault }) =>
      el("p", { class: "problem" }, el("b", {}, file), ` is left out: ${fault}`),
    ),
    el("div", { class: "parts" }, ...parts),
  );
}
