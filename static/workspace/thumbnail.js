import { ask } from "../api/client.js";
import { online, problemsOf } from "../api/connection.js";
import { gridRequest } from "../plot/grid.js";
import { Sample } from "../plot/sample.js";
import { Surface } from "../plot/surface.js";

/** A browser has six connections to a server. The pictures wait in these three queues, and leave the rest free. */
const queues = [0, 1, 2].map(() => /** @type {Promise<unknown>} */ (Promise.resolve()));

/** @param {() => unknown} work */
function inTurn(work) {
  queues.push(Promise.resolve(queues.shift()).then(work).catch(problemsOf).catch(reportError));
}

/**
 * A small picture of a dataset at its default settings.
 * @param {Api.Entry} entry
 */
export function thumbnail({ kind, inputs }) {
  const surface = new Surface("");
  const grid = { ...gridRequest(null, 2, 40), lines: false };
  const request = { data: { kind, n: inputs === 1 ? 50 : 130 }, grid, held_out: false };
  let drawn = false;
  const draw = async () => {
    const sample = new Sample(await ask("data", request));
    const { train, truth } = sample.data;
    const isSurface = truth?.value && sample.inputs === 2;
    const points = isSurface ? [] : [sample.dots(train, { radius: 5, edge: null })];
    surface.draw({ only: [...(truth ? sample.field(truth, 0.45) : []), ...points] }, sample.home);
    drawn = true;
  };
  const attempt = () => inTurn(() => online.value && !drawn && draw());
  const observer = new IntersectionObserver((changes) => {
    if (!changes.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    online.watch(attempt);
    // The main plot's requests go first.
    setTimeout(attempt, 100);
  });
  observer.observe(surface.element);
  return surface.element;
}
