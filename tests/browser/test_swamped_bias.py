"""Where the variance swamps the squared bias, the page gives a bound and says why."""

from playwright.sync_api import expect

from tests.browser.lab import Lab

DATA = {"kind": "sine", "n": 30}


def test_a_swamped_bias_is_shown_as_a_bound(lab: Lab):
    options = {"panel": "bias-variance", "replicates": "20"}
    wild = {"kind": "linear", "degree": 15}
    lab.open("regress", data=DATA, model=wild, options=options)
    note = lab.page.locator(".study .note:visible")
    expect(note).to_contain_text("too large for 20 models to tell Bias² from 0")
    shown = lab.page.locator(".study .bar-text").nth(1).inner_text()
    bound = lab.post("bias-variance", data=DATA, model=wild, replicates=20)["bias_bound"]
    assert bound <= float(shown.removeprefix("< ")) < 1.1 * bound

    lab.open("regress", data=DATA, model={"kind": "linear", "degree": 1}, options=options)
    expect(lab.page.locator(".study .bar-text").nth(1)).to_contain_text("±")
    expect(note).to_have_count(0)
