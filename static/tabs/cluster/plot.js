/** What the main plot shows in the Cluster tab, gliding from step to step, and the handles on it. */
import { el, fill } from "../../lib/dom.js";
import { along, clamp, shareOf } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { ARROWS, KEY_STEP } from "../../plot/gestures.js";
import { rings, words } from "../../plot/marks.js";
import { reducedMotion } from "../../ui/theme.js";
import { kMeansScene, mixtureScene } from "./clusters.js";
import { componentsOf } from "./components.js";
import { between } from "./geometry.js";

/** @import { ClusterState } from "./state.js" */

/**
 * @typedef {object} Handle
 * @property {string} label
 * @property {number[]} at
 * @property {(point: number[]) => void} move
 * @property {() => void} [drop]
 */

const GLIDE_MS = { kmeans: 260, pca: 480 };
export const LETTERS = "ABCDEFGH";

/**
 * Invisible buttons over what can be dragged, which the arrow keys move too.
 * @param {() => import("../../plot/surface.js").Window} window
 */
function handleLayer(window) {
  const element = el("div", { class: "handles" });
  /** @type {Handle[]} */
  let handles = [];
  /** @param {number} index */
  const button = (index) => {
    const handle = el("button", { type: "button" });
    let moved = false;
    /** @type {(across: number, up: number) => void} */
    const moveTo = (across, up) => {
      moved = true;
      handles[index].move([along(window().x, clamp(across, 0, 1)), along(window().y, clamp(up, 0, 1))]);
    };
    const drop = () => {
      if (moved) handles[index]?.drop?.();
      moved = false;
    };
    handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      if (handle.hasPointerCapture(pointerId))
        moveTo(shareOf([left, right], clientX), shareOf([bottom, top], clientY));
    });
    handle.addEventListener("keydown", (event) => {
      const [arrow, [x, y]] = [ARROWS[event.key], handles[index].at];
      if (!arrow) return;
      event.preventDefault();
      moveTo(shareOf(window().x, x) + KEY_STEP * arrow[0], shareOf(window().y, y) + KEY_STEP * arrow[1]);
    });
    for (const end of ["lostpointercapture", "click", "blur"]) handle.addEventListener(end, drop);
    return handle;
  };
  return {
    element,
    /** @param {Handle[]} list */
    show(list) {
      handles = list;
      if (element.children.length !== list.length) fill(element, ...list.map((_, index) => button(index)));
      for (const [index, { label, at }] of list.entries()) {
        const handle = /** @type {HTMLElement} */ (element.children[index]);
        handle.ariaLabel = label;
        handle.style.cssText = `left: ${100 * shareOf(window().x, at[0])}%; bottom: ${100 * shareOf(window().y, at[1])}%`;
      }
    },
  };
}

/**
 * @param {ClusterState} experiment
 * @returns {HTMLElement} the handles, to lay over the plot
 */
export function drivePlot(experiment) {
  const { run, frame, featured, dragged, lettered, picture, angle, player } = experiment;
  const window = () =>
    featured.value?.window ?? experiment.window.value ?? run.value?.sample.home ?? { x: [0, 1], y: [0, 1] };
  const handles = handleLayer(window);
  /** The centres, or PCA's step, as last drawn; and the settings that they belong to. */
  let drawn = { spec: {}, values: /** @type {number[][]} */ ([]) };
  let animation = 0;

  /** @param {number[][]} values */
  function draw(values) {
    const [now, shown, details] = [run.value, frame.value, experiment.details];
    if (!now || !shown || !details) return;
    const { sample } = now;
    drawn = { spec: now.spec, values };
    let places = lettered.value
      .filter((i) => i in sample.data.train.x)
      .map((i) => sample.position(sample.data.train, i));
    /** @type {Handle[]} */
    let list = [];
    let scene;
    if (details.kind === "kmeans") {
      scene = kMeansScene(now, shown, values, Boolean(dragged.value), experiment.window.value ?? sample.home);
      // A place on the principal plane does not say where a centroid would be.
      list = (sample.axes.plane === "principal" ? [] : values).map((centre, k) => ({
        label: `Centroid ${k}. Arrow keys move it, and Enter starts from there`,
        at: sample.placeOf(centre),
        move(point) {
          player.pause();
          dragged.set(values.with(k, sample.movedTo(centre, point)));
        },
        drop: () => experiment.startAgain({ centers: dragged.value ?? values }),
      }));
    } else if (details.kind === "pca") {
      const components = componentsOf(sample, details);
      places = lettered.value.map((i) => components.points[i] ?? []);
      if (picture.value === "transformed") {
        scene = components.transformedScene(values[0][0]);
        const moved = lettered.value.length ? components.transformed(values[0][0]) : [];
        places = lettered.value.map((i) => moved[i] ?? []);
      } else if (picture.value === "axes") {
        const at = components.handle(angle.value, experiment.window.value ?? sample.home);
        scene = components.axesScene(angle.value, at);
        const move = (/** @type {number[]} */ point) => angle.set(components.angleTo(point));
        list = [{ label: "Turn the line", at, move }];
      } else scene = components.reconstructionScene();
    } else scene = mixtureScene(now, shown);
    const letters = places.flatMap((place, i) => [
      rings([place], 4.5, { colour: "plot", width: 9 }),
      rings([place], 9, { colour: "ink", width: 1.4 }),
      words(place, LETTERS[i], "center", 0.9),
    ]);
    // A place on the plot has a cluster only if the plot has every input.
    const probed = details.kind !== "pca" && details.centers[0].length === 2 && !dragged.value;
    featured.set({ ...scene, marks: [...scene.marks, ...letters], ...(probed && { probed }) });
    handles.show(list);
  }

  run.watch(() => run.value?.spec !== drawn.spec && dragged.set(null));
  experiment.trainer.problems.watch(() => dragged.set(null));
  effect([run, frame, experiment.window, dragged, lettered, picture, angle], () => {
    cancelAnimationFrame(animation);
    const details = experiment.details;
    if (!details || !frame.value || !run.value) return;
    const { sample } = run.value;
    /** @param {number[]} centre */
    const filled = (centre) => centre.map((value, column) => sample.filled(column, value));
    const target =
      details.kind === "kmeans" ? (dragged.value ?? details.centers.map(filled)) : [[frame.value.step]];
    const still = reducedMotion.matches || dragged.value || drawn.spec !== run.value?.spec;
    if (still || details.kind === "gaussian_mixture" || String(target) === String(drawn.values))
      return draw(target);
    const [from, began, duration] = [
      drawn.values,
      performance.now(),
      GLIDE_MS[details.kind] / player.speed.value,
    ];
    const tick = () => {
      const share = Math.min(1, (performance.now() - began) / duration);
      const eased = share * share * (3 - 2 * share);
      draw(share < 1 ? from.map((value, k) => between(value, target[k], eased)) : target);
      if (share < 1) animation = requestAnimationFrame(tick);
    };
    tick();
  });
  return handles.element;
}
