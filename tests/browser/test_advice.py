"""Measured advice in the bottom line."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.advice
MOONS, NEAREST = {"kind": "moons"}, {"kind": "knn", "k": 1}


def advice_on(lab, **body):
    return lab.page.request.post(f"{lab.url}api/advise", data=body).json()


def test_a_remedy_is_a_button_that_back_undoes(lab):
    lab.open(data=MOONS, model=NEAREST)
    remedy, line = advice_on(lab, data=MOONS, model=NEAREST)["remedies"][0], lab.page.locator(".verdict")
    expect(line.locator("b")).to_have_text("Overfitting")
    lab.press(f"{remedy['label']}: {lab.percent(remedy['error'])}")
    lab.expect_scores_of(lab.post("fit", data=MOONS, model=NEAREST | {"k": remedy["set"]["model.k"]}))
    expect(line.locator("b")).to_have_text("A good fit")
    lab.page.go_back()
    lab.expect_scores_of(lab.post("fit", data=MOONS, model=NEAREST))
    expect(line.locator("b")).to_have_text("Overfitting")


def test_a_figure_on_a_button_is_not_in_the_sentence_too(lab):
    body = {"data": MOONS | {"n": 30}, "model": NEAREST | {"k": 3}}
    lab.open(**body)
    answer, line = advice_on(lab, **body), lab.page.locator(".verdict")
    figure = lab.percent(answer["remedies"][0]["error"])
    assert answer["text"].endswith(f"With 120 points it is {figure}.")
    expect(line).to_contain_text(re.compile(rf"Error with:\s*120 points: {figure}"))
    expect(line).not_to_contain_text("With 120 points")


def test_a_remedy_may_change_a_model_inside_another(lab):
    lab.open(data={"kind": "xor"}, model={"kind": "bagging", "members": 3, "base": {"kind": "lda"}})
    lab.page.get_by_role("button", name="QDA in place of LDA").click()
    assert lab.saved("state.model.base.kind === 'qda'")["model"]["members"] == 3


def test_advice_on_other_settings_is_never_shown_and_a_wait_can_be_stopped(lab):
    lab.open(data=MOONS, model=NEAREST)
    line, held = lab.page.locator(".verdict"), []
    expect(line).to_contain_text("Overfitting")
    lab.page.route("**/api/advise/stream", lambda route: held.append(route))
    lab.pick("model", "linear")
    lab.settle()
    expect(line).to_have_text("Trying other settings… Stop")
    line.get_by_role("button", name="Stop").click()
    lab.page.unroute_all(behavior="ignoreErrors")
    line.get_by_role("button", name="Try again").click()
    expect(line).to_contain_text("Underfitting")


def test_advice_is_about_the_end_of_training(lab):
    lab.open(data=MOONS | {"noise": 0.5}, model={"kind": "tree", "max_depth": None}, step=1)
    line = lab.page.locator(".verdict")
    expect(lab.position).to_contain_text("Level 1 ")
    expect(line).to_have_text("")
    lab.page.locator(".transport input[type=range]").press("End")
    expect(line).to_contain_text("Overfitting")


def test_a_lessons_question_is_not_answered_by_the_bottom_line(lab):
    line = lab.page.locator(".verdict")
    lab.follow("#lesson=overfitting&page=1")
    lab.settle()
    expect(line).to_have_text("")
    lab.follow("#lesson=overfitting&page=4")
    expect(line).to_contain_text("Overfitting")
    expect(line.get_by_role("button")).to_have_text([re.compile(r"Degree = \d+: ")])  # Its only control.


def test_advice_waits_while_the_server_is_full(new_lab):
    lab = new_lab()
    lab.page.clock.install()
    lab.page.route("**/api/advise/stream", lambda route: route.fulfill(status=503, headers={"retry-after": "1"}))
    lab.open(data=MOONS, model=NEAREST)
    line = lab.page.locator(".verdict")
    expect(line).to_contain_text("Advice waits until the server is less busy.")
    lab.page.unroute_all()
    lab.page.clock.fast_forward(10_000)  # It asks again once the server has been quiet for this long.
    expect(line).to_contain_text("Overfitting")
