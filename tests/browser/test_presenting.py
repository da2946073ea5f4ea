"""A lecture on an old projector, with a clicker."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab


def test_a_clicker_turns_the_page_whatever_was_clicked_and_all_stays_on_screen(lab: Lab):
    page, where = lab.page, lab.page.locator(".lesson-head p")
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto(f"{lab.url}#lesson=weight-decay")
    lab.settle()
    lab.press("Present")
    for part in (lab.plot, lab.score("Training"), lab.score("True"), page.locator(".lesson-foot")):
        expect(part).to_be_in_viewport(ratio=0.99)

    page.locator(".predictions input").first.check()
    page.keyboard.press("ArrowRight")
    expect(where).to_contain_text("2 of")
    lab.setting("model.l2").get_by_role("slider").click()
    page.keyboard.press("ArrowRight")
    expect(where).to_contain_text("3 of")

    page.keyboard.press("b")
    page.keyboard.press("PageDown")
    expect(page.locator("html")).not_to_contain_class("blank")
    expect(where).to_contain_text("3 of")

    page.keyboard.press("q")
    expect(page.locator(".qr svg")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(where).to_contain_text("4 of")
    expect(page.get_by_role("dialog")).to_have_count(0)

    with page.expect_popup() as opened:
        page.keyboard.press("n")
    opened.value.keyboard.press("PageDown")
    expect(opened.value.get_by_role("heading", level=1)).to_contain_text("5 of")
    opened.value.close()

    page.wait_for_url("**page=7**")
    page.reload()
    expect(where).to_contain_text("5 of")
    expect(page.locator("#masthead")).to_be_hidden()
    lab.press("Leave")
    expect(page.locator("#masthead")).to_be_visible()


@pytest.mark.advice
def test_the_advice_stands_clear_of_the_buttons_and_a_huge_error_leaves_the_next_bars_visible(lab: Lab):
    page = lab.page
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto(f"{lab.url}#lesson=overfitting&page=4")
    lab.settle()
    lab.press("Present")
    expect(page.locator(".verdict")).to_contain_text("Degree = ")
    # In one look, since the line is drawn anew when the plot changes its size.
    clear = """() => {
      const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
      return box(".verdict .action")?.height && box(".verdict .action").bottom <= box(".presenter").top;
    }"""
    page.wait_for_function(clear)

    lab.setting("model.degree").get_by_role("slider").press("Home")
    expect(page.locator(".errors")).to_contain_text("far off to the right")
    track = page.locator(".errors .bar-track").first
    assert track.locator(".bar-body").bounding_box()["width"] > track.bounding_box()["width"] / 20
