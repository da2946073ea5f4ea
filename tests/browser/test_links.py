"""The address holds the whole state."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, link_to

VERSION_1 = (Path(__file__).parent / "link-v1.txt").read_text().strip()
SOUND = {"tab": "classify", "data": {"kind": "xor"}, "model": {"kind": "knn"}}


def test_a_link_of_version_1_still_opens(lab: Lab):
    lab.page.goto(lab.url + VERSION_1)
    expect(lab.position).to_have_text("Epoch 30 of 60")
    expect(lab.page.get_by_role("radio", name="Metrics")).to_be_checked()
    training = {"epochs": 60, "rate_changes": [{"epoch": 20, "learning_rate": 0.003}]}
    model = {"kind": "mlp", "hidden": [6, 4], "activation": "tanh", "training": training}
    data = {"kind": "circles", "n": 150, "noise": 0.15, "seed": 3}
    lab.expect_scores_of(lab.post("fit", data=data, model=model, seed=2, until=30))


def test_a_link_names_every_setting_and_restores_the_page(lab, new_lab):
    lab.open(model={"kind": "knn"})
    lab.choose("Regress")
    lab.pick("model", "tree")
    lab.settle()
    lab.press("Zoom in")
    state = lab.saved("state.window")
    catalog = lab.page.request.get(f"{lab.url}api/catalog").json()
    schema = next(entry["schema"] for entry in catalog["models"] if entry["kind"] == "tree")
    assert state["model"].keys() == schema["properties"].keys()

    other = new_lab()
    other.page.goto(lab.page.url)
    expect(other.page.get_by_role("radio", name="Regress")).to_be_checked()
    expect(other.score("True")).to_have_text(lab.score("True").inner_text())
    expect(other.page.get_by_role("button", name="Show the whole plot")).to_be_visible()


def test_a_bad_link_says_why_and_leaves_the_work_alone(lab: Lab):
    lab.open(model={"kind": "tree"})
    before = lab.picture()
    for link, message in [
        (link_to(SOUND)[:-9], "damaged"),
        (link_to(SOUND).replace("v=1", "v=2"), "newer version"),
        (link_to(SOUND | {"tab": "paint"}), "a tab"),
        (link_to(SOUND | {"model": {"kind": "oracle"}}), "its model is of a kind"),
        (link_to(SOUND | {"model": {"kind": "knn", "k": "<b>"}}), "is not allowed"),
        (link_to(SOUND | {"data": {"kind": "xor", "colour": 1}}), "does not know"),
        (link_to(SOUND | {"window": {"x": [1, 0]}}), "damaged"),
    ]:
        lab.page.evaluate("link => { location.hash = link; }", link)
        expect(lab.page.locator(".notice")).to_contain_text(message)
        assert lab.picture() == before


def test_a_bad_link_in_a_new_page_opens_the_defaults(lab: Lab):
    lab.page.goto(lab.url + "#v=1&s=%%%")
    expect(lab.page.locator(".notice")).to_contain_text("damaged")
    assert lab.saved("true")["data"]["kind"] == "moons"
