"""A reload, or a link, shows the very step that was on screen."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab

SINE = {"kind": "sine", "n": 20}
NETWORK = {"kind": "mlp", "hidden": [3], "training": {"epochs": 300}}
UNPACKED = """{
  const send = fetch;
  window.fetch = (address, options) =>
    send(address, options?.body ? { ...options, body: options.body.replace('"packed"', '"base64"') } : options);
}"""


@pytest.fixture
def unrounded(lab):
    """A run rounds its curves by less than a hundredth of a pixel, and a single fit does not. To be compared pixel for
    pixel, both are asked for in full."""
    with lab.page.add_init_script(UNPACKED):
        yield


def step_to(lab, step):
    while int(lab.position.inner_text().split()[1]) < step:
        lab.press("Step forward")
    expect(lab.position).to_contain_text(f"Epoch {step} of")


def shown(lab):
    return lab.position.inner_text(), lab.page.locator(".scoreboard").inner_text(), lab.picture()


def epochs_streamed(lab, model):
    """Those that a run has frames of when it is trained from the start."""
    body = {"data": SINE, "model": model, "grid": None, "frames": 150}
    lines = lab.page.request.post(f"{lab.url}api/fit/stream", data=body).text().splitlines()
    return {json.loads(line)["step"] for line in lines}


@pytest.mark.usefixtures("unrounded")
def test_a_steered_run_comes_back_at_its_epoch_with_the_pinned_one_in_step(lab: Lab):
    lab.open("regress", data=SINE, model=NETWORK, step=210)
    lab.press("Pin")
    lab.setting("model.training.learning_rate").locator("input").press("ArrowLeft")
    model = lab.saved("state.model.training.rate_changes[0]?.epoch === 210")["model"]
    lab.settle()
    step_to(lab, 216)
    assert 216 not in epochs_streamed(lab, model) | epochs_streamed(lab, NETWORK)
    names, errors = lab.page.locator(".pin-name span"), lab.page.locator(".pin-table tr", has_text="True error")
    expect(names).to_have_text(["Epoch 216"] * 2)
    before, both = shown(lab), errors.locator("td").all_inner_texts()
    fits = [lab.post("fit", data=SINE, model=one, until=216) for one in (model, NETWORK)]
    assert [float(text) for text in both] == pytest.approx([fit["metrics"]["true"]["error"] for fit in fits], rel=0.01)

    lab.page.reload()
    expect(names).to_have_text(["Epoch 216"] * 2)
    lab.settle()
    assert (shown(lab), errors.locator("td").all_inner_texts()) == (before, both)
    lab.plot.press("+")
    lab.settle()
    expect(names).to_have_text(["Epoch 216"] * 2)


@pytest.mark.usefixtures("unrounded")
def test_a_run_trained_further_comes_back_at_its_epoch(lab: Lab):
    lab.open("regress", data=SINE, model=NETWORK, step=0)
    lab.press("Train 300 more")
    lab.settle()
    timeline = lab.page.get_by_role("slider", name="Timeline")
    timeline.fill("905")
    state = lab.saved("state.step > 500")
    assert state["step"] not in epochs_streamed(lab, state["model"])
    expect(lab.position).to_have_text(f"Epoch {state['step']} of 600")
    before = shown(lab)
    lab.page.reload()
    lab.settle()
    assert shown(lab) == before


@pytest.mark.parametrize("tab", ["regress", "cluster", "optimize"])
def test_a_link_to_the_end_of_a_run_does_not_play_it(lab: Lab, tab):
    lab.page.emulate_media(reduced_motion="no-preference")
    states = {
        "regress": {"data": SINE, "model": NETWORK},
        "cluster": {"data": {"kind": "groups"}, "model": {"kind": "kmeans"}},
    }
    lab.open_tab(tab=tab, step=None, **states.get(tab, {}))
    assert re.match(r"\w+ (\d+) of \1\b", lab.position.inner_text())
    assert lab.page.get_by_role("button", name="Play", exact=True).is_visible()


def test_a_paused_race_opens_with_its_playhead(lab: Lab):
    lab.open_tab(tab="optimize", steps=100, step=25)
    chart, line = (lab.page.locator(part).bounding_box() for part in (".playhead", ".future"))
    assert (line["x"] - chart["x"], line["y"]) == pytest.approx((chart["width"] / 4, chart["y"]), abs=1)
