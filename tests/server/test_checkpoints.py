import json

import pytest

MODEL = {"kind": "mlp", "hidden": [3], "training": {"epochs": 4}}


@pytest.fixture(scope="module")
def checkpoint(api):
    return api.ask("fit", model=MODEL, grid=None, until=2)["checkpoint"]


@pytest.mark.parametrize("name", ["weights", "velocity", "squares"])
@pytest.mark.parametrize(
    "spoil", [lambda numbers: numbers[1:], lambda numbers: [*numbers, 0], lambda numbers: [numbers]]
)
def test_a_checkpoint_of_the_wrong_shape_is_refused_by_name(api, checkpoint, name, spoil):
    field, _ = api.refusal("fit", model=MODEL, checkpoint=checkpoint | {name: spoil(checkpoint[name])})
    assert field.removesuffix(".0") == f"checkpoint.{name}"


def test_a_checkpoint_of_other_layers_is_refused_though_it_has_as_many_weights(api, checkpoint):
    other = MODEL | {"hidden": [1, 3]}
    assert api.ask("fit", model=other, grid=None)["details"]["parameters"] == len(checkpoint["weights"])
    field, message = api.refusal("fit", model=other, checkpoint=checkpoint)
    assert field == "checkpoint.widths"
    assert "[2, 3, 1]" in message


@pytest.mark.parametrize("name", ["weights", "velocity", "squares"])
@pytest.mark.parametrize("number", ["NaN", "Infinity", "-1e999"])
@pytest.mark.parametrize("path", ["fit", "fit/stream"])
def test_a_checkpoint_that_is_not_finite_is_refused_by_name(api, checkpoint, name, number, path):
    body = json.dumps({"model": MODEL, "checkpoint": checkpoint | {name: [0, "HERE", *checkpoint[name][2:]]}})
    headers = {"content-type": "application/json"}
    response = api.http.post(f"/api/{path}", content=body.replace('"HERE"', number), headers=headers)
    assert response.status_code == 422
    assert response.json()["detail"][0]["loc"] == ["body", "checkpoint", name, 1]


def test_weights_that_overflow_the_loss_and_too_many_epochs_are_refused_by_name(api, checkpoint):
    huge = checkpoint | {"weights": [1e308] * len(checkpoint["weights"])}
    assert api.refusal("fit", model=MODEL, checkpoint=huge)[0] == "checkpoint.weights"
    assert api.refusal("fit", model=MODEL | {"training": {"epochs": 10**6}})[0] == "model.training.epochs"
