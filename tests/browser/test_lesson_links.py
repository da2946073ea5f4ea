"""A lesson's page, as the first thing that is opened and with animation on, shows what its author set."""

import pytest
from playwright.sync_api import expect

from server.lessons.library import COURSE, read_folders
from server.lessons.playground import opened
from server.lessons.settings import Setting
from server.lessons.tabs import TABS

SHARES = 4  # of the course, so that several workers can take one each
# Charts and studies take most of the time, and do not decide what a page opens with.
STUDIES = "api/(bias-variance|sweep|cross-validate|advise)"
MODULES = """const main = document.querySelector("script[type=module]").src;
  const modules = (...paths) => Promise.all(paths.map((path) => import(new URL(path, main))));"""
# Loading the whole page for each state would take minutes. A new workspace, as the router makes it, is as fresh.
OPEN_AFRESH = """async (states) => {
  MODULES
  const [{ TABS }, { Signal }, { same }, { ask }, { Layout, splitLayout }, { Experiment }] = await modules(
    "tabs/index.js", "lib/signal.js", "lib/objects.js", "api/client.js", "workspace/layout.js",
    "workspace/experiment.js");
  const [catalog, later, send, nothing, faults] = [await ask("catalog"), setTimeout, fetch, () => {}, []];
  window.setTimeout = (work, delay) => later(work, delay < 500 ? 0 : delay); // Nobody is moving a control.
  const answers = new Map(); // Pages that differ only in their panels ask for the same runs.
  window.fetch = async (address, { signal, ...options }) => {
    const key = address + options.body;
    if (!answers.has(key)) answers.set(key, send(address, options));
    return (await answers.get(key)).clone();
  };
  const [{ loadRealIn }] = await modules("workspace/own-data/real.js");
  await loadRealIn(Object.values(states), catalog);
  const [saved, offered, { option }] = [{}, {}, Experiment.prototype];
  Experiment.prototype.option = function (name, allowed, fallback = allowed[0]) {
    offered[`${this.task} ${name}`] = [fallback, allowed];
    return option.call(this, name, allowed, fallback);
  };
  for (const [link, whole] of Object.entries(states)) {
    const [create, visible] = [await TABS.find(({ id }) => id === whole.tab).load(), new Signal(false)];
    const [[arrangement, state], layout] = [splitLayout(whole), new Layout(new Signal(false))];
    const host = { catalog, visible, layout, onChange: nothing, remember: nothing, stateOf: nothing };
    const { element, save, restore } = create(host);
    layout.arrange(element);
    layout.restore(arrangement);
    restore(state);
    document.querySelector("#main").replaceChildren(element);
    const given = save(true);
    saved[link] = { tab: state.tab, ...given };
    visible.set(true);
    const problems = () => [...element.querySelectorAll(".problem")].map((line) => line.textContent).join("");
    const drawn = () =>
      state.tab === "compare"
        ? element.querySelector("canvas")
        : element.dataset.phase === "complete" || element.matches(".no-points");
    for (const began = Date.now(); !drawn() && !problems() && Date.now() < began + 60_000; )
      await new Promise((resolve) => later(resolve, 10));
    if (!drawn() || problems()) faults.push([link, "is not drawn", problems()]);
    if (!same(save(true), given)) faults.push([link, "changes its state", save(true)]);
    if (element.querySelector(".transport [aria-label=Pause]")) faults.push([link, "plays"]);
    visible.set(false);
  }
  return [faults, saved, offered];
}""".replace("MODULES", MODULES)
SLIDER_STOPS = """async (schemas) => {
  MODULES
  const [{ fieldOf }, { slider }] = await modules("ui/settings/schema.js", "ui/settings/widgets/slider.js");
  return schemas.map((schema) => {
    const stops = [];
    const { below } = slider.create({ field: fieldOf("", schema), attributes: {}, set: (stop) => stops.push(stop) });
    for (let i = 0; i <= below.max; i++) Object.assign(below, { value: i }).dispatchEvent(new Event("input"));
    return stops;
  });
}""".replace("MODULES", MODULES)


@pytest.mark.parametrize("share", range(SHARES))
def test_every_page_opens_as_its_lesson_set_it(new_lab, share):
    lab = new_lab(reduced_motion="no-preference")
    network = lab.page.context.new_cdp_session(lab.page)  # Playwright's own routes would hold up every request.
    network.send("Fetch.enable", {"patterns": [{"urlPattern": "*/plotly.min.js"}]})  # It waits for good.
    with lab.holding(STUDIES):
        lab.page.goto(f"{lab.url}#lesson=pca&page=2", wait_until="domcontentloaded")
    lab.settle()
    expect(lab.page.locator(".legends")).to_contain_text("Reconstructed from 1")

    lab.stop_painting()
    states = {}
    for name, lesson in list(read_folders([COURSE])[0].items())[share::SHARES]:
        for page in lesson.shown.pages:
            # tests/browser/test_lessons.py opens each page's layout.
            if all(page.state | {"layout": None} != seen | {"layout": None} for seen in states.values()):
                states[f"#lesson={name}&page={page.number}"] = page.state
    faults, saved, offered = lab.page.evaluate(OPEN_AFRESH, states)
    assert not faults, faults

    # The server fills in the same defaults as the page, or it would take them for a student's changes.
    for link, state in states.items():
        assert opened(saved[link], strict=False).applicable == opened(state).applicable, link

    # The check of lessons knows the choices of each option that these pages' panels have.
    known = {
        f"{tab.task} {name}": one for tab in TABS.values() if tab.ask == "fit" for name, one in tab.options.items()
    }
    for name, (default, choices) in offered.items():
        assert (known[name].default, set(known[name].choices)) == (default, set(choices)), name


def sliders_in(setting: Setting):
    if setting.schema.get("type") in ("integer", "number") and "slider" in setting.control:
        yield setting
    for inner in (*setting.members.values(), *([setting.item] if setting.item else [])):
        yield from sliders_in(inner) if not inner.kinds else ()


def test_the_check_of_solutions_knows_where_each_slider_stops(lab):
    roots = [root for tab in TABS.values() for root in tab.settings.members.values()]
    sliders = [one for root in roots for group in root.kinds.values() or [root] for one in sliders_in(group)]
    lab.page.goto(lab.url + "#lessons")
    shown = lab.page.evaluate(SLIDER_STOPS, [slider.schema for slider in sliders])
    assert len(sliders) > 50
    for slider, stops in zip(sliders, shown, strict=True):
        assert {*slider.stops(), None} == {*stops, None}, slider.schema["title"]
