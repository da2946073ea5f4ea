"""`import boundarylab`: its start, `fit` and `predict` against scikit-learn, and a study of a scikit-learn model
against mlxtend's of the same model."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from mlxtend.evaluate import bias_variance_decomp

import boundarylab as bl
from benchmarks.bias_variance import STUDIED
from benchmarks.models import MORE_PAIRS, PAIRS
from benchmarks.serving import Server
from benchmarks.timing import Race, ms, print_ratios, print_table, seconds
from core.data.grid import Grid

REPLICATES = 50
FIRST_FIT = "bl.SVM().fit([[0], [1], [2], [3]], [0, 0, 1, 1]).predict([[1]])"


def new_process(code: str, **environment: str) -> None:
    command = [sys.executable, "-c", f"import boundarylab as bl; {code}"]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def starts() -> list[tuple[str, str]]:
    steps = {"import boundarylab": "pass", "and make a model": "bl.SVM()", "and fit and predict": FIRST_FIT}
    rows = [(name, ms(seconds(partial(new_process, code), budget=3))) for name, code in steps.items()]
    with tempfile.TemporaryDirectory() as empty:
        cold = seconds(partial(new_process, FIRST_FIT, BOUNDARYLAB_CACHE=empty), budget=1e-9, warm=False)
    return [*rows, ("the same, with nothing compiled yet", ms(cold))]


def fit_and_predict(dataset, ours, make_theirs, n: int) -> Race:
    """Both sides predict at the same plain array, the points of a 128 x 128 grid. Neither standardizes."""
    (X, y), theirs = dataset(n=n).sample(), make_theirs(n)
    points = Grid.over(*zip(X.min(axis=0), X.max(axis=0), strict=True), 128).points
    return lambda: ours.fit(X, y, standardize=False).predict(points), lambda: theirs.fit(X, y).predict(points)


def study(dataset, _, make_theirs, n: int) -> Race:
    data, model = dataset(n=n), make_theirs(n)
    train, test = data.sample(), data.sample("test")
    loss = "mse" if data.tasks == ("regression",) else "0-1_loss"
    return (
        lambda: bl.bias_variance(model, bl.Table(*train, test=test), REPLICATES, progress=False),
        lambda: bias_variance_decomp(model, *train, *test, loss, REPLICATES, random_seed=0),
    )


def measure(server: Server) -> None:
    print_table(["in a new process", "ms"], starts())
    races = {name: partial(fit_and_predict, *pair) for name, pair in (PAIRS | MORE_PAIRS).items()}
    print_ratios("fit and predict", "scikit-learn", races)
    print_ratios("a study of its model", "mlxtend", {name: partial(study, *pair) for name, pair in STUDIED.items()})
