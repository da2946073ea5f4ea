/** Small parts of any panel. */
import { el } from "../lib/dom.js";

/**
 * A box that takes the room that is left, for surfaces and charts to fill.
 * @param {...Node} layers
 */
export const easel = (...layers) => el("div", { class: "easel" }, ...layers);

/** Words under a picture, about all of it or the part that is pointed at. */
export const remark = () => el("p", { class: "remark" });
