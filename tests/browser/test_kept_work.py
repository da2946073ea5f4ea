"""Nothing that a person made is lost by a click, a reload or a lesson. Back undoes a jump."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab, link_to

LINE_UP = {"tab": "compare", "datasets": [{"kind": "xor"}], "models": [{"kind": "tree"}], "replicates": 2}


@pytest.mark.parametrize("lesson", ["", "lesson=pca&"])
def test_back_undoes_a_jump_within_a_tab_and_forward_repeats_it(lab: Lab, lesson):
    lab.follow(f"#{lesson}{link_to(LINE_UP)[1:]}")
    lab.choose("Values")
    lab.page.go_back()
    expect(lab.page.get_by_role("radio", name="Classes")).to_be_checked()
    expect(lab.page.locator('[data-path="models"] input:checked')).to_have_value("tree")
    lab.page.go_forward()
    expect(lab.page.get_by_role("radio", name="Values")).to_be_checked()
    assert f"#{lesson}v=1" in lab.page.url
