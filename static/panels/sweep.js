/** Errors, bias and variance across the values of one setting, or of two. Choosing a value loads it. */
import { Study } from "../api/study.js";
import { offerTable } from "../export/tables.js";
import { choices, menu } from "../lib/choices.js";
import { el, fill } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { same, withValue } from "../lib/objects.js";
import { effect, Signal } from "../lib/signal.js";
import { Chart, insideStyle } from "../plot/chart.js";
import { keyElement } from "../plot/legend.js";
import { valueText } from "../settings/leaves.js";
import { lossFormat } from "./bias-variance/terms.js";
import { follow } from "./follow.js";
import { studyStatus } from "./status.js";
import { axisOf, nameOf, SAMPLE_SIZE, standIn, sweepable } from "./sweep/axes.js";
import { columnStyles, curveFigure, MARGINS } from "./sweep/curve.js";
import { heatLayout, shade } from "./sweep/heat.js";
import { measuresOf } from "./sweep/measures.js";

/** @import { Experiment } from "../supervised/experiment.js" */
/** @import { Leaf } from "./sweep/axes.js" */

const REPLICATES = ["5", "20", "50", "200"];
const SHADES = { error: "Error", train_error: "Training", bias: "Bias", variance: "Variance" };

/** @param {unknown} value */
const isName = (value) => value === null || typeof value === "string";

/** @param {unknown} list */
const isValues = (list) =>
  list === null ||
  (Array.isArray(list) &&
    new Set(list).size === list.length &&
    list.every((value) => value === null || Number.isFinite(value)));

/**
 * One of the two settings that are swept: its menu, and the values that a link may give it.
 * @param {Experiment} experiment
 * @param {string} option
 * @param {string} label
 * @param {string} [none] what to call having no setting, if that is allowed
 */
function axis(experiment, option, label, none) {
  const name = experiment.freeOption(option, /** @type {string | null} */ (null), isName);
  const values = experiment.freeOption(
    `${option}_values`,
    /** @type {Api.SweptValue[] | null} */ (null),
    isValues,
  );
  const onchange = () => {
    values.set(null);
    name.set(element.value || null);
  };
  const element = el("select", { "aria-label": label, onchange });
  let listed = "";
  return {
    element,
    signals: [name, values],
    /** @param {Leaf[]} offered */
    among: (offered) => offered.find((leaf) => nameOf(leaf) === name.value),
    /** @param {Leaf} leaf */
    valuesOf: (leaf) => (nameOf(leaf) === name.value ? values.value : null),
    /**
     * @param {Leaf[]} offered
     * @param {Leaf} [leaf]
     */
    show(offered, leaf) {
      const groups = ["Model", "Data"].map((part) => {
        const own = offered.filter(({ path }) => path[0] === part.toLowerCase());
        return el(
          "optgroup",
          { label: part },
          ...own.map((one) => el("option", { value: nameOf(one) }, one.title)),
        );
      });
      if (listed !== String(offered.map(nameOf)))
        fill(
          element,
          none && el("option", { value: "" }, none),
          ...groups.filter((group) => group.firstChild),
        );
      listed = String(offered.map(nameOf));
      element.value = leaf ? nameOf(leaf) : "";
    },
  };
}

/**
 * A radio button over each value, or pair of values.
 * @param {Api.Sweep} sweep
 * @param {Leaf[]} leaves
 * @param {(values: Api.SweptValue[]) => void} load
 * @param {Signal<string | null>} pointed
 */
