/** An ensemble's members as small plots. One that is pointed at or chosen takes the main plot. */
import { ask } from "../../api/client.js";
import { Requester } from "../../api/requester.js";
import { el, setText } from "../../lib/dom.js";
import { chosen, errorFormat } from "../../lib/format.js";
import { isIndexOrNull } from "../../lib/numbers.js";
import { effect, Signal } from "../../lib/signal.js";
import { gridOver } from "../../plot/grid.js";
import { together } from "../../plot/sample.js";
import { tilesFor } from "../../plot/tiles.js";
import { iconButton } from "../../ui/icons.js";
import { remark, say } from "../../ui/panel-parts.js";
import { inWords } from "../../ui/problems.js";
import { featurer } from "../../workspace/follow.js";
import { sizedDots, sizeKey } from "../frame/sized-rows.js";
import { rowsOf } from "./points.js";

/** @import { Sample } from "../../plot/sample.js" */

/** As many as the server draws at once. */
const PAGE = 12;
const REST_MS = 60;
const CURVE = { colour: "fit", width: 4 };

/**
 * @param {Sample} sample
 * @param {Api.Grid} cells
 * @param {number[]} map
 */
function smallMarks(sample, cells, map) {
  const grid = { ...cells, strength: null, [sample.classes ? "class_index" : "value"]: map };
  return sample.classes || sample.inputs > 1
    ? sample.field(grid, 1.5)
    : sample.outline(grid, "", CURVE).marks;
}

/**
 * @param {Sample} sample
 * @param {Api.Fit} frame of the member alone
 * @param {string} name
 */
function largeScene(sample, { grid, views }, name) {
  const drawn = views.find((view) => view.kind === "sized_rows");
  return together(
    { marks: grid ? sample.field(grid) : [], keys: [] },
    sample.outline(grid, name),
    drawn
      ? {
          marks: sizedDots(sample, drawn.rows, drawn.sizes, { scale: 1 }),
          keys: [sizeKey(drawn.label)],
        }
      : { marks: sample.points().marks, keys: [] },
  );
}

/** @type {import("./mount.js").InsideView["create"]} */
function create({ experiment, open, feed }) {
  const { run, frame, window } = experiment;
  const picked = experiment.freeOption("member", /** @type {number | null} */ (null), isIndexOrNull);
  experiment.player.uses.watch(() => picked.set(null));
  const [pointed, start] = [new Signal(/** @type {number | null} */ (null)), new Signal(0)];
  effect([picked], () => picked.value === null || start.set(picked.value - (picked.value % PAGE)));
  const options = (/** @type {import("../../workspace/trainer.js").Run} */ { sample }) => ({
    cells: sample.inputs > 1 ? 64 : 128,
    focus: { member: start.value },
    only: /** @type {const} */ ("last"),
  });
  const { viewFrame } = feed("members", options, [start]);

  const first = () => viewFrame.value?.view.first ?? 0;
  const tiles = tilesFor(PAGE, (place) =>
    picked.set(picked.value === first() + place ? null : first() + place),
  );
  for (const [place, { element }] of tiles.entries()) {
    element.addEventListener(
      "pointerenter",
      (event) => event.pointerType === "mouse" && pointed.set(first() + place),
    );
    element.addEventListener("pointerleave", () => pointed.set(null));
  }
  const grid = el("div", { class: "tiles members" }, ...tiles.map(({ element }) => element));
  const back = iconButton("back", "Earlier members", () => start.set(first() - PAGE));
  const on = iconButton("forward", "Later members", () => start.set(first() + PAGE));
  const [range, note] = [el("span"), remark()];
  const pager = el("span", { class: "stepper" }, back, range, on);

  effect([viewFrame], () => {
    if (!viewFrame.value) return;
    const { view, grid: cells, sample } = viewFrame.value;
    const maps = rowsOf(view.maps, view.names.length);
    grid.classList.toggle("few", view.count <= 3);
    grid.style.setProperty("--across", String(view.count > 6 ? 4 : Math.min(view.count, 3)));
    for (const [place, { element, surface, number, caption }] of tiles.entries()) {
      element.hidden = place >= maps.length;
      if (element.hidden) continue;
      const [name, numbered] = [view.names[place], /^\d+$/.test(view.names[place])];
      surface.draw({ only: smallMarks(sample, cells, maps[place]) }, window.value ?? sample.home);
      element.ariaLabel = `Member ${name}`;
      setText(number, numbered ? name : "");
      setText(caption, numbered ? "" : name);
    }
    pager.hidden = view.count <= PAGE;
    [back.disabled, on.disabled] = [view.first === 0, view.first + PAGE >= view.count];
    setText(range, `${chosen(view.first + 1)}–${chosen(view.first + maps.length)} of ${chosen(view.count)}`);
  });
  effect([viewFrame, picked, frame], () => {
    for (const [place, { element }] of tiles.entries()) {
      element.ariaPressed = String(picked.value === first() + place);
      element.classList.toggle("later", first() + place >= (frame.value?.step ?? 0));
    }
  });

  const [feature, requester, format] = [featurer(experiment), new Requester(), errorFormat(experiment.task)];
  effect([viewFrame, picked, pointed, open, window], () => {
    requester.stop();
    const member = pointed.value ?? picked.value;
    if (
      !open.value ||
      !run.value ||
      !viewFrame.value ||
      member === null ||
      member >= viewFrame.value.view.count
    ) {
      say(note, "", "Point at a member to see it large, and click to keep it.");
      return feature(null);
    }
    const { spec, sample } = run.value;
    requester.run(
      async (signal) => {
        await requester.debounce(signal, REST_MS);
        const request = { ...spec, grid: gridOver(window.value, sample.axes), member, until: member + 1 };
        /** @type {Api.Fit} */
        const alone = await ask("fit", request, signal);
        const { train, validation, true: truth } = alone.metrics;
        const elsewhere = truth
          ? `, ${format(truth.error)} true`
          : validation
            ? `, ${format(validation.error)} validation`
            : "";
        say(note, `Its error alone: ${format(train.error)} training${elsewhere}.`);
        feature(largeScene(sample, alone, `Member ${member + 1}`));
      },
      (problems) => {
        say(note, inWords(problems));
        feature(null);
      },
    );
  });
  return [grid, el("div", { class: "members-foot" }, note, pager)];
}

/** @type {import("./mount.js").InsideView} */
export const members = {
  title: "Members",
  help: "The models that the ensemble is made of, one by one.",
  create,
};
