"""Bias and variance against mlxtend: 200 bootstrap replicates, each judged on as many test points as it trains on."""

from functools import partial

from mlxtend.evaluate import bias_variance_decomp
from sklearn.ensemble import RandomForestClassifier

from benchmarks.models import PAIRS, network
from benchmarks.serving import Server
from benchmarks.timing import Race, print_ratios
from core.data import Moons, Points
from core.models import Forest
from core.studies.bias_variance import BiasVariance

REPLICATES = 200
# The two slow models are cut down, or mlxtend alone would take many minutes.
STUDIED = {
    name: PAIRS[name]
    for name in ("ridge, degree 5", "logistic, degree 3", "SVM, RBF", "15 neighbours", "tree, depth 8")
} | {
    "forest of 20": (Moons, Forest(trees=20), lambda n: RandomForestClassifier(20)),
    "network (8, 8, 8), 2 epochs": network(2),
}


def race(dataset, ours, make_theirs, n: int) -> Race:
    splits, theirs = dataset(n=n).splits(), make_theirs(n)
    train, test = splits.train, splits.test
    held_out = {"x": test.x.tolist(), "y": test.y.tolist()}
    points = Points(task=train.task, x=train.x.tolist(), y=train.y.tolist(), test=held_out, standardize=False)
    loss = "0-1_loss" if train.classes else "mse"
    return (
        lambda: BiasVariance(points, ours, REPLICATES).result(),
        lambda: bias_variance_decomp(theirs, train.x, train.y, test.x, test.y, loss, REPLICATES, random_seed=0),
    )


def measure(server: Server) -> None:
    print_ratios("bias and variance", "mlxtend", {name: partial(race, *pair) for name, pair in STUDIED.items()})
