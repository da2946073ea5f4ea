"""Sweeps and cross-validation against scikit-learn, on both cores, and how soon a study shows something.

Both sides get the same points and scale them inside each fit. A sweep makes five fits at each of five values, and
scores each on its training rows and on the rows left out; scikit-learn is handed our resamples as its splits. Our
time runs from the request's JSON to the answer's.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.serving import Server
from benchmarks.timing import Race, ms, print_ratios, print_table, seconds
from core.data import Moons, Points
from core.runtime import threads
from core.studies.draws import Draws
from server.api.encoding import to_json
from server.endpoints import cross_validate, sweep
from server.endpoints.endpoint import Endpoint

REPEATS = 5
NETWORK = MLPClassifier((8, 8), "tanh", batch_size=10, learning_rate_init=0.03, max_iter=2, random_state=0)
# Our model, the setting to sweep, its values; then scikit-learn's steps, and its name for the setting.
MODELS: dict[str, tuple[dict[str, Any], str, list[float], list[Any], str]] = {
    "linear": (
        {"kind": "linear", "degree": 3, "l2": 1e-3},
        "degree",
        [1, 2, 3, 4, 5],
        [PolynomialFeatures(3, include_bias=False), LogisticRegression()],
        "polynomialfeatures__degree",
    ),
    "svm": ({"kind": "svm"}, "c", [0.1, 0.3, 1, 3, 10], [SVC(gamma=1)], "svc__C"),
    "knn": ({"kind": "knn"}, "k", [1, 3, 5, 15, 31], [KNeighborsClassifier()], "kneighborsclassifier__n_neighbors"),
    "tree": (
        {"kind": "tree"},
        "max_depth",
        [1, 2, 4, 8, 16],
        [DecisionTreeClassifier(max_depth=5)],
        "decisiontreeclassifier__max_depth",
    ),
    "forest of 20": (
        {"kind": "forest", "trees": 20, "max_depth": 5},
        "max_depth",
        [1, 2, 4, 8, 16],
        [RandomForestClassifier(20, max_depth=5)],
        "randomforestclassifier__max_depth",
    ),
    "network, 2 epochs": (
        {"kind": "mlp", "training": {"epochs": 2}},
        "l2",
        [0, 1e-5, 1e-4, 1e-3, 1e-2],
        [NETWORK],
        "mlpclassifier__alpha",
    ),
}


def answering(endpoint: Endpoint[Any], **body: Any) -> Callable[[], object]:
    sent = to_json(body)
    return lambda: [to_json(frame) for frame in endpoint.frames(endpoint.request.model_validate_json(sent), False)]


def race(study: str, name: str, n: int) -> Race:
    model, setting, values, steps, parameter = MODELS[name]
    train = Moons(n=n, seed=7).splits().train
    x, y, peer = train.x, train.y, make_pipeline(StandardScaler(), *steps)
    data = {"kind": "points", "x": x.tolist(), "y": y.tolist()}
    if name == "linear":
        peer.set_params(logisticregression__C=1 / (2 * model["l2"] * n))
    if study == "folds":
        ours = answering(cross_validate.ENDPOINT, data=data, model=model, folds=REPEATS)
        return ours, lambda: cross_val_score(peer, x, y, cv=REPEATS)
    draws = Draws.of(Points(**data), 0, False)
    counts = [draws.data(index).weights.astype(int) for index in range(REPEATS)]
    splits = [(np.arange(n).repeat(count), np.flatnonzero(count == 0)) for count in counts]
    axis = {"parameter": f"model.{setting}", "values": values}
    ours = answering(sweep.ENDPOINT, data=data, model=model, replicates=REPEATS, **axis)
    return ours, lambda: validation_curve(peer, x, y, param_name=parameter, param_range=values, cv=splits)


def cores(kind: str) -> list[str]:
    work = answering(sweep.ENDPOINT, model={"kind": kind}, replicates=4 if kind in ("mlp", "forest") else 20)
    both = seconds(work, 0.3)
    with patch.object(threads, "THREADS", 1):
        one = seconds(work, 0.3, warm=False)
    return [kind, ms(one), ms(both), f"**{one / both:.2f}×**"]


def waits(server: Server, name: str, path: str, body: dict[str, Any]) -> list[str]:
    start, arrivals = time.perf_counter(), []
    with server.http.stream("POST", f"api/{path}/stream", json=body) as response:
        response.raise_for_status()
        arrivals = [time.perf_counter() - start for _ in response.iter_lines()]
    return [name, ms(arrivals[0]), ms(arrivals[-1])]


def measure(server: Server) -> None:
    for study, peer in {"sweep": "validation_curve", "folds": "cross_val_score"}.items():
        print_ratios(study, peer, {name: partial(race, study, name) for name in MODELS})
    kinds = ["linear", "svm", "knn", "tree", "forest", "mlp"]
    print_table(["the usual sweep", "one thread, ms", f"{threads.THREADS} threads, ms", "ratio"], map(cores, kinds))
    grid = {"size": 96, "encoding": "base64", "probability": False, "lines": True}
    heat_map = {"model": {"kind": "svm"}, "parameter": "model.c", "second_parameter": "model.gamma"}
    datasets = [{"kind": kind} for kind in ("gaussians", "moons", "spirals", "checkerboard", "random_labels")]
    gallery = {"datasets": datasets, "models": [{"kind": kind} for kind in kinds], "grid": grid | {"size": 56}}
    requests = [
        ("sweep, tree", "sweep", {"model": {"kind": "tree"}}),
        ("sweep, network", "sweep", {}),
        ("heat map, SVM", "sweep", heat_map),
        ("5 folds, network", "cross-validate", {"grid": grid}),
        ("leave one out, kNN", "cross-validate", {"model": {"kind": "knn"}, "folds": 250, "grid": grid}),
        ("gallery of 30", "compare", gallery),
    ]
    print_table(["over HTTP", "first picture, ms", "last, ms"], (waits(server, *request) for request in requests))
