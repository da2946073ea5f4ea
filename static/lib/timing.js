/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal] ends the wait early
 */
export const sleep = (milliseconds, signal) =>
  new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    signal?.addEventListener("abort", resolve);
  });

/** @param {() => void} work for when the next frame has been painted */
export const afterPaint = (work) => requestAnimationFrame(() => setTimeout(work));

/**
 * Runs `work` at most once in each interval. The last call is never lost.
 * @param {number} milliseconds
 * @param {() => void} work
 * @param {number} patience the least wait, for work that should not hold up the main plot's next paint
 */
export function throttle(milliseconds, work, patience = 0) {
  let due = 0;
  let queued = false;
  return () => {
    if (queued) return;
    queued = true;
    setTimeout(
      () => {
        queued = false;
        work();
        due = performance.now() + milliseconds;
      },
      Math.max(patience, due - performance.now()),
    );
  };
}
