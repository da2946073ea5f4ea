/** What the page says while the server is starting. */
import { compiling } from "../api/connection.js";
import { byId, el, setText } from "../lib/dom.js";
import { effect } from "../lib/signal.js";

/** In place of the page, until the server has sent its catalog. */
export function showNoServer() {
  setText(byId("splash-title"), "Waiting for the server");
  setText(byId("splash-text"), "It does not answer. The page opens as soon as it does.");
}

/**
 * Says why a picture is late, in its place. The stylesheet hides this on a tab that has its picture.
 * @param {import("../workspace/router.js").Router} router
 */
export function noteCompiling(router) {
  const note = el(
    "div",
    { class: "progress compiling", role: "status" },
    el("strong", {}, "Compiling this model"),
    el("progress", { "aria-label": "Compiling" }),
    el("span", {}, "This happens only once, and takes a few seconds."),
  );
  effect([compiling, router.shown], () => {
    const stage = compiling.value && router.shown.value?.element.querySelector(".stage");
    if (!stage) note.remove();
    else if (note.parentElement !== stage) stage.append(note);
  });
}
