/** A pinned model: trained on the same data as the present one, and shown beside it at the same point of training. */
import { online } from "../api/connection.js";
import { el, fill, setText } from "../lib/dom.js";
import { capitalized, chosen, errorFormat, sentence } from "../lib/format.js";
import { isObject, same } from "../lib/objects.js";
import { effect, Signal } from "../lib/signal.js";
import { isBlank } from "../own/source.js";
import { Surface } from "../plot/surface.js";
import { differences } from "../settings/leaves.js";
import { completed, settingsOf } from "../settings/schema.js";
import { BadLink } from "../shell/link.js";
import { MEASURES } from "./errors.js";
import { SEED } from "./experiment.js";
import { modelScene } from "./stage.js";
import { timeAxis } from "./time-axis.js";
import { Trainer } from "./trainer.js";

/** @import { Experiment } from "./experiment.js" */
/** @import { Run } from "./trainer.js" */

/**
 * For each step of the pinned run, the step of the present one at which it is shown: the same step if both
 * count the same thing, else the same share of the timeline.
 * @param {Run} pinned
 * @param {Run} present
 * @returns {(step: number) => number}
 */
export function inStep(pinned, present) {
  if (pinned.frames[0]?.step_name === present.frames[0]?.step_name) return (step) => step;
  const [from, to] = [timeAxis(pinned), timeAxis(present)];
  return (step) => to.stepAt(from.shareAt(step));
}

export class Pin {
  trainer = new Trainer();
  /** Null while nothing is pinned, and until the pinned model has met the present data. */
  run = new Signal(/** @type {Run | null} */ (null));
  frame = new Signal(/** @type {Api.Fit | null} */ (null));

  #experiment;

