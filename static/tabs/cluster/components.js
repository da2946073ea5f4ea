/** How PCA looks on the plot: its axes, the points rebuilt from it, and the points transformed by it. */
import { along, clamp, extent, padded } from "../../lib/numbers.js";
import { dots, rings, segments, through } from "../../plot/marks.js";
import { classShape, colour } from "../../plot/palette.js";
import { between, covarianceOf, direction, dot } from "./geometry.js";

/** @import { Window } from "../../plot/surface.js" */
/** @import { Sample, Scene } from "../../plot/sample.js" */

export const AXES = [
  { colour: "bias", width: 3.6 },
  { colour: "variance", width: 3.6 },
];
export const TURNED = { colour: "validation", width: 2 };
const DROP = { colour: "ink", width: 0.8, opacity: 0.22 };
const CIRCLE = classShape(0);
/** The handle that turns the line is this many standard deviations from the mean. */
const DEVIATIONS = 2;
/** So are the arrows' tips, unless one would leave the plot: both arrows take the longest of these that fits. */
const LENGTHS = [DEVIATIONS, 1.5, 1];
/** The share of the plot that the handle keeps between itself and the edge. */
const MARGIN = 0.06;

/**
 * @param {number[][]} points
 * @param {number} radius
 * @param {string} name their colour
 */
const cloud = (points, radius, name, opacity = 1) =>
  dots(
    points.map(([x, y]) => ({ x, y, shape: CIRCLE, paint: () => colour(name) })),
    { radius, opacity },
  );

/**
 * A line from each point to its partner.
 * @param {number[][]} from
 * @param {number[][]} to
 */
const drops = (from, to) =>
  segments(
    from.map((point, i) => [...point, ...to[i]]),
    DROP,
  );

/**
 * The training points as PCA was given them, and which two of their features are plotted. A plotted column of
 * categories is shown by its first indicator, and a logged one by its logarithm: then the plot has other axes.
 * @param {Sample} sample
 * @param {string[]} names of the features, unless those are just the columns
 */
function featuresOf(sample, names) {
  const { axes, columns, data } = sample;
  /** @type {ReturnType<Sample["axes"]["featureOf"]>[]} */
  const features = names.length
    ? names.map((name) => axes.featureOf(name))
    : data.train.x[0].map((_, column) => ({ column }));
  const rows = data.train.x.map((x) =>
    features.map(({ column, log, category }) => {
      if (category !== undefined) return Number(x[column] === category);
      const value = sample.filled(column, x[column]);
      return log ? log(value) : value;
    }),
  );
  const plotted = columns.map((own) => features.findIndex(({ column }) => column === own));
  const changed = plotted.some((place) => features[place]?.log || features[place]?.category !== undefined);
  const [x, y] = plotted.map((place) => padded(extent(rows.map((row) => row[place] ?? 0)), 0.25));
  const plane = changed ? { window: { x, y }, names: plotted.map((place) => names[place] ?? "") } : {};
  return { rows, plotted, plane };
}

/** One fit's geometry. PCA works on offsets from the mean, in units of `scale`; the plot is in the user's units. */
export class Components {
  /** @type {Window[]} */
  #windows;
  /** @type {number[]} */
  #plotted;
  /** @type {Pick<Scene, "window" | "names">} */
  #plane;

