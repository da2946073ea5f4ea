/** The open lesson, at the head of the sidebar of whichever tab is shown. */

import { el, fill, newId, setText } from "../lib/dom.js";
import { effect, Signal } from "../lib/signal.js";
import { action, linkButton } from "../ui/buttons.js";
import { iconButton } from "../ui/icons.js";
import { presenting } from "../ui/presenting.js";
import { lessonLink } from "./course.js";
import { richText } from "./rich-text.js";

/** @import { Address, Course, Place } from "./course.js" */

const STAGES = { question: "Question", experiment: "Experiment", explanation: "Why", try: "Try it" };
/** What the button that leads to a page says. */
const ONWARD = { question: "", experiment: "Run it", explanation: "Why?", try: "Try it" };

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
  if (neighbour) address.go(lessonLink(neighbour.id) + (direction < 0 ? "&page=99" : ""));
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

/**
 * @param {Course} course
 * @param {Place} place
 */
function predictions(course, { lesson, prediction }) {
  const name = newId();
  const options = lesson.choices.map((choice, i) =>
    el(
      "label",
      {},
      el("input", { type: "radio", name, checked: i === prediction, onchange: () => course.predict(i) }),
      el("span", {}, ...richText(choice)),
    ),
  );
  return el("fieldset", { class: "predictions" }, el("legend", {}, "Your prediction"), ...options);
}

/** @param {Place} place */
const reminder = ({ lesson, prediction }) =>
  prediction !== null &&
  el("p", { class: "outcome" }, el("b", {}, "You predicted: "), ...richText(lesson.choices[prediction]));

/** @param {Place} place */
function outcome({ lesson, prediction }) {
  const right = prediction === lesson.answer;
  const lead = right ? "As you predicted" : prediction === null ? "The answer" : "Not quite. The answer";
  return el(
    "p",
    { class: right ? "outcome right" : "outcome" },
    el("b", {}, `${lead}: `),
    ...richText(lesson.choices[lesson.answer]),
  );
}

/**
 * A hall cannot scroll, so while presenting a long page gets smaller type.
 * @param {HTMLElement} text
 */
function shrinkToFit(text) {
  for (const size of ["", "92%", "85%", "78%"]) {
    text.style.fontSize = size;
    if (!presenting.value || text.scrollHeight <= text.clientHeight) return;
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
  const panel = el(
    "section",
    { class: "lesson", "aria-label": "Lesson" },
    el("div", { class: "lesson-head" }, where, leave, title),
    body,
    el("div", { class: "lesson-foot" }, all, back, next),
  );
  new ResizeObserver(() => shrinkToFit(body)).observe(body);
  const rule = document.head.appendChild(el("style"));

  /** @type {Api.LessonPage | undefined} */
  let drawn;
  /** @param {Place} place */
  function draw(place) {
    const { lesson, page } = place;
    drawn = lesson.pages[page];
    const following = lesson.pages[page + 1];
    setText(title, lesson.title);
    fill(where, el("b", {}, STAGES[drawn.stage]), ` ${page + 1} of ${lesson.pages.length} · ${lesson.part}`);
    fill(
      body,
      drawn.stage === "experiment" && reminder(place),
      drawn.stage === "explanation" && outcome(place),
      ...richText(drawn.text),
      drawn.stage === "question" && predictions(course, place),
    );
    body.scrollTop = 0;
    back.disabled = page === 0;
    next.disabled = !following && !course.neighbour(1);
    setText(
      next,
      !following ? "Next lesson" : following.stage === drawn.stage ? "Next" : ONWARD[following.stage],
    );
    setText(rule, hidingAllBut(drawn.controls));
    panel.dataset.stage = drawn.stage;
    everything.set(false);
    shrinkToFit(body);
  }

  effect([course.place, router.shown, everything], () => {
    const [place, workspace] = [course.place.value, router.shown.value];
    const page = place?.lesson.pages[place.page];
    const hadFocus = /** @type {HTMLElement | null} */ (panel.querySelector(":focus"));
    if (place && page !== drawn) draw(place);
    const elsewhere = page?.state.tab !== workspace?.tab;
    document.body.classList.toggle("in-lesson", Boolean(place));
    document.body.classList.toggle("focused", Boolean(place) && !elsewhere && !everything.value);
    document.title = place ? `${place.lesson.title} · Boundary Lab` : "Boundary Lab";
    setText(all, everything.value ? "Fewer settings" : "All settings");
    all.hidden = elsewhere;
    const home = workspace?.element.querySelector(".sidebar") ?? workspace?.element;
    if (!place) {
      drawn = undefined;
      panel.remove();
    } else if (panel.parentElement !== home) {
      home?.prepend(panel);
      if (hadFocus || navigator.userActivation.isActive)
        (hadFocus ?? body).focus({ preventScroll: true, focusVisible: Boolean(hadFocus) });
    }
  });
}
