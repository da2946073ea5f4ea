"""What a cell of the Compare tab says."""

from playwright.sync_api import expect

from tests.browser.lab import Lab


def test_a_cell_gives_the_mean_and_the_error_that_it_opens_with(lab: Lab):
    table = {"datasets": [{"kind": "moons"}], "models": [{"kind": "tree"}]}
    lab.open_tab(tab="compare", **table)
    mean = lab.percent(lab.post("compare", **table)["error"][0][0])
    own = lab.percent(lab.post("fit", data={"kind": "moons"}, model={"kind": "tree"})["metrics"]["true"]["error"])
    assert mean != own
    cell = lab.page.get_by_title("Open Decision tree on Moons")
    expect(cell.locator(".numbers")).to_contain_text(f"Mean{mean}")
    expect(cell.locator(".this-fit")).to_have_text(f"This fit {own}")
    cell.click()
    expect(lab.score("True")).to_have_text(own)


def test_an_unsuitable_cell_says_why_and_is_not_counted_as_beaten(lab: Lab):
    models = [{"kind": "tree"}, {"kind": "knn", "k": 50}]
    lab.open_tab(tab="compare", datasets=[{"kind": "xor"}], models=models, n=40, replicates=2)
    expect(lab.page.locator(".gallery .numbers")).to_contain_text(["Mean", "Not run"])
    expect(lab.page.locator(".stage .problem")).to_contain_text("the limit is 40")
    expect(lab.page.locator(".gallery .best")).to_have_count(0)
    expect(lab.page.locator(".verdict")).not_to_contain_text("best")


def test_a_huge_error_is_not_among_the_best_for_its_huge_standard_error(lab: Lab):
    models = [{"kind": "linear", "degree": 1}, {"kind": "linear", "degree": 15}]
    answer = lab.post("compare", datasets=[{"kind": "line", "n": 40}], models=models, replicates=2)
    (best, huge), (_, margin) = answer["error"][0], answer["standard_error"][0]
    assert 10 * best < huge < 2 * margin
    lab.open_tab(tab="compare", task="regression", datasets=[{"kind": "line"}], models=models, n=40, replicates=2)
    expect(lab.page.locator(".gallery .tile")).to_have_class(["tile best", "tile"])
