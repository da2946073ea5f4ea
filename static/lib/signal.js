/**
 * A value that others can watch. Values are replaced, never changed in place.
 * @template T
 */
export class Signal {
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    if (Object.is(value, this.value)) return;
    this.value = value;
    for (const watcher of this.#watchers) watcher();
  }

  /** @param {() => void} watcher called after each change */
  watch(watcher) {
    this.#watchers.push(watcher);
  }
}

/**
 * Runs `react` soon, and again after any of the signals changes: once for changes made together.
 * @param {{watch(watcher: () => void): void}[]} signals
 * @param {() => void} react
 */
export function effect(signals, react) {
  let queued = false;
  const queue = () => {
    if (queued) return;
    queued = true;
    queueMicrotask(() => {
      queued = false;
      react();
    });
  };
  for (const signal of signals) signal.watch(queue);
  queue();
}
