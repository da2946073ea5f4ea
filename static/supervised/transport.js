/** Play, pause, step and scrub. */
import { el, fill, setText } from "../lib/dom.js";
import { capitalized, chosen } from "../lib/format.js";
import { icon, iconButton } from "../lib/icons.js";
import { effect } from "../lib/signal.js";
import { placeThumb } from "../settings/widgets/slider.js";
import { epochsToAdd, rateChanges, trainFurther } from "./midway.js";
import { timeAxis } from "./player.js";

const POSITIONS = 1000;
const SPEEDS = [0.25, 0.5, 1, 2, 4];
/** @type {Record<string, number | undefined>} */
const FRAMES_FOR_KEY = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** @param {import("./experiment.js").Experiment} experiment */
export function transport(experiment) {
  const { player, run, frame, trainer } = experiment;
  const play = iconButton("play", "Play", () => {
    if (player.playing.value) return player.pause();
    experiment.catchUp();
    player.play();
  });
  play.classList.add("play");
  const rewind = iconButton("rewind", "Back to the start", () => player.seek(0));
  const back = iconButton("back", "Step back", () => player.step(-1));
  const forward = iconButton("forward", "Step forward", () => player.step(1));

  const scrubber = el("input", { type: "range", max: POSITIONS, "aria-label": "Timeline" });
  scrubber.addEventListener("input", () => {
    if (run.value) player.seek(timeAxis(run.value).stepAt(scrubber.valueAsNumber / POSITIONS));
  });
  scrubber.addEventListener("keydown", (event) => {
    const count = FRAMES_FOR_KEY[event.key];
    if (!count) return;
    event.preventDefault();
    player.step(count);
  });
  const [flags, position] = [el("div", { class: "flags" }), el("span", { class: "position" })];
  const further = el("button", { type: "button", class: "link", onclick: () => trainFurther(experiment) });
  const onSpeed = () => player.speed.set(Number(speed.value));
  const speeds = SPEEDS.map((value) => el("option", { value, selected: value === 1 }, `${value}×`));
  const speed = el("select", { "aria-label": "Playback speed", onchange: onSpeed }, ...speeds);

  effect([player.playing], () => {
    play.title = play.ariaLabel = player.playing.value ? "Pause" : "Play";
    fill(play, icon(player.playing.value ? "pause" : "play"));
  });
  effect([run, frame, trainer.busy], () => {
    if (!run.value || !frame.value) return;
    const { frames, phase, lastStep } = run.value;
    const { step, step_name, status } = frame.value;
    const single = phase === "complete" && frames.length === 1;
    for (const control of [play, rewind, back, forward, scrubber, speed]) control.disabled = single;
    const text = `${capitalized(step_name)} ${chosen(step)}${lastStep === null ? "" : ` of ${chosen(lastStep)}`}`;
    const share = status === "running" ? timeAxis(run.value).shareAt(step) : 1;
    placeThumb(scrubber, Math.round(POSITIONS * share), text);
    setText(position, single ? "Fitted in one step" : text);
    const extra = epochsToAdd(experiment);
    further.hidden = extra <= 0;
    setText(further, `Train ${extra} more`);
  });
  effect([run], () => {
    if (!run.value) return;
    const { shareAt } = timeAxis(run.value);
    const changes = rateChanges(run.value.spec).filter(({ epoch }) => shareAt(epoch) < 1);
    fill(flags, ...changes.map(({ epoch }) => el("span", { style: `left: ${100 * shareAt(epoch)}%` })));
  });

  const timeline = el("div", { class: "timeline" }, position, further, flags, scrubber);
  return el("div", { class: "transport" }, rewind, back, play, forward, timeline, speed);
}
