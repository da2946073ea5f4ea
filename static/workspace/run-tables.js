/** The numbers behind the plot and the curves, for export. */
import { addExportTable } from "../ui/export-tables.js";
import { MEASURES } from "./errors.js";
import { hasRoundedValues, makeExact } from "./exact-values.js";

/**
 * Every point, with the split that it is in.
 * @param {import("../plot/sample.js").Sample} sample
 * @param {string[]} [names] of the inputs and then the target
 */
function pointRows({ data, axes }, names = []) {
  const heading = names.includes("split") ? "split (Boundary Lab)" : "split";
  return /** @type {const} */ (["train", "validation", "test"]).flatMap(
    (split) =>
      data[split]?.x.map((inputs, i) => ({
        ...Object.fromEntries(axes.cellsOf(inputs).map((value, j) => [names[j] ?? `x${j + 1}`, value])),
        ...(data[split]?.y && { [names[inputs.length] ?? "y"]: data[split].y[i] }),
        [heading]: split,
      })) ?? [],
  );
}

/**
 * @param {Api.Fit} frame
 * @param {import("../plot/axes.js").Axes} axes
 */
function cellRows({ grid, classes }, axes) {
  const predictions = grid?.class_index ?? grid?.value;
  if (!grid || !predictions) return null;
  const [across, up] = [grid.x, grid.y].map((places, axis) => {
    const column = axes.columns[axis];
    return places && axes.categories[column]
      ? Array.from(places, (place) => axes.text(column, place, [0, 1]))
      : places;
  });
  return Array.from(predictions, (value, cell) => ({
    across: across?.[cell % grid.size],
    ...(up && { up: up[Math.floor(cell / grid.size)] }),
    prediction: classes?.[value] ?? value,
  }));
}

/**
 * The test split is left out: it is sealed.
 * @param {Api.Fit} frame
 */
function errorRow({ step, step_name, metrics }) {
  const columns = MEASURES.flatMap(({ label, error, loss }) => [
    [`${label} error`, error(metrics)],
    [`${label} loss`, loss?.(metrics)],
  ]);
  return {
    [step_name]: step,
    ...Object.fromEntries(columns.filter(([, value]) => typeof value === "number")),
  };
}

/**
 * @param {HTMLElement} element
 * @param {import("./experiment.js").Experiment} experiment
 */
export function addRunTables(element, { run, frame }) {
  addExportTable(
    element,
    "Points",
    () =>
      run.value &&
      pointRows(
        run.value.sample,
        run.value.spec.data.kind === "points" || run.value.sample.axes.tabular
          ? run.value.sample.axes.headings
          : [],
      ),
  );
  addExportTable(
    element,
    "Predictions over the plot",
    () => frame.value && run.value && cellRows(frame.value, run.value.sample.axes),
    () => {
      const [shown, now] = [frame.value, run.value];
      if (!shown || !now || !hasRoundedValues(shown)) return null;
      return async () => {
        await makeExact(now, shown);
        return cellRows(shown, now.sample.axes) ?? [];
      };
    },
  );
  addExportTable(element, "Errors", () => run.value?.frames.map(errorRow));
}
