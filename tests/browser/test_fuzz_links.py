"""Sound links, damaged at random, open or say why they cannot."""

import copy
import os
import random

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab, link_to

ROUNDS = int(os.environ.get("FUZZ_EXAMPLES", "6"))
ODD = [None, True, 0, -1, 0.5, 1e308, 10**6, "", "<b>", "constructor", "__proto__", [], [None], [[]], [1, 0], {}]
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def places(node):
    """Every (container, key) inside a state."""
    for key in list(node if isinstance(node, dict) else range(len(node))):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def damaged(chance, state):
    state = copy.deepcopy(state)
    node, key = chance.choice(list(places(state)))
    node[key] = chance.choice([*ODD, {"kind": chance.choice(ODD)}])
    link = link_to(state)
    at = chance.randrange(1, len(link))
    return link if chance.random() < 0.9 else link[:at] + chance.choice("A_%&=") + link[at + 1 :]


@pytest.mark.advice
@pytest.mark.parametrize("tab", ["classify", "cluster", "compare", "optimize", "convolution", "reinforce", "language"])
def test_a_damaged_link_breaks_nothing(lab: Lab, tab):
    """A script error fails the test, as in every other."""
    lab.page.goto(lab.url)
    lab.press("Show all controls")
    lab.turn_to(tab)
    sound, chance = lab.saved(f"state.tab === '{tab}'"), random.Random(tab)
    for _ in range(ROUNDS):
        lab.follow(link := damaged(chance, sound))
        lab.loaded()
        lab.page.evaluate(TWO_FRAMES)
        assert "NaN" not in lab.page.locator("#main").inner_text(), link
    lab.follow(link_to(sound))
    expect(lab.page.locator(f'#tabs [value="{tab}"]:is(:checked, [aria-current])')).to_have_count(1)
    expect(lab.page.get_by_text("This link cannot be opened")).to_have_count(0)
