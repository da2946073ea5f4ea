"""The Metrics panel: its threshold, its costs and its curves."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab

RARE = {"kind": "imbalanced"}
BOOSTING = {"kind": "gradient_boosting", "rounds": 10}


def expect_fit(lab: Lab, **body):
    fit = lab.post("fit", data=RARE, model=BOOSTING, **body)
    counts = [str(count) for row in fit["metrics"]["validation"]["confusion"] for count in row]
    expect(lab.page.locator(".confusion td")).to_have_text(counts)
    lab.expect_scores_of(fit)
    return fit


def test_the_threshold_moves_everything_at_once_and_is_kept(lab: Lab):
    lab.open(data=RARE, model=BOOSTING, step=4)
    baseline = expect_fit(lab, until=4)["metrics"]["validation"]["baseline_error"]
    expect(lab.score("Validation")).to_have_attribute("data-note", f"baseline {lab.percent(baseline)}")
    slider, before, position = lab.setting("threshold").get_by_role("slider"), lab.picture(), lab.position.inner_text()
    with lab.page.expect_response(lambda answer: '"thresholds"' in (answer.request.post_data or "")):
        slider.focus()

    held = []
    lab.page.route("**/api/fit", lambda route: held.append(route))  # The page must not need the server.
    with lab.page.expect_request("**/api/fit"):
        slider.fill("20")
    expect_fit(lab, until=4, threshold=0.2)
    assert lab.picture() != before
    lab.page.unroute("**/api/fit")
    slider.fill("15")
    lab.saved("state.threshold === 0.15 && state.step === 4")
    lab.settle()
    expect_fit(lab, until=4, threshold=0.15)
    expect(lab.position).to_have_text(position, use_inner_text=True)
    lab.page.reload()
    lab.settle()
    expect_fit(lab, until=4, threshold=0.15)

    lab.pick("model", "svm")
    expect(slider).to_be_hidden()
    expect(lab.setting("threshold").locator(".hint")).to_contain_text("this model gives none")
    lab.expect_scores_of(lab.post("fit", data=RARE, model={"kind": "svm"}))
    lab.pick("model", "lda")
    lab.choose("Sweep")
    expect(lab.page.locator(".threshold-note")).to_contain_text("not the plot's 0.15")
    lab.press("Back to 0.5")
    lab.expect_scores_of(lab.post("fit", data=RARE, model={"kind": "lda"}))
    expect(lab.page.locator(".threshold-note")).to_be_hidden()


def test_one_click_takes_the_best_threshold_and_each_view_shows_the_numbers_of_the_api(lab: Lab):
    lab.open(data=RARE, model=BOOSTING, options={"panel": "metrics", "metrics": "cost", "false_negative_cost": 5})
    asked = {"curves": ["cost", "calibration", "precision_recall"], "costs": {"false_negative": 5}}
    curves = expect_fit(lab, **asked)["curves"]
    best = curves["true"]["cost"]
    lab.page.get_by_role("button", name="Best here").click()
    assert lab.saved("state.threshold")["threshold"] == pytest.approx(best["best_threshold"])
    expect_fit(lab, threshold=best["best_threshold"])
    expect(lab.page.locator('[data-figure-name="cost"]')).to_contain_text(f"True cost {best['best_cost']:.3f}")
    for view, figure, number in [
        ("precision-recall", "precision-recall", curves["validation"]["precision_recall"][0]["average_precision"]),
        ("calibration", "reliability", curves["validation"]["calibration"]["calibration_error"]),
        ("calibration", "true-probability", curves["true"]["true_probability"]["mean_gap"]),
    ]:
        lab.setting("options.metrics").select_option(view)
        expect(lab.page.locator(f'[data-figure-name="{figure}"]')).to_contain_text(f"{number:.3f}")
