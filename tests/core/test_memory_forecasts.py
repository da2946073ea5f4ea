"""What each model's `cost` says of memory, against what it really allocates. tracemalloc sees the arrays of NumPy and
of Numba. The labels are random, which makes trees deepest and every point a support vector."""

import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter

from core.data.sample import NO_LABEL, Data
from core.models import MODELS, AnyModel, BaseLearner, SingleModel
from core.models.ensembles.committee import kept_bytes, points_bytes
from core.runtime import threads
from core.spec import kind_of

SHAPES = {"tall": (1500, 2, 2), "wide": (150, 50, 20), "many classes": (240, 4, 40), "values": (400, 20, 0)}
BRIEFLY = {"epochs": 1}
QUICK = {  # Time is not what is measured.
    "linear": {"l2": 0.1},
    "mlp": {"training": BRIEFLY},
    "forest": {"trees": 20},
    "adaboost": {"rounds": 20},
    "gradient_boosting": {"rounds": 5},
    "bagging": {"members": 10},
    "voting": {"models": [{"kind": "linear", "l2": 0.1}, {"kind": "knn"}, {"kind": "tree"}]},
    "self_training": {"rounds": 2},
    "gaussian_mixture": {"starts": 1, "max_iterations": 3},
}
LARGE = {
    "largest network": {"kind": "mlp", "hidden": [64] * 10, "training": BRIEFLY},
    "network that stops at once": {
        "kind": "mlp",
        "training": {"epochs": 100_000, "learning_rate": 1000, "optimizer": "sgd"},
        "l2": 1,
    },
    "ramps": {"kind": "linear", "features": "random", "ramps": 300, "loss": "squared", "l2": 0.1},
    "ramps by gradient": {
        "kind": "linear",
        "features": "random",
        "ramps": 300,
        "solver": "gradient",
        "training": BRIEFLY,
    },
    "deep tree": {"kind": "tree", "max_depth": None},
    "deep adaboost": {"kind": "adaboost", "rounds": 10, "max_depth": 8},
    "deep gradient boosting": {"kind": "gradient_boosting", "rounds": 2, "max_depth": None},
    "stumps": {"kind": "forest", "trees": 200, "max_depth": 1},
    "vote": {
        "kind": "voting",
        "models": [{"kind": "forest", "trees": 5}, {"kind": "knn"}, {"kind": "tree", "max_depth": None}] * 4,
    },
    "dense graph": {"kind": "label_spreading", "graph": "rbf"},
    "self-taught forest": {
        "kind": "self_training",
        "rounds": 2,
        "threshold": 0.5,
        "base": {"kind": "forest", "trees": 50},
    },
    "many gaussians": {"kind": "gaussian_mixture", "k": 100, "starts": 2, "max_iterations": 2},
    "many means": {"kind": "kmeans", "k": 100},
}
SETTINGS = {kind_of(model): {"kind": kind_of(model)} | QUICK.get(kind_of(model), {}) for model in MODELS} | LARGE
SINGLE = TypeAdapter(SingleModel).json_schema()["discriminator"]["mapping"]
MEMBERS = TypeAdapter(BaseLearner).json_schema()["discriminator"]["mapping"]
SETTINGS |= {
    f"bag of {name}": {"kind": "bagging", "members": 3, "base": base}
    for name, base in SETTINGS.items()
    if base["kind"] in SINGLE
}


def data_for(model, rows, inputs, classes):
    """None if the model is not for such data."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, inputs))
    if "unsupervised" in model.tasks:
        return Data.unlabelled(x, standardize=True)
    data = Data.of(x, np.arange(rows) % classes if classes else random.normal(size=rows), classes, standardize=True)
    tasks = model.base.tasks if model.kind == "bagging" else model.tasks
    if data.task not in tasks or (model.kind == "positive_unlabelled" and classes > 2):
        return None
    return replace(data, y=np.where(np.arange(rows) < rows / 2, data.y, NO_LABEL)) if model.sees_unlabelled else data


def allocated(model, data):
    """The most at once, and what the fitted model keeps."""
    model.fit(data)  # A first fit loads kernels.
    tracemalloc.start()
    try:
        fitted = model.fit(data)
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    del fitted
    return peak, kept


@pytest.mark.parametrize("name", SETTINGS)
def test_a_model_holds_no_more_than_its_forecast(name):
    """Besides a few copies of the points, which every request's forecast allows for, and a megabyte."""
    model = TypeAdapter(AnyModel).validate_python(SETTINGS[name])
    for data in filter(None, (data_for(model, *shape) for shape in SHAPES.values())):
        (peak, kept), cost = allocated(model, data), model.cost(data.shape)
        assert peak <= cost.memory + 3 * points_bytes(data.shape._replace(rows=len(data))) + 1e6, data.shape
        assert cost.memory <= 5 * peak + 2e6, data.shape
        if model.kind in MEMBERS:  # Thousands may be held at once.
            assert kept <= kept_bytes(cost, data.shape), data.shape


@pytest.mark.parametrize(("memory", "shared"), [(1e6, True), (400e6, False)])
def test_a_study_of_large_models_fits_one_at_a_time(monkeypatch, memory, shared):
    monkeypatch.setattr(threads, "THREADS", 2)
    used = set(threads.in_order(lambda _: threading.get_ident(), 8, 1, memory))
    assert (used != {threading.get_ident()}) == shared
