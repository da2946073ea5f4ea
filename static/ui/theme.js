/** Light or dark: as the system is, until the user chooses. The colours are in styles/theme.css. */

import { storedText, storeText } from "../lib/local-storage.js";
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

const follow = () => apply(storedText(STORED) ?? (systemIsDark.matches ? "dark" : "light"));
systemIsDark.addEventListener("change", follow);
follow();

export const themeButton = () =>
  iconButton("theme", "Switch between light and dark", () => {
    storeText(STORED, theme.value === "dark" ? "light" : "dark");
    follow();
  });
