/** The settings of the training images, the networks and the picture. */
import { el } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { form } from "../settings/form.js";
import { sidebarOf } from "../settings/sidebar.js";
import { SIDE } from "./state.js";
import { INK, tiles } from "./tiles.js";

/** @param {import("./state.js").Classroom} room */
export function sidebar(room) {
  const { spec, picture, run, problems, settings } = room;
  const [images, networks] = [[settings.shapes], [settings.filters, settings.training, settings.seed]].map(
    (roots) =>
      form(
        roots,
        "classification",
        () => spec.value,
        (next) => room.change(next),
      ),
  );
  const shift = form(
    [room.pictureField],
    "classification",
    () => ({ picture: picture.value }),
    (next) => room.show(next.picture),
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
