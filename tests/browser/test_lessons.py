"""Lessons, presenting and embedding."""

from playwright.sync_api import expect

from server.lessons.library import COURSE, read_folders
from tests.browser.lab import Lab

LESSONS = read_folders([COURSE])[0]
RECORD_EVENTS = """async () => {
  const { lessonEvent } = await import(new URL("course/course.js", document.querySelector("script[type=module]").src));
  window.events = [];
  lessonEvent.watch(() => events.push(lessonEvent.value));
}"""


def test_a_lesson_goes_from_a_prediction_to_its_reply_and_its_goal(lab: Lab):
    page = lab.page
    page.goto(lab.url + "#lesson=weight-decay")
    lesson, goal, decay = page.locator(".lesson"), page.get_by_role("region", name="Goal"), lab.setting("model.l2")
    expect(lesson).to_be_visible()
    page.evaluate(RECORD_EVENTS)
    lesson.get_by_role("radio", name="C Both will rise").check()
    expect(lesson).not_to_contain_text("mostly noise")
    lab.press("Run it")
    expect(lesson).to_contain_text("Not quite. You chose C: Both will rise.")
    expect(lesson).to_contain_text("mostly noise")
    expect(lab.setting("data.noise")).to_be_hidden()
    decay.locator("input").press("PageDown")  # a clicker turns the page, and leaves the slider alone
    expect(page).to_have_url(lab.url + "#lesson=weight-decay&page=4&prediction=3")  # the third page has number 4
    expect(decay.locator(".readout")).to_have_text("0.001")

    lab.follow("#lesson=weight-decay&page=5")
    expect(goal.locator("li").first).to_have_text("○True error under 0.07: now 136")
    expect(page.locator(".lesson-summary math").first).to_be_visible()
    lab.press("Hint")
    expect(goal).to_contain_text("one step at a time")
    lab.press("Show solution")
    expect(goal.get_by_role("heading", name="Goal met")).to_be_visible()
    page.go_back()
    expect(decay.locator(".readout")).to_have_text("0")
    expect(goal.locator("li").first).to_contain_text("now 136")
    lab.press("All settings")
    lab.setting("model.degree").locator("input").fill("3")
    expect(goal).to_contain_text("This does not count: you changed “Degree”")
    lab.press("Start again")
    expect(goal).not_to_contain_text("does not count")
    events = [event for event in page.evaluate("events") if event["kind"] != "seen" or event["last"]][:3]
    assert events == [
        {"kind": "prediction", "lesson": "weight-decay", "page": 1, "choice": 3, "right": False},
        {"kind": "seen", "lesson": "weight-decay", "page": 5, "last": True},
        {"kind": "goal", "lesson": "weight-decay", "page": 5, "helped": True},
    ]


def test_a_panel_that_loads_after_its_lesson_leaves_the_link_short(lab: Lab):
    lab.page.goto(lab.url + "#lesson=backpropagation")
    expect(lab.page.locator(".inside-view")).to_have_attribute("data-state", "fresh")
    lab.press("Share")
    expect(lab.page.get_by_role("textbox", name="Link")).to_have_value(lab.url + "#lesson=backpropagation")


def test_a_link_keeps_the_page_of_a_lesson_and_what_the_learner_changed(lab: Lab):
    lab.page.goto(lab.url + "#lesson=overfitting&page=2")
    lab.setting("model.degree").locator("input").press("ArrowRight")
    lab.saved("state.model.degree === 4")
    lab.page.reload()
    expect(lab.setting("model.degree").locator(".readout")).to_have_text("4")
    expect(lab.page.locator(".lesson-head")).to_contain_text("Experiment")
    lab.page.evaluate("location.hash = 'lesson=missing'")
    expect(lab.page.locator(".notice")).to_contain_text("no such lesson")
    expect(lab.setting("model.degree").locator(".readout")).to_have_text("4")


