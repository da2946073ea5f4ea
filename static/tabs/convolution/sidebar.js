/** The settings of the training images, the networks and the picture. */
import { el } from "../../lib/dom.js";
import { effect } from "../../lib/signal.js";
import { form } from "../../ui/settings/form.js";
import { sidebarOf } from "../../ui/settings/sidebar.js";
import { SIDE } from "./state.js";
import { INK, tiles } from "./tiles.js";

/** @param {import("./state.js").ConvolutionState} state */
export function sidebar(state) {
  const { spec, picture, run, problems, settings } = state;
  const [images, networks] = [[settings.shapes], [settings.filters, settings.training, settings.seed]].map(
    (roots) =>
      form(
        roots,
        "classification",
        () => spec.value,
        (next) => state.change(next),
      ),
  );
  const shift = form(
    [state.pictureField],
    "classification",
    () => ({ picture: picture.value }),
    (next) => state.show(next.picture),
  );
  const samples = tiles("Some of the training images", INK);
  samples.element.classList.add("samples");

  effect([spec, problems], () => {
    for (const part of [images, networks]) {
      part.show(spec.value, 2);
      part.blame(problems.value);
    }
  });
  effect([picture], () => shift.show({ picture: picture.value }, 2));
  effect([run], () => {
    const first = run.value?.frames[0].samples;
    if (first) samples.show(first, first.length / SIDE ** 2, [0, 1]);
  });

  return sidebarOf(
    el(
      "section",
      { "data-part": "shapes" },
      el("h2", {}, "Training images"),
      samples.element,
      images.element,
    ),
    el("section", { "data-part": "networks" }, el("h2", {}, "Networks"), networks.element),
    el("section", { "data-part": "picture" }, el("h2", {}, "Input"), shift.element),
  );
}
