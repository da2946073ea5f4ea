/** The choice of surface and of optimizers, and their settings. */

import { el, fill, newId, setText } from "../../lib/dom.js";
import { chosen } from "../../lib/format.js";
import { same } from "../../lib/objects.js";
import { effect } from "../../lib/signal.js";
import { swatch } from "../../plot/legend.js";
import { linkButton } from "../../ui/buttons.js";
import { choices } from "../../ui/choices.js";
import { iconButton } from "../../ui/icons.js";
import { form } from "../../ui/settings/form.js";
import { completed, settingsOf } from "../../ui/settings/schema.js";
import { sidebarOf } from "../../ui/settings/sidebar.js";
import { currentData } from "../../workspace/current-data.js";
import { lookOf, ruleName } from "./racers.js";
import { MOST_RACERS } from "./state.js";

/** @import { Field } from "../../ui/settings/schema.js" */
/** @import { OptimizeState } from "./state.js" */

/**
 * A group with only some of its settings.
 * @param {Field} group
 * @param {(field: Field) => unknown} keep
 */
const only = (group, keep) => ({ ...group, fields: group.fields?.filter(keep) ?? null });

/**
 * A group with these of its settings shown at once, in this order, and the others folded away.
 * @param {Field} group
 * @param {string[]} first
 */
function arranged(group, first) {
  const fields = (group.fields ?? []).map((field) => ({
    ...field,
    control: { ...field.control, primary: first.includes(field.name) },
  }));
  return { ...group, fields: fields.sort((a, b) => first.indexOf(a.name) - first.indexOf(b.name)) };
}

/** @param {OptimizeState} state */
function dataMenu(state) {
  const select = el("select", { id: newId() });
  select.addEventListener("change", () => {
    const current = currentData.value;
    state.chooseData(current?.kind === select.value ? current : { kind: select.value });
  });
  const help = "The points to fit. It follows the data of Classify and Regress.";
  const element = el(
    "div",
    { class: "setting", "data-path": "data.kind", "data-topic": "Data", "data-help": help },
    el("label", { for: select.id }, "Data"),
    select,
  );
  effect([state.settings, currentData], () => {
    const { surface, data } = state.spec.value;
    element.hidden = surface.kind !== "data";
    const offered = state.entries.data.filter(
      ({ kind, inputs }) => inputs || [data.kind, currentData.value?.kind].includes(kind),
    );
    if (offered.length !== select.length)
      fill(select, ...offered.map(({ kind, title }) => el("option", { value: kind }, title)));
    select.value = data.kind;
  });
  return element;
}

/** @param {OptimizeState} state */
function surfaceSection(state) {
  const { spec, fields, problems } = state;
  const options = state.entries.surface.map(({ kind, title, description }) => ({
    value: kind,
    title,
    help: description,
  }));
  const picker = choices("Surface", "pills", options, (kind) => state.chooseSurface(kind));
  picker.element.dataset.path = "surface.kind";
  const slot = el("div");

  const build = () => {
    const { surface, data } = spec.value;
    const drawn = only(settingsOf("data", state.entry("data")), ({ name }) =>
      ["n", "noise", "seed", "standardize"].includes(name),
    );
    const roots = [
      settingsOf("surface", state.entry("surface")),
      ...(surface.kind === "data" ? [arranged(drawn, ["n"])] : []),
      fields.steps,
    ];
    const built = form(
      roots,
      state.task,
      () => spec.value,
      (next) => state.change(next),
    );
    fill(slot, built.element);
    picker.show(surface.kind);
    return { kinds: [surface.kind, data.kind, state.task], ...built };
  };
  let shown = build();
  effect([state.settings, problems], () => {
    if (!same(shown.kinds, [spec.value.surface.kind, spec.value.data.kind, state.task])) shown = build();
    shown.show(spec.value, 2);
    shown.blame(problems.value);
  });
  return el(
    "section",
    { "data-part": "surface" },
    el("h2", {}, "Surface"),
    picker.element,
    dataMenu(state),
    slot,
  );
}

