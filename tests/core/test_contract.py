"""What every supervised model promises. A model added to the union is tested here without a change."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.grid import Grid
from core.data.sample import Data
from core.models import MLP, MODELS, Bagging
from core.models.contract import spread
from core.models.fitted import Follower
from core.spec import InvalidSettings, variants
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, TWO_CLASSES, elsewhere

BRIEF = {"training": {"epochs": 8}, "trees": 12, "members": 6, "rounds": 10}


def brief(model, settings):
    return model.model_validate(settings | {name: value for name, value in BRIEF.items() if name in model.model_fields})


def admits(model, data):
    try:
        model.admit(data.shape)
    except InvalidSettings:
        return False
    return True


def name(model):
    """Sorted, because each of pytest's workers must find the same names, and a set's order differs by process."""
    changed = sorted(model.model_fields_set - {"kind", *BRIEF})
    return "-".join([model.kind, *(str(getattr(model, setting)) for setting in changed)])[:40]


SUPERVISED = [model for model in MODELS if "unsupervised" not in model.tasks]
ALL = [brief(model, variant) for model in SUPERVISED for variant in variants(model)]
ALL += [brief(Bagging, {"base": {"kind": "svm"}}), brief(MLP, {"dropout": 0.2})]
WIDE = replace(SURFACE, x=np.column_stack([SURFACE.x, 50 + 10 * SURFACE.x[::-1, 0]]), standardize=True, validation=None)
DATA = {"two": TWO_CLASSES, "four": FOUR_CLASSES, "curve": CURVE, "wide": WIDE}
CASES = [
    pytest.param(model, data, id=f"{name(model)}-{label}")
    for model in ALL
    for label, data in DATA.items()
    if admits(model, data) and not (getattr(model, "margin", "") == "hard" and label != "two")
]


@pytest.mark.parametrize(("model", "data"), CASES)
def test_steps_fit_and_grid_agree(model, data):
    x, stops = elsewhere(data, 40), spread(model.timeline(data.shape), 6)
    follower, steps, seen = Follower(x), [], []
    for fitted in model.steps(data, 3, stops):
        steps.append(fitted)
        seen.append(follower.scores(fitted).values)

    numbers = [fitted.step.number for fitted in steps]
    assert numbers == sorted(set(numbers))
    assert len(steps) <= len(stops)
    assert [fitted.status == "running" for fitted in steps] == [True] * (len(steps) - 1) + [False]
    for fitted, then in zip(steps, seen, strict=True):  # Later steps left the earlier ones alone.
        np.testing.assert_array_equal(fitted.scores(x).values, then)

    final = model.fit(data, 3)  # The same seed gives the same model, wherever it stopped on the way.
    np.testing.assert_array_equal(final.scores(x).values, seen[-1])
    if (probability := final.scores(x).probability) is not None:
        assert probability.min() >= 0
        np.testing.assert_allclose(probability.sum(axis=0), 1)

    inputs = data.x.shape[1]
    edges = list(zip(data.x.min(0) - 0.3, data.x.max(0) + 0.2, strict=True))
    cells = Grid.over(edges[-1], edges[0] if inputs > 1 else None, 23, (inputs - 1, 0), data.x[0].copy())
    np.testing.assert_allclose(final.scores(cells).values, final.scores(cells.points).values, rtol=1e-7, atol=1e-7)


CLASSIFIERS = [brief(model, {}) for model in SUPERVISED if "classification" in model.tasks]


@pytest.mark.parametrize("model", CLASSIFIERS, ids=name)
def test_one_class_is_predicted_with_a_warning(model):
    fitted = model.fit(Data.of([[0, 0], [1, 1]], [1, 1], classes=2))
    assert fitted.predict(elsewhere(TWO_CLASSES, 5)).tolist() == [1] * 5
    assert "one class" in fitted.step.warnings[0]


@pytest.mark.parametrize("model", [model for model in CLASSIFIERS if admits(model, FOUR_CLASSES)], ids=name)
def test_a_missing_class_keeps_its_column(model):
    scores = model.fit(FOUR_CLASSES.weighted(1.0 * (FOUR_CLASSES.y != 1))).scores(FOUR_CLASSES.x)
    assert set(scores.predicted) == {0, 2, 3}
    assert len(scores.values) == 4


@pytest.mark.parametrize("kind", ["linear", "svm", "knn", "tree", "lda", "qda", "adaboost", "gaussian_process"])
def test_a_weight_counts_as_copies(kind):
    model = next(brief(model, {}) for model in MODELS if model.model_fields["kind"].default == kind)
    data = replace(TWO_CLASSES if "classification" in model.tasks else SURFACE, standardize=True)
    counts = np.arange(len(data)) % 4
    weighted, copied = model.fit(data.weighted(1.0 * counts)), model.fit(data.take(np.arange(len(data)).repeat(counts)))
    x = elsewhere(data)
    np.testing.assert_allclose(weighted.scores(x).values, copied.scores(x).values, atol=3e-3 if kind == "svm" else 1e-7)


@st.composite
def awkward(draw):
    """Few points, with duplicates, constant columns, and huge or tiny scales."""
    rows, inputs, classes = draw(st.integers(1, 9)), draw(st.integers(1, 3)), draw(st.sampled_from([0, 2, 3]))
    scales = st.sampled_from([1, 1, 0, 1e-200, 1e-12, 1e9, 1e29])
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    x = random.integers(-2, 3, (rows, inputs)) * [draw(scales) for _ in range(inputs)] + draw(scales)
    y = random.integers(0, classes, rows) if classes else random.integers(-2, 3, rows) * draw(scales) + draw(scales)
    return Data.of(x, y, classes, standardize=draw(st.booleans()))


@settings(max_examples=600)
@given(st.sampled_from(ALL), awkward())
def test_awkward_data_gives_finite_scores_or_a_refusal(model, data):
    try:
        fitted = model.fit(data)
    except InvalidSettings:
        return
    scores = fitted.scores(np.concatenate([data.x, np.full_like(data.x, 1e30), np.zeros_like(data.x)]))
    assert np.isfinite(scores.values).all()
    if scores.probability is not None:
        np.testing.assert_allclose(scores.probability.sum(axis=0), 1)
