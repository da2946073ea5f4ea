import { byId, setText } from "../lib/dom.js";

/**
 * Says what the server is doing before it can compute.
 * @param {Api.Health | null} health
 */
export function showStartUp(health) {
  let [title, text] = ["Waiting for the server", "It does not answer. The page opens as soon as it does."];
  if (health?.compiling) {
    title = "Compiling the kernels";
    text = "First start only. The models are being turned into machine code, which can take a minute.";
  } else if (health) {
    [title, text] = ["Starting", ""];
  }
  setText(byId("splash-title"), title);
  setText(byId("splash-text"), text);
  if (health) byId("splash-progress").setAttribute("value", String(health.progress));
  else byId("splash-progress").removeAttribute("value");
}