/** @param {OptimizeState} state */
function racerList(state) {
  const { spec, selected } = state;
  const name = newId();
  const rows = Array.from({ length: MOST_RACERS }, (_, index) => {
    const input = el("input", { type: "radio", name, onchange: () => selected.set(index) });
    const [title, summary] = [el("b"), el("small")];
    const remove = iconButton("close", "Remove", () => {
      if (index < selected.value) selected.set(selected.value - 1);
      state.change({ ...spec.value, optimizers: spec.value.optimizers.toSpliced(index, 1) });
      rows[selected.value].input.focus();
    });
    const label = el(
      "label",
      {},
      input,
      el("span", {}, swatch({ ...lookOf(index), label: "" }), title, summary),
    );
    return { element: el("div", {}, label, remove), input, title, summary, remove };
  });
  effect([state.settings, selected], () => {
    const { optimizers, surface } = spec.value;
    for (const [index, { element, input, title, summary, remove }] of rows.entries()) {
      const racer = optimizers[index];
      element.hidden = !racer;
      if (!racer) continue;
      const batch = surface.kind === "data" && racer.batch_size && `batch ${chosen(racer.batch_size)}`;
      const parts = [racer.schedule !== "constant" && racer.schedule, batch, chosen(racer.learning_rate)];
      setText(title, ruleName(state, racer));
      setText(summary, parts.filter(Boolean).join(" · "));
      input.checked = index === selected.value;
      remove.disabled = optimizers.length === 1;
      remove.title = remove.ariaLabel = `Remove ${index + 1}, ${title.textContent}`;
    }
  });
  const help = "Choose one to change it below, and to see its gradient, momentum and step sizes.";
  return el(
    "div",
    {
      class: "choices racers",
      role: "radiogroup",
      "aria-label": "Optimizers",
      "data-path": "optimizers",
      "data-topic": "Optimizers",
      "data-help": help,
    },
    ...rows.map(({ element }) => element),
  );
}

/** @param {OptimizeState} state */
function racerSection(state) {
  const { spec, selected, fields } = state;
  const onclick = () => {
    const { optimizers } = spec.value;
    const unused = Object.entries(state.rates()).find(([name]) =>
      optimizers.every(({ optimizer }) => optimizer !== name),
    );
    const added = unused
      ? completed(fields.racer, { optimizer: unused[0], learning_rate: unused[1] })
      : optimizers[selected.value];
    state.change({ ...spec.value, optimizers: [...optimizers, added] });
    selected.set(optimizers.length);
  };
  const add = linkButton("Add", onclick);

  const read = () => ({ optimizers: spec.value.optimizers[selected.value], seed: spec.value.seed });
  /** @param {ReturnType<typeof read>} next */
  const write = ({ optimizers: racer, seed }) =>
    state.change({ ...spec.value, seed, optimizers: spec.value.optimizers.with(selected.value, racer) });
  const racer = arranged(fields.racer, ["optimizer", "learning_rate", "batch_size", "schedule", "half_life"]);
  const forms = [[only(racer, ({ name }) => name !== "batch_size")], [racer, fields.seed]].map((roots) =>
    form(roots, "regression", read, write),
  );
  const slot = el("div");
  effect([state.settings, selected], () => {
    const shown = forms[Number(spec.value.surface.kind === "data")];
    if (shown.element.parentNode !== slot) fill(slot, shown.element);
    shown.show(read(), 2);
    add.disabled = spec.value.optimizers.length >= MOST_RACERS;
  });
  return el(
    "section",
    { "data-part": "optimizers" },
    el("div", { class: "toolbar" }, el("h2", {}, "Optimizers"), add),
    racerList(state),
    slot,
  );
}

/** @param {OptimizeState} state */
export function sidebar(state) {
  return sidebarOf(surfaceSection(state), racerSection(state));
}
