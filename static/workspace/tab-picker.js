/** The masthead's tabs: a few by name, and the labs in a menu. */

import { online } from "../api/connection.js";
import { el, newId, setText } from "../lib/dom.js";
import { choices } from "../ui/choices.js";
import { icon } from "../ui/icons.js";

/**
 * @param {import("./router.js").Tab[]} tabs
 * @param {(id: string) => void} onChoose
 */
export function tabPicker(tabs, onChoose) {
  const options = tabs.filter(({ lab }) => !lab).map(({ id, title }) => ({ value: id, title }));
  const named = choices("Kind of problem", "tabs", options, onChoose);
  const labs = tabs.filter(({ lab }) => lab);
  const menu = el("div", { id: newId(), class: "lab-menu", popover: true });
  const items = labs.map(({ id, title, lab, load }) => {
    const attributes = { type: "button", value: id, popovertarget: menu.id, onclick: () => onChoose(id) };
    // Its code is on the way by the time of the click. A failure has its own notice.
    const approach = () => online.value && load().catch(() => {});
    const ahead = { onpointerenter: approach, onfocus: approach };
    return el("button", { ...attributes, ...ahead }, el("b", {}, title), " ", el("span", {}, lab));
  });
  menu.append(...items);
  const label = el("span", {}, "Labs");
  const opener = el("button", { type: "button", id: "labs", popovertarget: menu.id }, label, icon("down"));
  menu.addEventListener("beforetoggle", () => {
    const { left, bottom } = opener.getBoundingClientRect();
    menu.style.cssText = `--left: ${left + scrollX}px; top: ${bottom + scrollY}px`;
  });
  return {
    elements: [named.element, opener, menu],
    /** @param {string} id */
    show(id) {
      const lab = labs.find((tab) => tab.id === id);
      named.show(id);
      setText(label, lab?.title ?? "Labs");
      opener.ariaLabel = lab ? `Labs: ${lab.title}` : "Labs";
      opener.classList.toggle("current", Boolean(lab));
      for (const item of items) item.ariaCurrent = item.value === id ? "page" : null;
    },
  };
}
