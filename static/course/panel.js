/** The open lesson, at the head of the sidebar of whichever tab is shown. */

import { el, fill, setText } from "../lib/dom.js";
import { effect, Signal } from "../lib/signal.js";
import { action, linkButton } from "../ui/buttons.js";
import { iconButton } from "../ui/icons.js";
import { lazy, onDemand } from "../ui/lazy.js";
import { presenting } from "../ui/presenting.js";
import { lessonLink } from "./course.js";
import { goalBox } from "./goal.js";
import { answerBox } from "./homework/written.js";
import { predictions, reminders, replies } from "./question.js";
import { richText } from "./rich-text.js";

/** @import { Address, Place } from "./course.js" */

const handIn = lazy(() => import("./homework/hand-in.js"));
const terms = onDemand(() => import("./glossary/terms.js"));

const STAGES = {
  question: "Question",
  experiment: "Experiment",
  explanation: "Why",
  try: "Try it",
  plain: "Page",
  written: "Written question",
};

/**
 * What the button that leads from one page to the next says.
 * @param {Api.LessonPage} page
 * @param {Api.LessonPage} [next]
 */
function onward(page, next) {
  if (!next) return "Next lesson";
  if (next.stage === "experiment" && page.stage === "question") return "Run it";
  if (next.stage === "explanation" && page.stage === "experiment") return "Why?";
  return next.stage === "try" && page.stage !== "try" ? "Try it" : "Next";
}

/**
 * Turns a page, or goes to the neighbouring lesson from either end.
 * @param {Address} address
 * @param {1 | -1} direction
 */
export function turn(address, direction) {
  const { course } = address;
  const place = course.place.value;
  if (place?.lesson.pages[place.page + direction]) return course.turnTo(place.page + direction);
  const neighbour = course.neighbour(direction);
  if (neighbour) address.go(lessonLink(neighbour.id, direction < 0 ? "last" : undefined));
}

/**
 * A rule that hides all in the sidebar but these settings. `data.kind` and `model.kind` are the pickers.
 * @param {string[]} paths
 */
function hidingAllBut(paths) {
  const selectors = paths.flatMap((path) => [
    `[data-path=${CSS.escape(path)}]`,
    ...(path.endsWith(".kind")
      ? [`[data-part=${CSS.escape(path.slice(0, -5))}] > :is(.choices, select)`]
      : []),
  ]);
  const kept = [...selectors, ".problem:not(:empty)"].join();
  return `.focused .sections :not(${kept}, :is(${kept}) *, :has(:is(${kept}))) { display: none !important }`;
}

/** @param {Api.Lesson} lesson */
const summaryOf = ({ summary }) =>
  summary.length > 0 &&
  el(
    "div",
    { class: "lesson-summary" },
    el("h3", {}, "Summary"),
    el("ul", {}, ...summary.map((line) => el("li", {}, ...richText(line)))),
  );

/**
 * A long page gets smaller type, so that its controls stay in sight. A hall cannot scroll, so there it may shrink more.
 * @param {HTMLElement | null} column
 */
function shrinkToFit(column) {
  if (!column) return;
  const scales = ["1", "0.95", "0.9", ...(presenting.value ? ["0.84", "0.78", "0.72"] : [])];
  for (const scale of document.body.classList.contains("focused") ? scales : []) {
    column.style.setProperty("--lesson-scale", scale);
    if (column.scrollHeight <= column.clientHeight) return;
  }
}

