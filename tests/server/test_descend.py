import base64

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.test_race import RULES

SURFACES = ["bowl", "rosenbrock", "saddle", "plateau", "minima", "data"]


def test_rosenbrock_by_hand(api):
    sgd = {"optimizer": "sgd", "learning_rate": 0.001}
    race = api.ask("descend", surface={"kind": "rosenbrock"}, start=[-1.2, 1], steps=1, optimizers=[sgd])
    np.testing.assert_allclose(race["paths"], [[[-1.2, 1], [-0.9844, 1.088]]])
    assert race["details"][0]["loss"][0] == pytest.approx(24.2)
    assert (race["status"], race["optima"], race["least_loss"]) == ("done", [[1, 1]], 0)


@pytest.mark.parametrize("kind", SURFACES)
def test_every_surface_races_well_by_default(api, kind):
    race = api.ask("descend", surface={"kind": kind})
    assert (race["status"], race["warnings"], np.shape(race["paths"])) == ("done", [], (5, 201, 2))
    assert all(details["loss"][-1] < details["loss"][0] for details in race["details"])


def test_a_diverging_path_ends_and_the_others_go_on(api):
    body = {"surface": {"kind": "rosenbrock"}, "steps": 100}
    race = api.ask("descend", **body, optimizers=[{"optimizer": "sgd", "learning_rate": 1}, {}])
    assert [race["status"], *(details["status"] for details in race["details"])] == ["diverged", "diverged", "done"]
    assert len(race["paths"][0]) < 10
    assert race["warnings"][0].startswith("Path 1, Plain (SGD) at rate 1, diverged")
    assert race["paths"][1] == api.ask("descend", **body, optimizers=[{}])["paths"][0]


@given(
    st.sampled_from(SURFACES),
    st.tuples(*[st.floats(-1e30, 1e30)] * 2),
    st.sampled_from(RULES),
    st.sampled_from([0, 1e-3, 1, 1000]),
)
def test_every_number_is_finite_from_any_start(api, kind, start, optimizer, rate):
    racer = {"optimizer": optimizer, "learning_rate": rate}
    race = api.ask("descend", surface={"kind": kind}, start=start, steps=60, optimizers=[racer])
    (path,), (details,) = race["paths"], race["details"]
    assert path[0] == list(start)
    for values in (path, details["loss"], details["gradient"], details["step_size"], details["momentum"] or path):
        assert len(values) == len(path)
        assert np.isfinite(np.array(values, float)).all()


@pytest.mark.parametrize(
    ("x", "y", "task", "warning"),
    [
        ([[2], [2]], [1, 3], "regression", "do not fix both"),
        ([[0]], [0], "regression", "do not fix both"),
        ([[1e30], [-1e30]], [1e-30, 0], "regression", None),
        ([[1e-200], [0]], [1e30, 0], "regression", None),
        ([[0, 0], [0, 0]], ["a", "b"], "classification", "do not fix both"),
        ([[1], [2]], ["a", "a"], "classification", "one class"),
        ([[1], [2], [3], [4]], ["a", "b", "c", None], "classification", "against all the others"),
        ([[1, 2, 3], [3, 1, 2]], ["a", "b"], "classification", "first two inputs"),
    ],
)
@pytest.mark.parametrize("standardize", [True, False])
def test_awkward_points(api, x, y, task, warning, standardize):
    data = {"kind": "points", "task": task, "x": x, "y": y, "standardize": standardize}
    race = api.ask("descend", surface={"kind": "data"}, data=data, steps=5, grid={"size": 6})
    assert np.isfinite(np.array(race["grid"]["loss"], float)).all()
    assert all(np.isfinite(np.array(details["loss"], float)).all() for details in race["details"])
    assert warning is None or warning in " ".join(race["warnings"])


def test_the_map_holds_the_loss_and_its_contours(api):
    grid = api.ask("descend", surface={"kind": "bowl", "condition": 3}, steps=0, grid={"size": 100})["grid"]
    np.testing.assert_allclose(grid["loss"], (np.square(grid["x"]) + 3 * np.square(grid["y"])[:, None]) / 2)
    lines = grid["contours"]
    heights = np.split((np.square(lines["x"]) + 3 * np.square(lines["y"])) / 2, lines["starts"][1:])
    assert len(heights) >= 14
    assert all(np.ptp(line) < 0.01 for line in heights)


def test_typed_arrays_hold_every_digit(api):
    packed = api.ask("descend", encoding="base64")["paths"][4]["bdata"]
    assert np.frombuffer(base64.b64decode(packed)).reshape(-1, 2).tolist() == api.ask("descend")["paths"][4]


@pytest.mark.parametrize("number", ["NaN", "1e999", "-Infinity"])
def test_a_start_that_is_not_finite_is_named(api, number):
    headers = {"content-type": "application/json"}
    response = api.http.post("/api/descend", content=f'{{"start": [0, {number}]}}', headers=headers)
    assert (response.status_code, response.json()["detail"][0]["loc"]) == (422, ["body", "start", 1])


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"steps": 10**9}, "steps", "100000"),
        ({"steps": 60_000}, "steps", "each take 50,000"),
        ({"start": [1, 2, 3]}, "start", "2 items"),
        ({"optimizers": []}, "optimizers", "at least 1"),
        ({"surface": {"kind": "bowl", "condition": 0}}, "surface.condition", "greater"),
        ({"surface": {"kind": "data", "loss": "logistic"}}, "surface.loss", "for classes"),
        ({"surface": {"kind": "data"}, "data": {"kind": "points", "task": "unsupervised", "x": [[1]]}}, "data", "none"),
        ({"grid": {"x": [1, 1]}}, "grid.x", "below"),
    ],
)
def test_refusals(api, body, field, words):
    at, message = api.refusal("descend", **body)
    assert at == field
    assert words in message


def test_cost_has_a_row_for_each_size(api):
    frames = api.stream("cost", sizes=[20, 40])
    assert [(frame["status"], [row["n"] for row in frame["rows"]]) for frame in frames] == [
        ("running", [20]),
        ("done", [20, 40]),
    ]
    assert all(frames[1]["rows"][0][name]["seconds"] > 0 for name in ("sgd_update", "normal_equation", "kernel_svm"))
