/** Work that no link holds, kept through a reload of this browser tab. */

const VERSION = 1;

/**
 * Stores a value whenever the page goes out of sight, as it does before a reload.
 * @param {string} name
 * @param {() => unknown} current gives the value
 * @returns {Api.Setting} what was stored before this page was loaded, or undefined
 */
export function keepThroughReload(name, current) {
  const key = `boundarylab.${name}`;
  document.addEventListener("visibilitychange", () => {
    try {
      if (document.hidden)
        sessionStorage.setItem(key, JSON.stringify({ version: VERSION, value: current() }));
    } catch {
      // Without storage, the link still holds what is on screen.
    }
  });
  try {
    const stored = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    // A value with no version around it was stored by release 0.1.0.
    return stored.version === VERSION ? stored.value : "kind" in stored ? stored : undefined;
  } catch {
    return undefined;
  }
}