def test_every_page_of_the_course_opens_and_fits_with_its_controls(lab: Lab):
    """Requests to compute are left unanswered: tests/server checks what the runs show."""
    with lab.holding("api/(?!lesson|health|catalog|datasets)"):
        lab.page.goto(f"{lab.url}#lessons")
    lab.stop_painting()
    faults = []
    for name, lesson in LESSONS.items():
        lab.page.goto(f"{lab.url}#lesson={name}")
        expect(lab.page.locator(".lesson h2")).to_have_text(lesson.shown.title)
        found = lab.page.evaluate(
            """async (pages) => {
              const faults = [];
              for (const [i, controls] of pages.entries()) {
                if (i) document.querySelector(".lesson-foot .main").click();
                await new Promise((resolve) => setTimeout(resolve));
                const [head, text] = document.querySelector(".lesson").children;
                const column = text.closest(".sidebar");
                column.style.setProperty("--lesson-scale", 0.9); // the smallest that the panel would choose
                if (!head.textContent.includes(` ${i + 1} of`)) faults.push([i, "is not reached"]);
                if (text.getBoundingClientRect().bottom > column.lastChild.getBoundingClientRect().top + 1)
                  faults.push([i, "is too long"]);
                if ([text, ...text.children].some((part) => part.scrollWidth > part.clientWidth + 1))
                  faults.push([i, "is too wide"]);
                for (const path of controls) {
                  const control = `[data-path="${path}"], [data-part="${path.replace(/.kind$/, "")}"]`;
                  const found = [...column.querySelectorAll(control)]; // none for what is done on the plot
                  const offered = (element) => element.hidden || element.checkVisibility(); // hidden until it applies
                  if (found.length && !found.some(offered)) faults.push([i, path]);
                }
              }
              return faults;
            }""",
            [page.controls for page in lesson.shown.pages],
        )
        faults += [(name, *fault) for fault in found]
    assert faults == []


def test_presenting_fills_the_screen_with_larger_type_and_a_clicker_crosses_lessons(lab: Lab):
    first, second = list(LESSONS.values())[:2]
    lab.page.goto(f"{lab.url}#lesson={first.shown.id}&page=last")
    size = "element => parseFloat(getComputedStyle(element).fontSize)"
    usual = lab.page.locator(".lesson-text").evaluate(size)
    lab.press("Present")
    lab.page.wait_for_function("() => document.fullscreenElement")
    assert lab.page.locator(".lesson-text").evaluate(size) > 1.2 * usual
    assert lab.page.evaluate("document.documentElement.scrollHeight") == 720
    lab.page.keyboard.press("PageDown")
    expect(lab.page.locator(".lesson h2")).to_have_text(second.shown.title)
    lab.page.keyboard.press("PageUp")
    expect(lab.page.locator(".lesson")).to_have_attribute("data-stage", first.shown.pages[-1].stage)
    lab.page.keyboard.press("?")
    expect(lab.page.get_by_role("dialog", name="Shortcuts")).to_contain_text("Blank the screen")
    lab.press("Close")
    lab.press("Leave")
    expect(lab.page.locator("#masthead")).to_be_visible()


def test_the_snippet_embeds_a_lesson_without_the_tabs(lab: Lab):
    lab.page.goto(lab.url + "#lesson=overfitting&page=3")
    expect(lab.page.locator(".lesson")).to_be_visible()
    lab.press("Share")
    snippet = lab.page.get_by_role("textbox", name="In a course page").input_value()
    lab.page.route("**/course.html", lambda route: route.fulfill(body=snippet, content_type="text/html"))
    lab.page.goto(lab.url + "course.html")
    frame = lab.page.frame_locator("iframe")
    expect(frame.locator('[data-path="model.degree"] .readout')).to_have_text("15")
    expect(frame.locator("#tabs")).to_be_hidden()
    expect(frame.get_by_role("link", name="Open in Boundary Lab")).to_be_visible()
