import numpy as np
import pytest

X = np.random.default_rng(0).normal(size=(41, 4))
PLANE = {"kind": "points", "task": "regression", "x": X.tolist(), "y": (X @ [1, 2, 3, 4]).tolist()}
LINE = {"kind": "linear", "degree": 1, "l2": 0}


@pytest.mark.parametrize("held", [None, [None] * 4, [9, 0.5, None, 9], [0, -2, 7, 0]])
def test_a_grid_is_a_slice_through_the_held_values(api, held):
    grid = api.ask("fit", data=PLANE, model=LINE, grid={"size": 3, "columns": [3, 0], "held": held})["grid"]
    b, c = (np.median(X[:, j]) if not held or held[j] is None else held[j] for j in (1, 2))
    assert np.allclose(grid["value"], np.add.outer(grid["y"], 4 * np.array(grid["x"])) + 2 * b + 3 * c)


def test_held_needs_a_value_for_each_input(api):
    assert api.refusal("fit", data=PLANE, model=LINE, grid={"held": [1, 2]})[0] == "grid.held"


def test_a_class_without_points_keeps_its_place(api):
    data = {"kind": "points", "x": [[0, 0], [1, 1]], "y": [2, 2], "classes": [0, 1, 2]}
    fit = api.ask("fit", data=data, model={"kind": "tree"}, grid={"size": 2})
    assert (fit["classes"], fit["grid"]["class_index"]) == ([0, 1, 2], [[2, 2], [2, 2]])
    assert api.refusal("data", data=PLANE | {"classes": [1]})[0] == "data.classes"


def test_one_more_point_leaves_most_of_a_split_alone(api):
    def held_out(count):
        data = PLANE | {"x": PLANE["x"][:count], "y": PLANE["y"][:count], "validation_fraction": 0.3}
        return set(api.ask("data", data=data)["validation"]["rows"])

    assert all(len(held_out(count) - held_out(count + 1)) <= 1 for count in range(30, 40))


def test_a_sealed_study_never_reads_the_test_rows(api):
    def total(answer, sealed):
        data = PLANE | {"test": {"x": [[0] * 4], "y": [answer]}, "validation_fraction": 0.2}
        return api.ask("bias-variance", data=data, model=LINE, replicates=4, grid=None, sealed=sealed)["total"]

    assert total(5, sealed=False) == pytest.approx(25)
    assert total(5, sealed=True) == total(0, sealed=True) == pytest.approx(0)
