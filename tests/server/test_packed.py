"""The packed encoding, read as docs/packed.md says, against the same answers as lists."""

import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from server.api.encoding import encoded, rounded, to_json
from server.api.polylines import simplified
from tests.server.test_fit import decoded

NETWORK = {"kind": "mlp", "training": {"epochs": 30}}
FOREST = {"kind": "forest", "trees": 5}


def residuals_of(digits):
    for code in re.findall(r"[_-~]*[0-O]", digits):
        number = sum((ord(digit) - ord("_" if digit >= "_" else "0")) * 32**place for place, digit in enumerate(code))
        yield from [(number // 4 + 1) * (2 - number % 4)] if number % 2 else [0] * (number // 2 + 1)


def interpolated(picture):
    (height, width), residuals = picture.shape, iter(picture.ravel())
    known = {(0, 0): next(residuals) / 2}
    for gap in [2**power for power in range(10, -1, -1) if 2**power < max(height, width)]:
        across = [(y, x, 0, gap) for y in range(0, height, 2 * gap) for x in range(gap, width, 2 * gap)]
        up = [(y, x, gap, 0) for y in range(gap, height, 2 * gap) for x in range(0, width, gap)]
        for y, x, dy, dx in across + up:
            a, b, c, d = (known.get((y + k * dy, x + k * dx), np.nan) for k in (-3, -1, 1, 3))
            guesses = [(9 * b + 9 * c - a - d) / 16, (b + c) / 2, (3 * b - a) / 2, b]
            known[y, x] = next(filter(np.isfinite, guesses)) + next(residuals) / (2 if gap >= 4 else 1)
    return [known[cell] for cell in np.ndindex(height, width)]


def unpacked(array):
    if "bdata" in array:
        return decoded(array)
    shape = [int(side) for side in array["shape"].split(",")]
    if 0 in shape:
        return np.empty(shape)
    pictures = np.reshape(list(residuals_of(array["digits"])), (-1, shape[-2] if array["axes"] == 2 else 1, shape[-1]))
    counts = pictures.cumsum(2).cumsum(1) if array["method"] == "differences" else list(map(interpolated, pictures))
    if array["step"] is None:
        return np.reshape(counts, shape).astype(np.int32).view(np.float32)
    values = array["low"] + array["step"] * np.reshape(counts, shape)
    return np.abs(values).round() if array["dtype"] == "u1" else values


def read(array):
    return unpacked(json.loads(to_json(array)))


def segments(lines, reader):
    points = np.column_stack([reader(lines["x"]), reader(lines["y"])])
    return np.array([pair for a, b in pairwise([*lines["starts"], None]) for pair in pairwise(points[a:b])])


def farthest(these, those, cell):
    """Of the ends of these segments from those segments, in cells."""
    points, (start, end) = these.reshape(-1, 1, 2) / cell, those.transpose(1, 0, 2) / cell
    share = ((points - start) * (end - start)).sum(2) / (((end - start) ** 2).sum(1) + 1e-300)
    return np.linalg.norm(points - start - share.clip(0, 1)[..., None] * (end - start), axis=2).min(axis=1).max()


def both(api, path, size=21, **body):
    return [api.stream(path, **body, grid={"size": size, "lines": True, "encoding": e}) for e in ("list", "packed")]


def test_the_example_in_the_docs():
    text = (Path(__file__).parents[2] / "docs/packed.md").read_text()
    example = json.loads(text.split("```json")[1].split("```")[0])
    assert json.loads(to_json(encoded(np.array([[0, 1, 1], [0, 2, 2]]), "packed", axes=2))) == example


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2), (17, 5), (3, 12, 33)])
def test_any_values_come_back_exactly_or_within_half_a_step(shape):
    random = np.random.default_rng(0)
    for size, offset in [(1, 0), (1e-30, 0), (1e60, 0), (1, 1.7e9), (0, 3), (1e-300, 0)]:
        values = offset + size * random.normal(size=shape)
        for axes in (1, 2):
            np.testing.assert_array_equal(read(encoded(values, "packed", axes=axes)), read(encoded(values, "base64")))
            for smooth in (False, True):
                back = read(rounded(values, size / 50, axes, smooth))
                np.testing.assert_allclose(back, values, rtol=1e-15, atol=size / 100)
        back = read(rounded(values, size / 50, 2))
        np.testing.assert_allclose([back.min(), back.max()], [values.min(), values.max()], rtol=1e-12)


def test_values_far_beyond_the_scale_are_not_rounded():
    values = np.array([0.123, -3e19, 3e19, 0.456])
    np.testing.assert_array_equal(read(rounded(values, 0.01)), values.astype(np.float32))


def test_simplifying_keeps_ends_corners_and_loops():
    corner, loop = [[0, 0], [1, 0.01], [2, 0], [2, 1], [2, 2]], [[5, 5], [6, 5], [6, 6], [5, 5]]
    vertices, starts = simplified(np.array([*corner, [9, 9], *loop], float), np.array([0, 5, 6]), 0.02)
    assert (vertices.tolist(), starts.tolist()) == ([[0, 0], [2, 0], [2, 2], [9, 9], *loop], [0, 3, 4])
    assert simplified(np.empty((0, 2)), np.empty(0, np.int64), 0.02)[0].size == 0


