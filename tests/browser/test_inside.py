import re

from playwright.sync_api import expect

BRIEF = {"kind": "mlp", "hidden": [3, 2], "training": {"epochs": 8}}


def open_inside(lab, view, model=BRIEF, options=None, **state):
    lab.open(model=model, options={"panel": "inside", "inside": view, **(options or {})}, **state)
    shown_view = lab.page.locator(f'[data-view="{view}"]')
    if view != "transfer":
        expect(shown_view).to_have_attribute("data-state", "fresh")
    return shown_view


def painted(canvas):
    return canvas.evaluate("c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)")


def number_in(locator, pattern):
    expect(locator).to_contain_text(re.compile(pattern))
    return float(re.search(pattern, locator.inner_text())[1].replace("−", "-"))


def near(shown, exact):
    return abs(shown - exact) <= 0.006 * abs(exact)


def test_the_diagram_shows_any_frames_numbers_and_a_neuron_large(lab):
    shown_view = open_inside(lab, "network", step=3)
    overlay, diagram = lab.plot.locator('[data-layer="overlay"]'), shown_view.get_by_role("application")
    assert not painted(overlay)
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        diagram.press(key)
    assert lab.saved("state.options.neuron")["options"]["neuron"] == [1, 1]
    assert painted(overlay)
    for step in (3, 4):
        layers = lab.post("fit", model=BRIEF, views=["network"], until=step, grid={"size": 2})["views"][-1]["layers"]
        expect(lab.position).to_contain_text(f"Epoch {step}")
        expect(shown_view).to_have_attribute("data-state", "fresh")
        assert near(
            number_in(shown_view.locator(".remark"), r"neuron 2: the bias is (\S+)\."), layers[1]["weights"][-1][1]
        )
        lab.page.locator(".transport .icon-forward").click()
    lab.choose("Metrics")
    assert not painted(overlay)


def test_layers_neurons_and_inputs_are_edited_on_the_diagram(lab):
    shown_view = open_inside(lab, "network")
    lab.press("Add a neuron in layer 1")
    lab.press("Remove a neuron in layer 2")
    lab.press("Add a hidden layer")
    lab.saved("String(state.model.hidden) === '4,1,1'")
    lab.press("Remove a neuron in layer 3")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        shown_view.get_by_role("application").press(key)
    model = lab.saved("state.model.inputs.length === 3")["model"]
    assert (model["hidden"], model["inputs"]) == ([4, 1], ["x1", "x2", "x1_squared"])
    lab.expect_scores_of(lab.post("fit", model=model))


def test_views_are_computed_only_while_shown(lab):
    asked = []
    lab.page.on("request", lambda sent: sent.post_data and asked.extend(sent.post_data_json.get("views", [])))
    lab.open(model=BRIEF)
    assert asked == []
    lab.choose("Inside")
    expect(lab.page.locator('[data-view="network"]')).to_have_attribute("data-state", "fresh")
    lab.choose("Losses")
    expect(lab.page.locator('[data-view="margins"]')).to_have_attribute("data-state", "fresh")
    assert set(asked) == {"network", "margins"}
    lab.choose("Metrics")
    lab.saved("state.options.panel === 'metrics'")
    asked.clear()
    lab.setting("data.noise").locator("input").press("ArrowRight")
    lab.settle()
    assert asked == []


def test_backpropagation_follows_the_clicked_point_to_its_loss_and_back(lab):
    x = lab.post("data")["train"]["x"][5]
    shown_view = open_inside(lab, "backprop", picked=x)
    view = lab.post("fit", model=BRIEF, views=["backprop"], focus={"row": 5})["views"][-1]
    for _ in range(4):
        lab.press("Next step of backpropagation")
    assert near(number_in(shown_view.locator(".remark"), r"−ln p = (\S+)\."), view["loss"])
    lab.press("Next step of backpropagation")
    assert near(number_in(shown_view.locator(".remark"), r"truth = .* = (\S+)"), view["layers"][-1]["blame"][0])
    lab.press("Previous step of backpropagation")
    lab.saved("state.options.backprop_step === 4")


def test_gradients_follow_the_activation_and_the_warp_its_layer(lab):
    deep = BRIEF | {"hidden": [6] * 8, "activation": "sigmoid"}
    shown_view = open_inside(lab, "gradients", deep, {"warp_layer": 9}, step=0)
    expect(shown_view.locator(".remark")).to_contain_text(re.compile(r"\d,\d00 times smaller"))
    expect(shown_view.locator(".scatterlayer .trace")).to_have_count(9)
    shown_view.get_by_label("Activation").select_option("relu")
    expect(shown_view.locator(".remark")).to_contain_text(re.compile(r" [\d.]{1,3} times"))
    lab.choose("Warp")
    warp = lab.page.locator('[data-view="warp"]')
    expect(warp).to_contain_text("After layer 8")
    warp.get_by_role("slider").press("Home")
    expect(warp).to_contain_text("Each axis is one input.")


def test_a_tree_is_linked_with_the_plot_both_ways(lab):
    shown_view = open_inside(lab, "tree", {"kind": "tree", "max_depth": 1})
    view = lab.post("fit", model={"kind": "tree", "max_depth": 1}, views=["tree"])["views"][-1]
    assert view["input"][0] == 1
    lab.plot.hover(position={"x": 100, "y": 20})
    expect(shown_view.locator(".remark")).to_contain_text(f"A leaf of {view['count'][2]:.0f} training points")
    lab.page.mouse.move(0, 0)
    for key in ("ArrowDown", "ArrowDown"):
        shown_view.get_by_role("application").press(key)
    expect(shown_view.locator(".remark")).to_contain_text(f"A leaf of {view['count'][1]:.0f} training points")
    opacities = "c => [0.1, 0.9].map(y => c.getContext('2d').getImageData(c.width / 2, y * c.height, 1, 1).data[3])"
    top, bottom = lab.plot.locator('[data-layer="overlay"]').evaluate(opacities)
    assert top == 0 < bottom


def test_the_lift_and_the_weights_path(lab):
    shown_view = open_inside(lab, "lift", {"kind": "svm"}, data={"kind": "circles"})
    expect(shown_view.locator(".remark")).to_contain_text("With x₁² + x₂² as a third input")
    assert painted(lab.plot.locator('[data-layer="overlay"]'))
    lab.choose("Its kernel")
    expect(shown_view.locator(".remark")).to_contain_text(lab.score("Training").inner_text())
    lab.pick("model", "linear")
    path = lab.page.locator('[data-view="weight_path"]')
    expect(path).to_have_attribute("data-state", "fresh")
    path.get_by_role("img").click()
    assert lab.saved("state.model.l2")["model"]["l2"] == 0.01


def test_transfer_shows_the_errors_that_the_api_gives(lab):
    shown_view = open_inside(lab, "transfer", options={"frozen": []})
    lab.press("Freeze layer 2")
    answer = lab.post("transfer", data={"kind": "moons", "n": 20}, model=BRIEF, frozen=[2])
    errors = [lab.percent(answer[name]["true_error"]) for name in ("pretrained", "tuned", "scratch")]
    expect(shown_view.locator("figcaption b")).to_have_text(errors)