function picker(sweep, leaves, load, pointed) {
  const { values, second_values } = sweep;
  const pairs = values.flatMap((value) => second_values?.map((second) => [value, second]) ?? [[value]]);
  const options = pairs.map((pair) => ({
    value: JSON.stringify(pair),
    title: leaves
      .map((leaf, i) => `${leaf.title}${/\d$/.test(leaf.title) ? ":" : ""} ${valueText(leaf.field, pair[i])}`)
      .join(", "),
    content: el("span"),
  }));
  const group = choices("Value to load", second_values ? "heat" : "columns", options, (key) =>
    load(JSON.parse(key)),
  );
  const heat = second_values && heatLayout(sweep, leaves);
  const styles = heat ? heat.styles : columnStyles(values, leaves[0]);
  for (const [i, label] of group.element.querySelectorAll("label").entries()) {
    label.style.cssText = styles[i];
    label.onpointerenter = () => pointed.set(options[i].value);
  }
  group.element.onpointerleave = () => pointed.set(null);
  group.element.style.cssText = heat ? `grid-template: ${heat.template}` : insideStyle(MARGINS);
  const present = el("small", { class: "present" }, "now");
  group.element.append(...(heat ? heat.labels : [present]));
  /** @param {Api.Setting[]} now the values of the settings on the main plot */
  const show = (now) => {
    const place = axisOf(values, leaves[0])(now[0]);
    group.show(JSON.stringify(now));
    present.hidden = !(place >= 0 && place <= 1);
    present.style.left = `${100 * place}%`;
  };
  /** @param {Api.SweepRow} row */
  const optionOf = ({ value, second_value }) =>
    options[pairs.findIndex((pair) => pair[0] === value && (pair[1] ?? null) === second_value)];
  return { element: group.element, show, optionOf };
}

