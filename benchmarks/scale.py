"""Every model, study and lab at a small size, the usual one and ten times that, on datasets and settings that were
not tuned to. Memory is the most that one answer allocates at a time."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.serving import Server, posting
from benchmarks.studies import answering
from benchmarks.timing import ms, print_table, seconds
from benchmarks.wide import own_points, points
from core.models import MODELS
from core.spec import kind_of
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Body

SIZES = (25, 250, 2500)
GRID = {"size": 128, "encoding": "base64", "probability": False, "lines": True}
LABELS = {"label_spreading": "few", "self_training": "few", "positive_unlabelled": "positive"}


def own(n: int) -> Body:
    return own_points(points("AdaBoost, 25 of depth 2", n)) | {"validation_fraction": 0.2}


def fit(model, n: int) -> Body:
    kind = kind_of(model)
    data = {"kind": "saddle" if model.tasks == ("regression",) else "circles", "n": n, "seed": 11}
    return {"data": data | ({"labels": LABELS[kind]} if kind in LABELS else {}), "model": {"kind": kind}, "grid": GRID}


def drawn(kind: str, n: int, **more) -> Body:
    return {"kind": kind, "n": n, "seed": 11} | more


def table(n: int) -> Body:
    """Six columns of numbers, one with gaps, and two of categories."""
    random = np.random.default_rng(5)
    numbers, groups = random.standard_normal((n, 6)).round(3), random.integers(5, size=(n, 2))
    y = numbers[:, 0] * numbers[:, 1] + groups[:, 0] / 2 + random.standard_normal(n) / 2 > 1
    rows = [[*row, *(f"group {k}" for k in two)] for row, two in zip(numbers.tolist(), groups.tolist(), strict=True)]
    for row in rows[::7]:
        row[2] = None
    return {"kind": "points", "x": rows, "y": (1 * y).tolist(), "validation_fraction": 0.25}


def explaining(view: str, n: int) -> Body:
    return {"data": table(n), "model": BOOSTING, "view": view}


def language(model: Body, n: int) -> Body:
    return {"source": {"kind": "recall", "n": 100 * n}, "model": model, "training": {"updates": 50}}


BOOSTING = {"kind": "gradient_boosting", "rounds": 40}
FOLLOWING = GRID | {"columns": "best", "others": "follow", "points": True}
CURVES = ["precision_recall", "cost", "calibration"]
QDA, TREE = {"kind": "qda"}, {"kind": "tree", "max_depth": 7}
# A path, and its request for n points; the labs that have no points take their size from n too.
WORK: dict[str, tuple[str, Callable[[int], Body]]] = {
    **{f"fit, {kind_of(model)}": ("fit", partial(fit, model)) for model in MODELS},
    "data, with the truth": ("data", lambda n: {"data": drawn("mixture", n, classes=3), "grid": GRID}),
    "distances": ("distances", lambda n: {"data": drawn("xor", n, irrelevant=20)}),
    "bias and variance": ("bias-variance", lambda n: {"data": drawn("xor", n), "model": TREE, "grid": GRID}),
    "bias and variance, own points": ("bias-variance", lambda n: {"data": own(n), "model": QDA, "loss": "brier"}),
    "sweep": ("sweep", lambda n: {"data": drawn("saddle", n), "model": TREE}),
    "folds, own points": ("cross-validate", lambda n: {"data": own(n), "model": {"kind": "svm"}, "grid": GRID}),
    "compare": ("compare", lambda n: {"datasets": [drawn("xor", n), drawn("blobs", n)], "models": [QDA, TREE]}),
    "elbow": ("elbow", lambda n: {"data": drawn("blobs", n, classes=6), "model": {"kind": "kmeans"}}),
    "advice": ("advise", lambda n: {"data": drawn("xor", n), "model": TREE}),
    "advice, a table": ("advise", lambda n: {"data": table(n), "model": {"kind": "knn", "k": 3}}),
    "fit, a table": ("fit", lambda n: {"data": table(n), "model": BOOSTING, "grid": FOLLOWING}),
    "fit, with its curves": ("fit", lambda n: {"data": drawn("imbalanced", n), "model": QDA, "curves": CURVES}),
    "data, a table": ("data", lambda n: {"data": table(n), "grid": FOLLOWING}),
    "describe a table": ("describe", lambda n: {"data": table(n)}),
    "bias and variance, a table": ("bias-variance", lambda n: {"data": table(n), "model": TREE, "grid": FOLLOWING}),
    **{f"explain, {view}": ("explain", partial(explaining, view)) for view in ("importance", "dependence", "groups")},
    "leakage, n/5 + 20 rows": ("leakage", lambda n: {"rows": n // 5 + 20, "features": 400}),
    "a hall of n/10 fits": (
        "hall",
        lambda n: {"data": drawn("xor", 60), "fits": [{"model": TREE, "seed": i} for i in range(n // 10)]},
    ),
    "n-gram, 100n tokens": ("language", partial(language, {"kind": "ngram", "order": 4})),
    "transformer, 100n tokens": ("language", partial(language, {"kind": "transformer"})),
    "transfer": ("transfer", lambda n: {"data": drawn("circles", 20), "source": {"n": 4 * n}, "grid": GRID}),
    "code": ("code", lambda n: {"data": own(n), "model": TREE}),
    "descend, n points": ("descend", lambda n: {"surface": {"kind": "data"}, "data": drawn("xor", n)}),
    "descend, n steps": ("descend", lambda n: {"surface": {"kind": "rosenbrock"}, "steps": n}),
    "cost": ("cost", lambda n: {"sizes": [n]}),
    "convolution, 4n images": ("convolution", lambda n: {"shapes": {"n": 4 * n}, "training": {"updates": 100}}),
    "reinforce, 4n episodes": ("reinforce", lambda n: {"world": {"kind": "maze"}, "episodes": 4 * n}),
}


def megabytes(work: Callable[[], object]) -> str:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f}"


def row(server: Server, name: str) -> list[str]:
    path, request = WORK[name]
    endpoint = next(endpoint for endpoint in ENDPOINTS if endpoint.path == path)
    in_python = [answering(endpoint, **request(n)) for n in SIZES]
    over_http = [posting(f"{server.url}api/{path}", request(n)) for n in SIZES]
    return [name, *(ms(seconds(work, 0.15)) for work in (*in_python, *over_http)), *map(megabytes, in_python[1:])]


def measure(server: Server) -> None:
    times = [f"{way}, {n:,}" for way in ("Python", "HTTP") for n in SIZES]
    print_table(["ms, for n =", *times, *(f"MB, {n:,}" for n in SIZES[1:])], (row(server, name) for name in WORK))
