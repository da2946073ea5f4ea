/** The presenter's side of a room: what the members are shown, when a lesson's question is a poll, and the indicator. */
import "./styles.js";
import { byId, el, setText } from "../../lib/dom.js";
import { effect } from "../../lib/signal.js";
import { action } from "../../ui/buttons.js";
import { notify } from "../../ui/notices.js";
import { Broadcast } from "./broadcast.js";
import { Host } from "./host.js";
import { showInvitation } from "./invitation.js";
import { pollIdOf, questionOf } from "./polls.js";
import { project } from "./projector.js";
import { Declined, relay, spelled } from "./relay.js";

/** @import { Place } from "../../course/course.js" */
/** @import { Address } from "../address.js" */
/** @import { Poll } from "./host.js" */

/**
 * The poll that goes with a page: open on its question, and revealed from there to the page that answers it.
 * @param {Host} host
 * @param {Place | null} place
 * @returns {Poll | null}
 */
function pollOn(host, place) {
  if (!place) return null;
  const { lesson, page } = place;
  const [here, ahead] = [lesson.pages[page], lesson.pages.slice(page)];
  const question = lesson.pages
    .slice(0, page + 1)
    .findLast(
      ({ choices, answered_on }) => choices.length && ahead.some(({ number }) => number === answered_on),
    );
  if (!question) return null;
  const id = pollIdOf(lesson, question);
  const earlier = host.earlier(id);
  if (question !== here) return earlier ? { ...earlier, ...revealed(question, here) } : null;
  return earlier?.answers.length
    ? earlier
    : { id, choices: question.choices.length, stage: "open", answers: [] };
}

/**
 * The right choice is marked only on the page that gives the answer.
 * @param {Api.LessonPage} question
 * @param {Api.LessonPage} here
 * @returns {Pick<Poll, "stage" | "right">}
 */
const revealed = ({ choices, answered_on }, here) => ({
  stage: "revealed",
  right: answered_on === here.number ? choices.findIndex(({ right }) => right) : undefined,
});

/**
 * The poll's next step, which its button and the clicker both take. Null if it has none.
 * @param {Host} host
 * @param {Address["course"]} course
 * @returns {{label: string, take: () => void} | null}
 */
function nextStep(host, course) {
  const [poll, place] = [host.poll.value, course.place.value];
  if (!poll) return null;
  if (poll.stage === "open")
    return {
      label: poll.task ? "Show the fits" : "Close the poll",
      take: () => host.change({ stage: "closed" }),
    };
  const question = questionOf(poll, place?.lesson);
  if (poll.stage === "revealed")
    return question ? null : { label: "Done", take: () => host.ask(pollOn(host, place)) };
  const label = poll.task ? "Combine them" : "Reveal";
  if (!question || !place) return { label, take: () => host.change({ stage: "revealed" }) };
  const next = place.lesson.pages[place.page + 1];
  if (next && !next.choices.length && question.answered_on !== question.number)
    return { label, take: () => course.turnTo(place.page + 1) };
  return { label, take: () => host.change(revealed(question, question)) };
}

/**
 * @param {Address} address
 * @param {ConstructorParameters<typeof Host>[0] & {tables?: string[]}} saved
 * @param {HTMLElement} barButton holds the button in the presenter's bar
 * @returns {import("./index.js").Seat}
 */
export function resume(address, saved, barButton) {
  const { course } = address;
  const host = new Host(saved);
  const broadcast = new Broadcast(address, host, saved.tables);
  const step = () => nextStep(host, course);

  /** @type {Api.LessonPage | null | undefined} */
  let seen = null;
  effect([course.place], () => {
    const [place, poll] = [course.place.value, host.poll.value];
    const page = place?.lesson.pages[place.page];
    if (page === seen || host.ended.value) return;
    seen = page;
    // A poll that was made on the spot stays until it is done.
    if (!poll?.id.startsWith("spot/")) host.ask(pollOn(host, place));
  });
  project(host, course, step, () => host.ask(pollOn(host, course.place.value)));

  let inviting = false;
  function invite() {
    inviting = true;
    const sheet = showInvitation(address, host, broadcast);
    sheet.addEventListener("close", () => {
      inviting = Boolean(document.querySelector(".invitation[open]"));
    });
  }
  const indicator = action("", invite, "room-indicator");
  byId("main").before(indicator);
  const inBar = barButton.firstElementChild ?? el("span");
  effect([host.present, host.problem, host.ended, broadcast.withheld], () => {
    const state = host.problem.value ? "reconnecting" : `${host.present.value} here`;
    const text = `${spelled(host.code)} · ${state}${broadcast.withheld.value ? " · not shown" : ""}`;
    for (const button of [indicator, inBar]) setText(button, host.ended.value ? "Room" : text);
    if (host.ended.value) indicator.remove();
  });
  // Closing this tab would lose the room. A browser cannot tell that from a reload, so it asks before both.
  addEventListener("beforeunload", (event) => host.ended.value || event.preventDefault());
  host.run();

  return {
    get over() {
      return host.ended.value;
    },
    save: () => ({ ...host.save(), tables: broadcast.tables }),
    leave: () => host.end(),
    invite,
    forward() {
      // The key that puts the QR code away must not also close the poll behind it.
      if (inviting) return true;
      const next = step();
      next?.take();
      return Boolean(next);
    },
  };
}

/**
 * @param {Address} address
 * @param {HTMLElement} barButton
 */
export async function startRoom(address, barButton) {
  const opened = await relay("POST", "").catch((error) => {
    const cause = error instanceof Declined ? error.message : "The server does not answer.";
    notify("room", `No room was started. ${cause}`);
  });
  if (!opened) return null;
  notify("room", null);
  return resume(address, opened, barButton);
}