/** @param {Address} address */
export function startLessonPanel(address) {
  const { course, router } = address;
  const everything = new Signal(false);
  const [title, where, body] = [el("h2"), el("p"), el("div", { class: "lesson-text", tabindex: 0 })];
  body.ariaLive = "polite";
  const [back, next] = [action("Back", () => turn(address, -1)), action("", () => turn(address, 1), "main")];
  const all = linkButton("", () => everything.set(!everything.value));
  const leave = iconButton("close", "Leave the lesson", () => course.close());
  // The tab's own settings come between the panel and its end.
  const panel = el(
    "section",
    { class: "lesson", "aria-label": "Lesson" },
    el("div", { class: "lesson-head" }, where, leave, title),
    body,
  );
  const [goal, end] = [goalBox(course, router), el("div", { class: "lesson-end" })];
  const finish = action("Hand in", async () => {
    const lesson = course.place.value?.lesson;
    if (lesson) (await handIn()).showHandIn(course, lesson);
  });
  const foot = el(
    "nav",
    { class: "lesson-foot", "aria-label": "Pages of the lesson" },
    all,
    back,
    next,
    finish,
  );
  const fit = () => requestAnimationFrame(() => shrinkToFit(panel.parentElement));
  addEventListener("resize", fit);
  document.fonts.addEventListener("loadingdone", fit);
  presenting.watch(fit);
  // A goal's numbers come later, and may take another line.
  new ResizeObserver(() => {
    const column = panel.parentElement;
    if (presenting.value && column && column.scrollHeight > column.clientHeight) fit();
  }).observe(end);
  const rule = document.head.appendChild(el("style"));

  /** @type {Api.LessonPage | undefined} */
  let drawn;
  /** @param {Place} place */
  function draw(place) {
    const { lesson, page } = place;
    drawn = lesson.pages[page];
    const following = lesson.pages[page + 1];
    setText(title, lesson.title);
    fill(
      where,
      el("b", {}, lesson.assignment && drawn.goal ? "Task" : STAGES[drawn.stage]),
      ` ${page + 1} of ${lesson.pages.length} · ${lesson.part}`,
    );
    fill(body, ...reminders(place), ...richText(drawn.text), predictions(course, place), ...replies(place));
    terms().then(({ markTerms }) => markTerms(body, lesson.id));
    fill(
      end,
      drawn.stage === "written" && answerBox(lesson, drawn),
      drawn.goal && goal,
      !following && summaryOf(lesson),
    );
    back.disabled = page === 0;
    next.disabled = !following && !course.neighbour(1);
    setText(next, lesson.assignment ? "Next" : onward(drawn, following));
    [next.hidden, finish.hidden] = [lesson.assignment && !following, !lesson.assignment];
    finish.classList.toggle("main", !following);
    setText(rule, hidingAllBut(drawn.controls));
    panel.dataset.stage = drawn.stage;
    everything.set(false);
    panel.parentElement?.scrollTo(0, 0);
    scrollTo(0, 0);
    fit();
  }

  effect([course.place, router.shown, everything], () => {
    const [place, workspace] = [course.place.value, router.shown.value];
    const page = place?.lesson.pages[place.page];
    const parts = [panel, end, foot];
    const hadFocus = /** @type {HTMLElement | undefined} */ (
      parts.map((part) => part.querySelector(":focus")).find(Boolean)
    );
    if (place && page !== drawn) draw(place);
    const elsewhere = page?.state.tab !== workspace?.tab;
    document.body.classList.toggle("in-lesson", Boolean(place));
    document.body.classList.toggle("slide", Boolean(page?.slide) && !elsewhere && !everything.value);
    document.body.classList.toggle("focused", Boolean(place) && !elsewhere && !everything.value);
    document.title = place ? `${place.lesson.title} · Boundary Lab` : "Boundary Lab";
    setText(all, everything.value ? "Fewer settings" : "All settings");
    all.hidden = elsewhere;
    const home = workspace?.element.querySelector(".sidebar") ?? workspace?.element;
    if (!place) {
      drawn = undefined;
      for (const part of parts) part.remove();
    } else if (panel.parentElement !== home) {
      home?.prepend(panel);
      home?.append(end, foot);
      if (hadFocus || navigator.userActivation.isActive)
        (hadFocus ?? body).focus({ preventScroll: true, focusVisible: Boolean(hadFocus) });
    }
  });
}
