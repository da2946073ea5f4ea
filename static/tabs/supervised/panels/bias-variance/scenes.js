/** The study as pictures: the replicates' fits, or where each term lies. */
import { extent } from "../../../../lib/numbers.js";
import { valueField } from "../../../../plot/fields.js";
import { band, curve, lines } from "../../../../plot/marks.js";
import { together } from "../../../../plot/sample.js";
import { lossFormat, termName } from "./terms.js";

/** @import { Sample, Scene } from "../../../../plot/sample.js" */

const REPLICATE = { colour: "variance", width: 1, opacity: 0.35 };
const BAND_OPACITY = 0.4;

/**
 * @param {Api.TermMaps} maps
 * @returns {Scene}
 */
function replicates({ boundaries, curves, x, size }) {
  const values = Array.from(curves ?? []);
  const fits = Array.from({ length: values.length / size }, (_, i) => values.slice(i * size, (i + 1) * size));
  const marks =
    boundaries?.map((boundary) => lines(boundary, REPLICATE)) ?? fits.map((y) => curve(x, y, REPLICATE));
  return { marks, keys: marks.length ? [{ label: `${marks.length} of the fits`, stroke: REPLICATE }] : [] };
}

/**
 * A term over one input, as a band in the units of y.
 * @param {Api.TermMaps} maps
 * @param {Api.Term} term
 * @param {Sample} sample
 * @returns {Scene}
 */
function termBand(maps, term, sample) {
  const [mean, values, truth] = [maps.main.value, maps[term], sample.data.truth];
  const centre = term === "variance" ? mean : truth?.size === maps.size && truth.value;
  if (!mean || !values || !centre) return together();
  /** @param {number} side */
  const edge = (side) => (/** @type {number} */ i) => centre[i] + side * Math.sqrt(Math.max(0, values[i]));
  const label = {
    noise: "Truth ± √noise",
    bias: "Mean − truth",
    variance: "Mean ± √variance",
    total: "Truth ± √total",
  }[term];
  const [low, high] = term === "bias" ? [edge(0), (/** @type {number} */ i) => mean[i]] : [edge(-1), edge(1)];
  return {
    marks: [band(maps.x, low, high, term, BAND_OPACITY)],
    keys: [{ label, stroke: { colour: term, width: 10, opacity: BAND_OPACITY } }],
  };
}

/**
 * A term over two inputs, as a map.
 * @param {Api.TermMaps} maps
 * @param {Api.Term} term
 * @param {Api.Loss} loss
 * @returns {Scene}
 */
function termMap(maps, term, loss) {
  const values = maps[term] ?? maps.disagreement;
  if (!values) return together();
  const [least, most] = extent(values);
  const signed = loss === "zero_one" && term === "variance" && least < 0;
  const top = Math.max(most, signed ? -least : 0) || 1;
  /** @type {Api.Range} */
  const range = [signed ? -top : 0, top];
  const colours = [...(signed ? ["negative"] : []), "plot", term === "total" ? "noise" : term];
  const ends = range.map((end) => lossFormat(loss)(end));
  return {
    marks: [valueField(maps, values, range, colours)],
    keys: [{ label: maps[term] ? termName(term, loss) : "Disagreement", colours, ends }],
  };
}

/**
 * @param {Api.Study} study
 * @param {"fits" | Api.Term} picture
 * @param {Sample} sample
 * @returns {Scene}
 */
export function studyScene({ grid: maps, loss }, picture, sample) {
  if (!maps) return together();
  const main = sample.outline(maps.main, loss === "zero_one" ? "Majority vote" : "Mean fit");
  if (picture !== "fits") {
    const term = sample.inputs === 1 ? termBand(maps, picture, sample) : termMap(maps, picture, loss);
    return together(term, main, sample.truth());
  }
  const field = { marks: sample.field(maps.main, 0.45), keys: [] };
  return together(field, replicates(maps), main, sample.truth());
}
