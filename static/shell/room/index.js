/** The ways into a live room. This browser tab is in at most one, and the rest is loaded when it enters. */
import { byId, el } from "../../lib/dom.js";
import { keepThroughReload } from "../../lib/session-storage.js";
import { action } from "../../ui/buttons.js";
import { onDemand } from "../../ui/lazy.js";
import { notify } from "../../ui/notices.js";

/** @import { Address } from "../address.js" */

/**
 * @typedef {object} Seat this tab's part in a room
 * @property {boolean} over
 * @property {() => Api.Settings} save what a reload must keep
 * @property {() => void} leave
 * @property {() => void} [invite] the presenter's: shows the code
 * @property {() => boolean} [forward] the presenter's: whether a poll had a use for the clicker's forward key
 */

const presenter = onDemand(() => import("./presenter.js"));
const member = onDemand(() => import("./member.js"));
const joining = onDemand(() => import("./join.js"));

/** @type {Seat | null} */
let seat = null;
let opening = false;
/** @type {Api.Setting} */
const kept = keepThroughReload("room", () => (seat ? !seat.over && seat.save() : kept));
const seated = () => (seat?.over ? null : seat);
const barButton = el("span");

export const pollTakesForward = () => Boolean(seated()?.forward?.());
export const holdsRoom = () => Boolean(seated()?.invite);

/**
 * Shows the room that this tab holds, after starting one if need be.
 * @param {Address} address
 */
export async function showRoom(address) {
  if (opening) return;
  opening = true;
  try {
    const started = !holdsRoom() && (await (await presenter()).startRoom(address, barButton));
    if (started) {
      seated()?.leave();
      seat = started;
    }
    seated()?.invite?.();
  } finally {
    opening = false;
  }
}

/**
 * Resolves once the presenter's page is shown, or is slow to come.
 * @param {Address} address
 * @param {string} typed its code
 */
export async function joinRoom(address, typed) {
  if (seat ? holdsRoom() : kept?.key)
    return notify("room", "This tab holds a room. To join one, use another tab, or end the room first.");
  const { join } = await member();
  const before = seat ? seat.save() : kept;
  seated()?.leave();
  const joined = join(address, typed, before);
  seat = joined ?? seat;
  await joined?.arrived;
}

/**
 * Adds Join to the masthead, and goes back into the room that a reload left.
 * @param {Address} address
 * @returns {HTMLElement} the button for the presenter's bar
 */
export function startRooms(address) {
  const onclick = async () => (await joining()).showJoin((code) => joinRoom(address, code));
  byId("tabs").append(
    el("button", { type: "button", id: "join", title: "Join a live room", onclick }, "Join"),
  );
  barButton.append(action("Room", () => showRoom(address)));

  let resumed = !kept;
  address.router.shown.watch(async () => {
    if (resumed) return;
    resumed = true;
    const { resume } = await (kept.key ? presenter() : member());
    seat ??= resume(address, kept, barButton);
  });
  return barButton;
}