  /** @param {Experiment} experiment */
  constructor(experiment) {
    this.#experiment = experiment;
    const { run, frame, spec, window, visible } = experiment;
    /** The pinned model and its seed, as the link holds them. */
    this.saved = experiment.freeOption(
      "pin",
      /** @type {Api.Settings | null} */ (null),
      (value) => value === null || Boolean(this.#spec(value)),
    );

    /** @type {unknown} */
    let asked = null;
    online.watch(() => {
      asked = this.trainer.unfinished ? null : asked;
    });
    effect([this.saved, spec, window, visible, online], () => {
      const wanted = visible.value ? this.#spec(this.saved.value) : null;
      const request = wanted && !isBlank(wanted.data) && experiment.request(wanted);
      const axes = experiment.axesOf(spec.value);
      if (same({ request, axes, window: window.value }, asked)) return;
      asked = { request, axes, window: window.value };
      if (request) this.trainer.train(request, axes, window.value, true);
      else this.trainer.stop();
    });
    const { filming } = experiment.trainer;
    effect([filming, this.run], () => filming.value && this.run.value && this.trainer.film());
    effect([this.saved, this.trainer.run, run], () => {
      const own = this.trainer.run.value;
      const wanted = this.#spec(this.saved.value);
      const matches =
        own && wanted && same(own.spec, { ...experiment.request(wanted), data: run.value?.spec.data });
      this.run.set(matches ? own : null);
    });
    effect([this.run, run, frame], () => {
      const [own, present, now] = [this.run.value, run.value, frame.value];
      if (!own || !present || now?.status !== "running")
        return this.frame.set(own?.final ?? own?.frames.at(-1) ?? null);
      const shownAt = inStep(own, present);
      const frames = own.frames.filter(({ sketch }) => !sketch);
      this.frame.set(frames.findLast(({ step }) => shownAt(step) <= now.step) ?? frames[0] ?? own.final);
    });
  }

  toggle() {
    const { model, seed } = this.#experiment.spec.value;
    this.saved.set(this.saved.value ? null : { model, seed });
  }

  /** The settings in which the present model differs from the pinned one. */
  differences() {
    const [experiment, pinned] = [this.#experiment, this.#spec(this.saved.value)];
    if (!pinned) return [];
    const specs = [experiment.request(), experiment.request(pinned)];
    const seeds =
      specs[0].seed === specs[1].seed
        ? []
        : [{ title: "Seed", texts: specs.map(({ seed }) => chosen(seed)) }];
    return [...differences(experiment.entries.model, specs[0].model, specs[1].model), ...seeds];
  }

  /**
   * The pinned model on the present data; null if a link gave something else.
   * @param {Api.Setting} saved
   */
  #spec(saved) {
    if (!isObject(saved)) return null;
    try {
      const entry = this.#experiment.entry("model", saved.model?.kind ?? null);
      const model = completed(settingsOf("model", entry), saved.model);
      return { ...this.#experiment.spec.value, model, seed: completed(SEED, saved.seed) };
    } catch (error) {
      if (error instanceof BadLink) return null;
      throw error;
    }
  }
}

/**
 * @param {string} title
 * @param {string[]} texts
 * @param {string} [look]
 */
const tableRow = (title, texts, look) =>
  el("tr", { class: look }, el("th", { scope: "row" }, title), ...texts.map((text) => el("td", {}, text)));

/**
 * The masthead's button, and what a pin adds to the stage: the second plot, and a table of the two runs.
 * @param {Experiment} experiment
 * @param {Pin} pin
 */
export function pinParts(experiment, pin) {
  const title = "Keep this model beside the next ones, on the same data";
  const button = el("button", { type: "button", title, onclick: () => pin.toggle() });
  const surface = new Surface("The same data, and the pinned model's predictions.", [
    "pinned",
    "pinned-points",
  ]);
  const [problem, names] = [el("p", { class: "problem", role: "alert" }), [el("span"), el("span")]];
  const [settings, errors] = [el("tbody"), el("tbody")];
  const heads = ["Now", "Pinned"].map((name) => el("th", { scope: "col" }, name));
  const parts = [
    el("h2", { class: "pin-name now" }, "Now", names[0]),
    el("h2", { class: "pin-name" }, "Pinned", names[1]),
    el("div", { class: "pin-plot" }, surface.element, problem),
    el(
      "div",
      { class: "pin-table" },
      el("table", { class: "scores" }, el("thead", {}, el("tr", {}, el("td"), ...heads)), errors, settings),
    ),
  ];

  effect([pin.saved, experiment.spec], () => {
    setText(button, pin.saved.value ? "Unpin" : "Pin");
    for (const part of parts) part.hidden = !pin.saved.value;
    parts[0].parentElement?.classList.toggle("pinning", Boolean(pin.saved.value));
    if (!pin.saved.value) return;
    const rows = pin.differences().map(({ title, texts }) => tableRow(title, texts, "difference"));
    const none = el(
      "tr",
      {},
      el(
        "td",
        { colspan: 3, class: "hint" },
        "The settings are the same. Change one, or choose another model.",
      ),
    );
    fill(settings, ...(rows.length ? rows : [none]));
  });
  effect([pin.trainer.problems], () =>
    setText(problem, pin.trainer.problems.value.map(({ msg }) => sentence(msg)).join(" ")),
  );

  /** @type {unknown} */
  let dotted = null;
  effect([pin.frame, pin.run, experiment.run, experiment.frame, experiment.window, pin.saved], () => {
    if (!pin.saved.value) return;
    const [run, frames] = [pin.run.value, [experiment.frame.value, pin.frame.value]];
    for (const [i, frame] of frames.entries()) {
      const stepped = frame && [experiment.run.value, run][i]?.frames[0]?.status === "running";
      setText(names[i], stepped ? `${capitalized(frame.step_name)} ${chosen(frame.step)}` : "");
    }
    const rows = MEASURES.slice(0, 3).flatMap(({ label, error }) => {
      const values = frames.map((frame) => (frame ? error(frame.metrics) : undefined));
      const texts = values.map((value) => (value === undefined ? "–" : errorFormat(experiment.task)(value)));
      return values[0] === undefined ? [] : [tableRow(`${label} error`, texts)];
    });
    fill(errors, ...rows);
    surface.element.classList.toggle("stale", !run);
    if (!run || !frames[1]) return;
    const points = run.sample === dotted ? null : { "pinned-points": run.sample.points().marks };
    surface.draw(
      { pinned: modelScene(run, frames[1]).marks, ...points },
      experiment.window.value ?? run.sample.home,
    );
    dotted = run.sample;
  });
  return { button, parts };
}
