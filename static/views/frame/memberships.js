import { dots } from "../../plot/marks.js";
import { classColour, classShape, colour } from "../../plot/palette.js";

/** @type {import("./index.js").Renderer<Api.Views["memberships"]>} */
export const memberships = {
  /** A halo, around the grey point, in the colour and shape of its guessed class. */
  scene({ label, rows, class_index }, _, sample) {
    const halos = rows.map((row, i) => {
      const [x, y] = sample.positionOf(row);
      return { x, y, shape: classShape(class_index[i]), paint: () => colour(classColour(class_index[i])) };
    });
    return {
      marks: [dots(halos, { radius: 1.5 * sample.radius, edge: null })],
      keys: [{ label, shape: classShape(0), colour: classColour(0), hollow: true }],
    };
  },
};
