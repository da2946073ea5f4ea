"""Self-tests, and the student's progress."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.lab import Lab

SAMPLE = Path(__file__).with_name("progress-v1.json").read_text(encoding="utf-8")
DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "mine.json"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
STORED = "() => Object.fromEntries(Object.entries(localStorage))"


def answer(lab, kind, typed=None):
    """Types an answer, by default the right one for the seed in the address."""
    card = lab.page.locator(f'[data-kind="{kind}"]')
    expect(card).to_be_visible()
    asked = {"kind": kind, "seed": int(lab.page.url.rpartition("seed=")[2])}
    card.get_by_role("textbox").fill(typed or lab.page.request.post(f"{lab.url}api/mark", data=asked).json()["rounded"])
    card.get_by_role("textbox").press("Enter")
    return card


def test_a_test_is_marked_outlasts_a_reload_and_its_mistake_is_reviewed(lab: Lab):
    page = lab.page
    lab.open(model={"kind": "knn", "k": 17}, settle=False)
    expect(lab.setting("model.k")).to_be_visible()
    lab.follow("#test=capacity")
    expect(answer(lab, "ridge-objective", "many")).to_contain_text("Type one number")
    expect(answer(lab, "ridge-objective")).to_have_attribute("data-right", "true")
    wrong = answer(lab, "hypothesis-count", "1/3")
    expect(wrong.locator(".working msup").first).to_be_visible()
    page.locator('[data-kind="pruning-cost"] input').fill("0,2")
    address = page.url
    page.reload()
    expect(wrong).to_contain_text("Not right.")
    expect(page.locator('[data-kind="pruning-cost"] input')).to_have_value("0,2")
    expect(page.locator(".test-foot")).to_contain_text("1 right, 3 to go")
    assert page.url == address
    page.keyboard.press("Escape")
    lab.saved("state.model.k === 17")

    lab.press("Lessons")
    page.get_by_role("link", name="Try again").click()
    expect(page.locator(".exercise")).to_have_count(1)
    expect(answer(lab, "hypothesis-count")).to_have_attribute("data-right", "true")
    lab.press("All lessons")
    expect(page.locator(".home")).to_be_visible()
    expect(page.locator(".home")).not_to_contain_text("Mistakes to review")
    lab.follow("#test=cooking&seed=1")
    expect(page.locator("#notices")).to_contain_text("no such self-test")


def test_progress_is_recorded_merged_saved_and_cleared(lab: Lab):
    page, home, status = lab.page, lab.page.locator(".home"), lab.page.locator(".progress-tools p")
    lesson = page.request.get(f"{lab.url}api/lessons/neighbours").json()
    question = next(each for each in lesson["pages"] if each["choices"])
    lab.follow(f"#lesson=neighbours&page={question['number']}")
    wrong = next(i for i, choice in enumerate(question["choices"]) if not choice["right"])
    page.get_by_role("region", name="Lesson").get_by_role("radio").nth(wrong).check()
    page.evaluate(DROP, SAMPLE)
    expect(home).to_contain_text(re.compile(r"1 of \d+ lessons done · 1 goal met"))
    expect(home.locator("ul li")).to_have_count(3)
    expect(page.get_by_role("link", name="Continue")).to_have_attribute("href", re.compile("lesson=neighbours"))

    before = page.evaluate(STORED)
    more = SAMPLE.replace("lesson/recipe", "lesson/tasks")
    for text, reason in [
        (more[:-30], "damaged"),
        (more.replace('"of":5', '"of":"5"'), "damaged"),
        ("[1, 2]", "not a progress file"),
        (more.replace('"version":1', '"version":2'), "newer version"),
        (more + " " * 2**20, "too large"),
    ]:
        file = {"name": "a.json", "mimeType": "application/json", "buffer": text.encode()}
        page.locator(".progress-tools input").set_input_files(file)
        expect(status).to_contain_text(reason)
    assert page.evaluate(STORED) == before

    with page.expect_download() as download:
        lab.press("Save to a file")
    saved = json.loads(download.value.path().read_text(encoding="utf-8"))["records"]
    assert saved.items() > json.loads(SAMPLE)["records"].items()

    other = page.context.new_page()
    other.goto(f"{lab.url}static/icon.svg")
    other.evaluate(
        """async pages => {
          const { notePage } = await import("./course/progress.js");
          for (const page of pages) notePage("neighbours", page, pages);
        }""",
        [each["number"] for each in lesson["pages"]],
    )
    other.close()
    expect(home).to_contain_text(re.compile(r"2 of \d+ lessons done"))
    expect(home.locator("ul li")).to_have_count(3)

    page.get_by_role("button", name="Clear", exact=True).dblclick()
    expect(home).to_contain_text(re.compile(r"2 of \d+ lessons done"))
    page.keyboard.press("Escape")
    lab.press("Lessons")
    lab.press("Clear")
    lab.press("Clear it")
    expect(home.get_by_role("link", name="Start", exact=True)).to_be_visible()


def test_the_index_scrolls_to_the_open_lesson_and_to_a_part_that_is_unfolded(lab: Lab):
    last = lab.page.request.get(f"{lab.url}api/lessons").json()[-1]
    link = lab.page.locator(".parts li a").last
    lab.follow(f"#lesson={last['id']}")
    expect(lab.page.get_by_role("region", name="Lesson")).to_be_visible()
    lab.page.keyboard.press("l")
    expect(link).to_be_in_viewport(ratio=1)
    for _ in ("fold", "unfold"):
        lab.page.locator(".parts summary").last.click()
    expect(link).to_be_in_viewport(ratio=1)


def test_a_phone_with_blocked_storage_keeps_progress_for_the_visit(new_lab):
    phone = new_lab(**PHONE)
    phone.page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw Error('No.'); } })")
    phone.follow("#test=review&kinds=knn-vote,information-gain&seed=1")
    for kind in ("knn-vote", "information-gain"):
        expect(answer(phone, kind, "9")).to_have_attribute("data-right", "false")
    assert phone.page.locator(".self-test").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
    phone.press("All lessons")
    expect(phone.page.locator(".home ul li")).to_have_count(2)
    expect(phone.page.locator(".progress-tools")).to_contain_text("does not let the page keep your progress")
