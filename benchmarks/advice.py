"""Advice: how long it takes, and how often its first remedy lowers the true error on draws that it never saw."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.serving import Server, posting
from benchmarks.timing import ms, print_table, seconds
from core.advice import Advisor
from core.data import DATASETS
from core.data.dataset import Generated
from core.models import MODELS
from core.runtime.threads import in_order
from core.spec import InvalidSettings, kind_of
from server.api.requests import FitRequest, ModelRequest
from server.endpoints import fit

OTHER_SEEDS = range(1000, 1010)
POOR: dict[str, list[dict[str, Any]]] = {
    "linear": [{"degree": 12}, {"degree": 0}, {"degree": 5, "l2": 1}],
    "svm": [{"gamma": 100, "c": 100}, {"gamma": 0.01}, {"c": 0.01}],
    "knn": [{"k": 1}, {"k": 100}],
    "tree": [{"max_depth": 1}, {"max_depth": None}],
    "mlp": [{"activation": "linear"}, {"l2": 1}, {"training": {"learning_rate": 3}}, {"training": {"epochs": 2}}],
    "naive_bayes": [{"shrinkage": 1}],
    "lda": [{"shrinkage": 1}],
    "qda": [{"shrinkage": 1}],
    "gaussian_process": [{"length_scale": 0.01}, {"length_scale": 10}],
    "forest": [{"trees": 1}, {"max_depth": 1}],
    "adaboost": [{"learning_rate": 3}, {"rounds": 1}],
    "gradient_boosting": [{"rounds": 2}, {"learning_rate": 2, "max_depth": 8}],
    "bagging": [{"members": 1}, {"base": {"kind": "tree", "max_depth": 1}}],
    "voting": [{"models": [{"kind": "knn", "k": 1}]}, {"models": [{"kind": "linear", "degree": 0}]}],
    "label_spreading": [{"neighbours": 1}, {"neighbours": 50, "alpha": 0.99}],
    "self_training": [{"base": {"kind": "linear", "l2": 1}}],
    "positive_unlabelled": [{"base": {"kind": "linear", "l2": 1}}],
}
LABELS = {"label_spreading": "few", "self_training": "few", "positive_unlabelled": "positive"}


def applied(body: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """A copy of a request with a remedy's values, as a program would make it."""
    for path, value in values.items():
        name, _, rest = path.partition(".")
        body = body | {name: applied(body.get(name, {}), {rest: value}) if rest else value}
    return body


def mean_true_error(body: dict[str, Any], seeds: range = OTHER_SEEDS) -> float:
    def error(index: int) -> float:
        request = ModelRequest.model_validate(applied(body, {"data.seed": seeds[index]}))
        splits = request.data.splits()
        fitted = request.model.fit(splits.train, seeds[index])
        return splits.distribution.true_error(fitted.predict(splits.distribution.probes.x))

    return float(np.mean(list(in_order(error, len(seeds), 0.01))))


def requests(model: type, settings: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    kind = kind_of(model)
    for dataset in DATASETS:
        if issubclass(dataset, Generated) and dataset.tasks[0] in set(model.tasks) - {"unsupervised"}:
            data = {"kind": kind_of(dataset)} | ({"labels": LABELS[kind]} if kind in LABELS else {})
            yield from ({"data": data, "model": {"kind": kind, **values}} for values in settings)


def tally(model: type) -> Counter[str]:
    counts: Counter[str] = Counter()
    for body in requests(model, [{}, *POOR[kind_of(model)]]):
        request = FitRequest.model_validate(body | {"grid": None})
        try:
            advice = Advisor(request.data, request.model).advice()
        except InvalidSettings:  # such as positive-unlabelled learning with more than two classes
            continue
        (frame,) = fit.frames(request, False)
        counts["cases"] += 1
        counts["contradicted"] += bool(frame.diagnosis and not frame.naive and frame.diagnosis.kind != advice.kind)
        if advice.remedies:
            counts["with a remedy"] += 1
            counts["it helps"] += mean_true_error(applied(body, advice.remedies[0].set)) < mean_true_error(body)
    return counts


def measure(server: Server) -> None:
    models = [model for model in MODELS if kind_of(model) in POOR]

    def times(model: type) -> list[str]:
        taken = []
        for body in requests(model, [{}]):
            if server.http.post("api/advise", json=body).is_success:
                taken.append(seconds(posting(f"{server.url}api/advise", body), 0.1, warm=False))
        return [kind_of(model), ms(float(np.median(taken))), ms(max(taken))]

    print_table(["advice over HTTP, at defaults", "median dataset, ms", "slowest, ms"], map(times, models))
    columns, tallies = ["cases", "with a remedy", "it helps", "contradicted"], {model: tally(model) for model in models}
    rows = {kind_of(model): counts for model, counts in tallies.items()} | {"all": sum(tallies.values(), Counter())}
    print_table(["first remedy", *columns], ([name, *(row[key] for key in columns)] for name, row in rows.items()))