/** @type {import("./index.js").Panel["create"]} */
export function create(experiment, shown) {
  const first = axis(experiment, "sweep", "Setting to sweep");
  const second = axis(experiment, "sweep_against", "Second setting", "No second setting");
  const replicates = experiment.option("sweep_replicates", REPLICATES, "20");
  const shades = /** @type {(keyof typeof SHADES)[]} */ (Object.keys(SHADES));
  const shading = experiment.option("sweep_shading", shades);
  const size = experiment.option("sweep_size", ["small", "large"]);
  const pointed = new Signal(/** @type {string | null} */ (null));

  /** The settings that are swept, from among those on offer. */
  const plan = () => {
    const offered = sweepable(experiment);
    const leaf = first.among(offered) ?? offered[0];
    const others = offered.filter((other) => other !== leaf);
    const against = second.among(others);
    return { offered, others, leaves: against ? [leaf, against] : [leaf] };
  };
  /** @type {(leaves: Leaf[], values: Api.SweptValue[]) => typeof experiment.spec.value} */
  const specAt = (leaves, values) =>
    leaves.reduce(
      (spec, leaf, i) => (leaf === SAMPLE_SIZE ? spec : withValue(spec, leaf.path, values[i])),
      experiment.spec.value,
    );
  const request = ({ leaves } = plan()) => ({
    ...experiment.request(specAt(leaves, leaves.map(standIn))),
    parameter: nameOf(leaves[0]),
    values: first.valuesOf(leaves[0]),
    ...(leaves[1] && { second_parameter: nameOf(leaves[1]), second_values: second.valuesOf(leaves[1]) }),
    replicates: Number(replicates.value),
    sealed: true,
  });
  /** @type {Study<Api.Sweep>} */
  const study = new Study("sweep");
  const decisive = [...first.signals, ...second.signals, replicates];
  follow(study, experiment, shown, decisive, request);

  const chart = new Chart("Errors, bias and variance at each value of the setting", MARGINS, 40);
  const [slot, place, numbers] = [
    el("div"),
    el("p", { class: "sweep-place" }),
    el("dl", { class: "sweep-numbers" }),
  ];
  const results = el(
    "div",
    { class: "results" },
    el("div", { class: "sweep-plot" }, chart.element, slot),
    place,
    numbers,
  );
  const status = studyStatus(study, () => study.reset());
  const shadeMenu = menu("Shading", shading, shades, (name) => SHADES[name]);
  const enlarge = iconButton("enlarge", "Enlarge", () =>
    size.set(size.value === "large" ? "small" : "large"),
  );
  const element = el(
    "div",
    { class: "sweep" },
    el("div", { class: "toolbar" }, first.element, second.element, enlarge),
    results,
    el(
      "div",
      { class: "toolbar" },
      menu("Models", replicates, REPLICATES, (count) => `${count} models`),
      status.element,
      shadeMenu,
    ),
    status.notes,
  );

  /** @type {{frame: Api.Sweep, leaves: Leaf[], shading: string, cells: ReturnType<typeof picker>} | null} */
  let drawn = null;
  /** @type {(frame: Api.Sweep, leaves: Leaf[]) => NonNullable<typeof drawn>} */
  const draw = (frame, leaves) => {
    /** @type {(sweep: Api.Sweep, swept: Leaf[]) => unknown} */
    const layout = (sweep, swept) => [swept.map(nameOf), sweep.values, sweep.second_values];
    const kept = drawn && same(layout(drawn.frame, drawn.leaves), layout(frame, leaves)) ? drawn.cells : null;
    const load = (/** @type {Api.SweptValue[]} */ values) => {
      // Until an outdated picture is replaced, its settings may be those of another model.
      if (study.answers(request())) experiment.change(specAt(leaves, values));
    };
    const cells = kept ?? picker(frame, leaves, load, pointed);
    if (!kept) fill(slot, cells.element);
    chart.element.hidden = leaves.length > 1;
    if (leaves.length > 1) {
      const measures = measuresOf(frame);
      const measure = measures.find(({ name }) => name === shading.value) ?? measures[0];
      for (const cell of cells.element.querySelectorAll("span")) cell.replaceChildren();
      shade(frame, measure, (row) => cells.optionOf(row).content);
    } else chart.draw(() => curveFigure(frame, leaves[0]));
    return { frame, leaves, shading: shading.value, cells };
  };

  /** The numbers at the value that is pointed at; else at the best. @param {NonNullable<typeof drawn>} picture */
  const read = ({ frame, leaves, cells }) => {
    const best = frame.rows[frame.best ?? -1];
    const row = frame.rows.find((one) => cells.optionOf(one).value === pointed.value) ?? best;
    const hint =
      leaves.length > 1 ? `${leaves[0].title} across, ${leaves[1].title} up` : "Click a value to load it";
    const lead = row === best ? `★ Best${frame.status === "running" ? " so far" : ""}: ` : "";
    fill(
      place,
      row && el("b", { class: row === best && "best" }, lead, cells.optionOf(row).title),
      el("span", {}, row?.diverged ? `${row.diverged} of ${row.replicates} diverged` : hint),
    );
    const items = measuresOf(frame).map(({ name, label, stroke }) =>
      el(
        "div",
        {},
        el("dt", {}, keyElement({ label, stroke })),
        el("dd", {}, row ? lossFormat(frame.loss)(row[name] ?? 0) : "–"),
      ),
    );
    fill(numbers, ...items);
  };

  effect([study.frame, study.state, experiment.spec, shown, pointed, shading, size, ...decisive], () => {
    if (!shown.value) return;
    const [planned, frame] = [plan(), study.frame.value];
    const { offered, others, leaves } = planned;
    const current = frame?.rows.length && study.answers(request(planned)) ? frame : null;
    first.show(offered, leaves[0]);
    second.show(others, leaves[1]);
    element.dataset.state = study.state.value;
    element.classList.toggle("large", size.value === "large");
    enlarge.ariaPressed = String(size.value === "large");
    shadeMenu.hidden = leaves.length < 2;
    results.classList.toggle("stale", !current);
    const summary =
      leaves.length > 1
        ? `in each cell${current?.loss === "zero_one" ? ", in %" : ""}`
        : "at each value; bands: ± 1 standard error";
    status.show(current, current?.fits ?? 0, current?.planned_fits ?? 0, summary);
    if (!current) return;
    if (drawn?.frame !== current || drawn.shading !== shading.value) drawn = draw(current, leaves);
    drawn.cells.show(leaves.map(({ value }) => value));
    read(drawn);
  });
  effect([size, shown], () =>
    element.closest(".readings")?.classList.toggle("one-card", size.value === "large" && shown.value),
  );
  offerTable(element, "Sweep", () => {
    if (!drawn || !study.answers(request())) return null;
    const [across, up] = drawn.leaves.map(nameOf);
    return drawn.frame.rows.map(({ value, second_value, standard_error, ...measured }) => ({
      [across]: value,
      ...(up && { [up]: second_value }),
      ...measured,
      ...Object.fromEntries(
        Object.entries(standard_error).map(([name, error]) => [`${name} standard error`, error]),
      ),
    }));
  });
  return element;
}