@pytest.mark.parametrize("model", [NETWORK, FOREST], ids=["smooth", "with jumps"])
def test_a_classifiers_steps_are_close_and_its_last_frame_is_exact(api, model):
    listed, packed = both(api, "fit", data={"kind": "blobs", "classes": 3}, model=model, frames=3)
    for plain, frame in zip(listed, packed, strict=True):
        wanted, grid, last = plain["grid"], frame["grid"], frame["status"] != "running"
        np.testing.assert_array_equal(unpacked(grid["class_index"]), wanted["class_index"])
        np.testing.assert_allclose(unpacked(grid["strength"]), wanted["strength"], atol=0 if last else 2)
        np.testing.assert_allclose(unpacked(grid["probability"]), wanted["probability"], atol=1e-7)
        ours, theirs = segments(grid["boundary"], unpacked), segments(wanted["boundary"], np.array)
        cell = np.array([grid["x"][1] - grid["x"][0], grid["y"][1] - grid["y"][0]])
        assert max(farthest(ours, theirs, cell), farthest(theirs, ours, cell)) < (1e-5 if last else 1 / 14)
        assert frame["metrics"]["true"] == plain["metrics"]["true"]
    assert packed[-1] | {"grid": None} == listed[-1] | {"grid": None}


@pytest.mark.parametrize(
    ("kind", "model", "levels"), [("ripple", NETWORK, 512), ("ripple", FOREST, 160), ("sine", FOREST, 2**17)]
)
def test_a_regressions_steps_are_close_and_its_last_frame_is_exact(api, kind, model, levels):
    error = np.ptp(api.ask("data", data={"kind": kind})["train"]["y"]) / levels
    listed, packed = both(api, "fit", data={"kind": kind}, model=model, frames=3)
    for plain, frame in zip(listed, packed, strict=True):
        np.testing.assert_allclose(unpacked(frame["grid"]["value"]), plain["grid"]["value"], rtol=1e-7, atol=error)
    np.testing.assert_array_equal(unpacked(packed[-1]["grid"]["value"]), np.float32(listed[-1]["grid"]["value"]))


def test_the_residuals_on_a_zoomed_curve_are_not_rounded(api):
    def residuals(**grid):
        first = api.stream("fit", data={"kind": "sine"}, model={"kind": "gradient_boosting"}, frames=2, grid=grid)[0]
        return next(view["values"] for view in first["views"] if view["kind"] == "residuals")

    assert residuals(encoding="packed", x=[0.1, 0.11]) == residuals() != residuals(encoding="packed")


def test_a_networks_views_keep_their_weights_and_round_their_pictures(api):
    listed, packed = (run[1]["views"] for run in both(api, "fit", model=NETWORK, frames=3, views=["network", "warp"]))
    for wanted, layer in zip(listed[-2]["layers"][1:], packed[-2]["layers"][1:], strict=True):
        np.testing.assert_allclose(unpacked(layer["weights"]), wanted["weights"], rtol=1e-7)
        np.testing.assert_allclose(unpacked(layer["shades"]).ravel(), np.ravel(wanted["shades"]), atol=3.5)
    for part in ("cells", "points"):
        wanted = np.ravel(listed[-1][part])
        np.testing.assert_allclose(unpacked(packed[-1][part]).ravel(), wanted, atol=np.ptp(wanted) / 4096)


def test_a_study_has_maps_in_some_frames_and_keeps_their_extremes(api):
    listed, packed = both(api, "bias-variance", model={"kind": "tree"}, replicates=10, frames=7, grid_frames=3)
    assert [frame["replicates"] for frame in packed if frame["grid"]] == [4, 7, 10]
    assert [frame | {"grid": None} for frame in packed] == [frame | {"grid": None} for frame in listed]
    for term in ("noise", "bias", "variance", "total"):
        wanted, values = np.array(listed[-1]["grid"][term]), unpacked(packed[-1]["grid"][term])
        np.testing.assert_allclose(values, wanted, atol=np.ptp(wanted) / 511.9)
        assert [values.min(), values.max()] == pytest.approx([wanted.min(), wanted.max()], abs=1e-12)


def test_only_running_frames_leave_out_their_curves_and_views(api):
    body = {"model": {"kind": "adaboost", "rounds": 4}, "grid": None}
    whole, light = api.stream("fit", **body), api.stream("fit", **body, running_roc=False, running_views=False)
    assert light[-1] == whole[-1]
    assert whole[0]["views"]
    for full, frame in zip(whole[:-1], light[:-1], strict=True):
        for split in ("train", "validation", "test"):
            assert full["metrics"][split].pop("roc")
            assert frame["metrics"][split].pop("roc") is None
        assert frame == full | {"views": []}


def test_a_comparison_can_send_each_grid_in_one_running_frame(api):
    body = {"datasets": [{"kind": "moons", "n": 20}] * 3, "models": [{"kind": "tree"}] * 2, "grid": {"size": 2}}
    *running, last = api.stream("compare", **body, replicates=2, frames=9, repeat_grids=False)
    assert last["grids"] == api.ask("compare", **body, replicates=2)["grids"]
    for i, j in np.ndindex(3, 2):
        assert [frame["grids"][i][j] for frame in running if frame["grids"][i][j]] == [last["grids"][i][j]]


def test_data_can_leave_out_the_held_out_points(api):
    assert api.ask("data", held_out=False) == api.ask("data") | {"validation": None, "test": None}