  /**
   * @param {Sample} sample
   * @param {Api.Details["pca"]} details
   */
  constructor(sample, details) {
    const { mean, scale, components } = details;
    this.sample = sample;
    this.details = details;
    const { rows, plotted, plane } = featuresOf(sample, details.features);
    [this.#plotted, this.#plane] = [plotted, plane];
    this.points = rows.map((x) => this.#placeOf(x));
    const offsets = rows.map((x) => x.map((value, j) => (value - mean[j]) / scale[j]));
    this.centred = offsets.map((offset) => this.#placeOf(offset));
    this.scores = offsets.map((offset) => components.map((component) => dot(offset, component)));
    this.covariance = covarianceOf(this.centred);
    this.middle = this.#placeOf(mean);
    const [first, second = [0, 0]] = components;
    /** In a plane, the points are turned but never mirrored, so the second component may point down. */
    this.sign = mean.length === 2 && first[0] * second[1] < first[1] * second[0] ? -1 : 1;
    /** Of the axes of the turned points. */
    this.names = ["PC 1", this.sign < 0 ? "−PC 2" : "PC 2"];
    const reach = [0, 2].flatMap((step) => this.transformed(step).flat());
    const half = 1.08 * reach.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
    const steady = half > 1 && half < 8 ? Math.max(half, 3.4) : null;
    this.#windows = [steady ?? half, steady ?? 3.4].map((side) => ({ x: [-side, side], y: [-side, side] }));
  }

  /** @param {number[]} values a number for each feature, of which this gives those that are plotted */
  #placeOf(values) {
    return this.#plotted.map((feature) => values[feature] ?? 0);
  }

  /**
   * Where an offset in the plotted inputs lies on the plot.
   * @param {number[]} offset
   */
  at(offset, length = 1) {
    const scale = this.#placeOf(this.details.scale);
    return this.middle.map((centre, axis) => centre + length * offset[axis] * scale[axis]);
  }

  /** A second point on the line through the mean. @param {number} degrees */
  #tip(degrees) {
    const widest = Math.sqrt(Math.max(this.covariance[0][0], this.covariance[1][1])) || 1;
    return this.at(direction(degrees), DEVIATIONS * widest);
  }

  /**
   * The handle that turns the line. It moves towards the mean where it would leave the plot.
   * @param {number} degrees
   * @param {Window} window
   */
  handle(degrees, window) {
    const [tip, { x, y }] = [this.#tip(degrees), this.#plane.window ?? window];
    const shares = [x, y].map((range, axis) => {
      const reach = tip[axis] - this.middle[axis];
      return (along(range, reach < 0 ? MARGIN : 1 - MARGIN) - this.middle[axis]) / reach;
    });
    return between(this.middle, tip, Math.min(1, ...shares.filter((share) => share > 0)));
  }

  /** The direction from the mean to a place on the plot. @param {number[]} point */
  angleTo(point) {
    const [across, up] = this.#placeOf(this.details.scale).map(
      (unit, axis) => (point[axis] - this.middle[axis]) / unit,
    );
    return (Math.round((Math.atan2(up, across) * 180) / Math.PI) + 180) % 180;
  }

  /**
   * The points after so many of the steps centre, decorrelate and whiten, which may be partly done.
   * @param {number} steps
   */
  transformed(steps) {
    const { components, explained_variance: variances, scale } = this.details;
    const [centring, turning, whitening] = [0, 1, 2].map((done) => clamp(steps - done, 0, 1));
    // Standardizing has centred them already.
    const shift = scale.every((unit) => unit === 1) ? this.middle : [0, 0];
    const angle = scale.length === 2 ? turning * Math.atan2(components[0][1], components[0][0]) : null;
    const stretch = [0, 1].map((k) => (variances[k] ? variances[k] ** (-whitening / 2) : 1));
    return this.centred.map(([a, b], i) => {
      const turned =
        angle === null
          ? between([a, b], [this.scores[i][0], this.scores[i][1] ?? 0], turning)
          : [a * Math.cos(angle) + b * Math.sin(angle), b * Math.cos(angle) - a * Math.sin(angle)];
      return turned.map((value, axis) => value * stretch[axis] + (1 - centring) * shift[axis]);
    });
  }

  /**
   * @param {number} degrees
   * @param {number[]} handle
   * @returns {Scene}
   */
  axesScene(degrees, handle) {
    const [unit, { radius }] = [direction(degrees), this.sample];
    const shadows = this.centred.map((offset) => this.at(unit, dot(offset, unit)));
    const line = [-20, 20].map((share) => between(this.middle, this.#tip(degrees), share));
    const axes = this.#axes();
    return {
      marks: [
        drops(this.points, shadows),
        cloud(this.points, radius, "unlabelled"),
        through(line, TURNED),
        cloud(shadows, 0.6 * radius, TURNED.colour, 0.7),
        ...axes.marks,
        rings([handle], 5, { colour: "plot", width: 10 }),
        rings([handle], 10, { ...TURNED, width: 3.5 }),
      ],
      ...this.#plane,
      keys: [...axes.keys, { label: "Your line", howTo: "drag it", stroke: TURNED }],
    };
  }

  /** @returns {Scene} */
  reconstructionScene() {
    const { components, kept } = this.details;
    const plotted = [0, 1].map((axis) =>
      components.slice(0, kept).map((component) => this.#placeOf(component)[axis]),
    );
    const rebuilt = this.scores.map((scores) => this.at(plotted.map((parts) => dot(parts, scores))));
    const [axes, { radius }] = [this.#axes(), this.sample];
    return {
      marks: [
        drops(this.points, rebuilt),
        cloud(this.points, radius, "unlabelled"),
        ...axes.marks,
        cloud(rebuilt, 0.7 * radius, "fit"),
      ],
      ...this.#plane,
      keys: [...axes.keys, { label: `Reconstructed from ${kept}`, shape: CIRCLE, colour: "fit" }],
    };
  }

  /**
   * @param {number} steps
   * @returns {Scene}
   */
  transformedScene(steps) {
    const window = this.#windows[Number(steps > 2.5)];
    const cross = [
      through(
        [
          [window.x[0], 0],
          [window.x[1], 0],
        ],
        steps < 2 ? DROP : { ...AXES[0], width: 1.6 },
      ),
      through(
        [
          [0, window.y[0]],
          [0, window.y[1]],
        ],
        steps < 2 ? DROP : { ...AXES[1], width: 1.6 },
      ),
    ];
    return {
      marks: [...cross, cloud(this.transformed(steps), this.sample.radius, "point", 0.85)],
      keys: steps < 2 ? [] : AXES.map((stroke, k) => ({ label: `Component ${k + 1}`, stroke })),
      ...this.#plane,
      window,
      ...(steps >= 2 && { names: this.names }),
    };
  }

  /** @returns {Scene} */
  #axes() {
    const { components, explained_variance: variances } = this.details;
    const shown = components.slice(0, 2).filter((_, k) => variances[k]);
    const { x, y } = this.#plane.window ?? this.sample.home;
    /** @param {number} length in standard deviations */
    const tips = (length) =>
      shown.map((component, k) => this.at(this.#placeOf(component), length * Math.sqrt(variances[k])));
    /** @param {number[]} tip */
    const isInside = ([across, up]) => across === clamp(across, ...x) && up === clamp(up, ...y);
    const length = LENGTHS.find((one) => tips(one).every(isInside)) ?? Math.min(...LENGTHS);
    const marks = tips(length).flatMap((tip, k) => [
      through([this.middle, tip], { colour: "plot", width: 6.5 }),
      through([this.middle, tip], AXES[k]),
      rings([tip], 2.5, AXES[k]),
    ]);
    return { marks, keys: shown.map((_, k) => ({ label: `PC ${k + 1}, to ${length}σ`, stroke: AXES[k] })) };
  }
}

/** @type {WeakMap<Sample, Components>} */
const known = new WeakMap();

/**
 * Kept from frame to frame, since only the phase differs.
 * @param {Sample} sample
 * @param {Api.Details["pca"]} details
 */
export function componentsOf(sample, details) {
  const last = known.get(sample);
  const components = last?.details.kept === details.kept ? last : new Components(sample, details);
  known.set(sample, components);
  return components;
}
