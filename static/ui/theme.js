/** Light or dark: as the system is, until the user chooses. The colours are in styles/theme.css. */

import { Signal } from "../lib/signal.js";
import { iconButton } from "./icons.js";

const STORED = "boundarylab-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
export const theme = new Signal("");

/** @param {string} name */
function apply(name) {
  document.documentElement.dataset.theme = name;
  theme.set(name);
}

/**
 * The stored choice, after storing a new one if given. A browser may forbid storage.
 * @param {string} [name]
 */
function remember(name) {
  try {
    if (name) localStorage.setItem(STORED, name);
    return localStorage.getItem(STORED);
  } catch {
    return name;
  }
}

const follow = () => apply(remember() ?? (systemIsDark.matches ? "dark" : "light"));
systemIsDark.addEventListener("change", follow);
follow();

export const themeButton = () =>
  iconButton("theme", "Switch between light and dark", () => {
    remember(theme.value === "dark" ? "light" : "dark");
    apply(theme.value === "dark" ? "light" : "dark");
  });
