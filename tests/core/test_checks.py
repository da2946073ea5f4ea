"""Bad input from Python gets a ValueError that names the cause, and input in any usual form gives the same result."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core.data import Blobs, Moons, Points, Sine
from core.data.grid import Grid
from core.data.sample import NO_LABEL, Data
from core.evaluation.clusters import agreement, silhouette
from core.gradient.checkpoint import Checkpoint
from core.labs.convolution import ConvNet
from core.labs.gridworld import Cliff
from core.labs.image_networks import ImageNetworks
from core.labs.reinforcement import Agent, ReinforcementSettings
from core.labs.shapes import Images, Shapes
from core.labs.surfaces import Bowl
from core.labs.trajectories import Racer, descend
from core.labs.value_iteration import expected_return, route, value_iteration
from core.metrics import classification_metrics, regression_metrics, roc
from core.models import KNN, MLP, Linear, Tree
from core.models.unsupervised import Coder
from core.models.unsupervised.kmeans import KMeans
from core.models.unsupervised.pca import PCA
from core.studies.bias_variance import BiasVariance
from core.studies.comparison import Comparison
from core.studies.cross_validation import CrossValidation
from core.studies.distances import distances
from core.studies.sweep import Sweep
from core.studies.sweep_plan import Axis
from core.studies.transfer import Source, Transfer
from core.views.offers import Focus

X, Y = np.array([[0.0, 1], [1, 1], [2, 3], [3, 3]]), np.array([0, 0, 1, 1])
DATA = Data.of(X, Y, 2)
PLOT = Grid.over((0, 1), (0, 1), 2)
WORLD = Cliff().dynamics()
BOWL = Bowl().landscape(Sine())
NETWORK = MLP(hidden=[2], training={"epochs": 1})
TRANSFER = Transfer(NETWORK, Source(epochs=1), (), 0)
CNN = ConvNet(1, 4)


def spoilt(value):
    x = X.copy()
    x[2, 1] = value
    return x


def true_error(dataset, value):
    distribution = dataset.distribution()
    return distribution.true_error(np.full(len(distribution.probes.x), value))


BAD = [
    (lambda: Data.of(spoilt(np.nan), Y, 2), "x[2, 1] is NaN"),
    (lambda: Data.of(spoilt(-np.inf), Y, 2), "x[2, 1] is -inf"),
    (lambda: Data.of(spoilt(1e200), Y, 2), "within ±1e+30"),
    (lambda: Data.of([[0], [None]], [0, 1]), "x[1, 0] is NaN"),
    (lambda: Data.of(np.ma.masked_equal(X, 3), Y), "masked"),
    (lambda: Data.of([[0, 1], [2]], [0, 1]), "same length"),
    (lambda: Data.of([["1"], ["2"]], [0, 1]), "not text"),
    (lambda: Data.of(np.array([[1], ["a"]], object), [0, 1]), "real numbers"),
    (lambda: Data.of(X + 1j, Y), "not complex"),
    (lambda: Data.of([0, 1], [0, 1]), "shape (rows, inputs)"),
    (lambda: Data.of(X[:0], Y[:0]), "at least one row"),
    (lambda: Data.of(X[:, :0], Y), "at least one input"),
    (lambda: Data.of(X, Y[:3], 2), "y must have the shape (4,), but it has the shape (3,)"),
    (lambda: Data.of(X, Y[:, None]), "shape (4, 1)"),
    (lambda: Data.of(X, Y + 1, 2), "y[2] is 2, but each must be a whole number from 0 to 1"),
    (lambda: Data.of(X, 2 * Y - 1, 2), "y[0] is -1"),
    (lambda: Data.of(X, Y - 2, 2, partly_labelled=True), "y[0] is -2"),
    (lambda: Data.of(X, Y / 2, 2), "y[2] is 0.5"),
    (lambda: Data.of(X, [0, 1, np.nan, 2]), "y[2] is NaN"),
    (lambda: Data.of(X, [0, np.nan, np.inf, 2], partly_labelled=True), "y[2] is inf"),
    (lambda: Data.of(X, Y, -2), "classes must be"),
    (lambda: Data.unlabelled(spoilt(np.nan)), "x[2, 1] is NaN"),
    (lambda: DATA.weighted([1, 1, 1]), "weights must have the shape (4,)"),
    (lambda: DATA.weighted([1, -1, 1, 1]), "weights[1] is -1"),
    (lambda: DATA.weighted([1, np.nan, 1, 1]), "weights[1] is NaN"),
    (lambda: DATA.weighted([1, 1e19, 1, 1]), "weights[1] is 1e+19"),
    (lambda: DATA.weighted([0, 0, 0, 0]), "add up to 0,"),
    (lambda: DATA.weighted([1e-9] * 4), "less than one row"),
    (lambda: DATA.take([4]), "index[0] is 4"),
    (lambda: DATA.take(Y == 1), "not a mask"),
    (lambda: replace(DATA, x=X[:3]), "y must have the shape (3,)"),
    (lambda: replace(DATA, x=spoilt(np.inf)), "x[2, 1] is inf"),
    (lambda: replace(DATA, classes=1), "y[2] is 1"),
    (lambda: replace(DATA, task="regression"), "cannot have 2 classes"),
    (lambda: replace(DATA, rows=[0]), "rows must have the shape (4,)"),
    (lambda: replace(DATA, validation=Data.of(X[:, :1], Y, 2)), "same task, inputs and classes"),
    (lambda: replace(DATA, validation=replace(DATA, y=Y - 1)), "validation row needs an answer"),
    (lambda: Grid.over((0, np.nan), (0, 1), 2), "xs[0] is NaN"),
    (lambda: Grid.over((0, 1), (0, 1), 0), "size must be"),
    (lambda: Grid.over((0, 1), (0, 1), 2, (0, 2)), "up must be a whole number from -1 to 1"),
    (lambda: Grid.over((0, 1), (0, 1), 2, (1, 1)), "two different inputs"),
    (lambda: NETWORK.fit(DATA, seed=0.5), "seed must be"),
    (lambda: NETWORK.fit(DATA, seed=2**70), "seed must be"),
    # Distributions
    (lambda: Moons().distribution().true_error(Y), "shape (8192,)"),
    (lambda: Sine().distribution().true_error([0.0]), "shape (2048,)"),
    (lambda: true_error(Moons(), -1), "from 0 to 1"),
    (lambda: true_error(Blobs(irrelevant=1), 3), "from 0 to 2"),
    (lambda: true_error(Sine(), np.nan), "is NaN"),
    (lambda: Moons().distribution().truth(X[:, :1]), "shape (points, 2)"),
    (lambda: Moons(irrelevant=1).distribution().truth(PLOT), "the grid has 2"),
    (lambda: Sine().distribution().truth(X), "shape (points, 1)"),
    (lambda: Moons().distribution().sample(-1, 0), "count must be"),
    # Measures
    (lambda: regression_metrics(Y, Y[:1]), "predicted must have the shape (4,)"),
    (lambda: regression_metrics([], []), "y is empty"),
    (lambda: classification_metrics(Y, Y + 1, X.T), "predicted[2] is 2"),
    (lambda: classification_metrics(Y, Y, np.ones((2, 9))), "ranking must have the shape (4,)"),
    (lambda: roc(Y, X[:, 0], 2), "both of class 2 and of another"),
    (lambda: silhouette(X, Y[:3]), "clusters must have the shape (4,)"),
    (lambda: agreement(Y, Y[:1]), "groups must have the shape (4,)"),
    (lambda: distances(spoilt(np.nan)), "x[2, 1] is NaN"),
    # Studies
    (lambda: BiasVariance(Linear(), Sine()), "model must be an instance of Model, not Sine"),
    (lambda: BiasVariance(Sine, Linear()), "not the class Sine itself"),
    (lambda: BiasVariance(Sine(), Linear(), 1), "replicates must be a whole number from 2"),
    (lambda: BiasVariance(Sine(), Linear(), seed=None), "seed must be"),
    (lambda: BiasVariance(Moons(), Linear(), loss="hinge"), "not 'hinge'"),
    (lambda: next(BiasVariance(Sine(), Linear()).estimates(query=X)), "shape (points, 1)"),
    (lambda: next(BiasVariance(Points(x=[[0], [1]], y=[0, 1]), Tree()).estimates(cells=PLOT)), "the grid has 2"),
    (lambda: Sweep(Sine(), Linear(), replicates=1), "replicates must be"),
    (lambda: Sweep(Sine(), Linear(), []), "number of axes"),
    (lambda: Sweep(Sine(), Linear(), [Axis("model.degree", [])]), "at least one value"),
    (lambda: Sweep(Sine(), Linear(), [Axis("model.degree", ["3"])]), "takes numbers"),
    (lambda: CrossValidation(DATA, Linear()), "dataset must be an instance of Dataset, not Data"),
    (lambda: CrossValidation(Moons(), Linear(), 1), "folds must be a whole number from 2"),
    (lambda: CrossValidation(Moons(), Linear()).folds([5]), "from 0 to 4, not 5"),
    (lambda: Comparison([Moons()], []), "at least one dataset and one model"),
    (lambda: Comparison([Moons()], [Linear()], 0), "replicates must be"),
    (lambda: next(TRANSFER.race(TRANSFER.pretrain(DATA), Data.of(X, Y, 3), ())), "layers [2, 2, 1]"),
    (lambda: replace(TRANSFER, frozen=[0]).pretrain(DATA), "layers are 1 to 2"),
    # Checkpoints and views
    (lambda: Checkpoint(epoch=0, updates=0, weights=[np.nan], velocity=[0], squares=[0]), "finite"),
    (
        lambda: next(NETWORK.steps(Data.of(X, [0, 1, 2, 2], 3), checkpoint=NETWORK.fit(DATA).step.checkpoint())),
        "has 9 numbers",
    ),
    (lambda: Tree().fit(DATA).viewpoint(Data.of(X[:, :1], Y, 2), PLOT, Focus()), "input"),
    (lambda: Tree().fit(DATA).viewpoint(Data.of(X, Y, 3), PLOT, Focus()), "trained on 2 classes"),
    (lambda: Coder.of(KMeans(k=2).fit(Data.unlabelled(X))).code(X[:, :1]), "shape (points, 2)"),
    (lambda: Coder.of(PCA().fit(Data.unlabelled(X))).rebuild(spoilt(np.nan)), "x[2, 1] is NaN"),
    (lambda: Coder.of(Tree().fit(DATA)), "learns without labels"),
    # Labs
    (lambda: descend(BOWL, Racer(), (np.nan, 0), 5), "start[0] is NaN"),
    (lambda: descend(BOWL, Racer(), (0, 0), -1), "steps must be"),
    (lambda: BOWL.function.losses(X[:, :1]), "shape (places, 2)"),
    (lambda: value_iteration(WORLD._replace(start=48), 1, 5), "start must be a whole number from 0 to 47"),
    (lambda: ReinforcementSettings(learning_rate=np.nan), "learning_rate"),
    (lambda: ReinforcementSettings(max_steps=0), "max_steps"),
    (lambda: Agent(ReinforcementSettings()).learn(-1), "episodes must be"),
    (lambda: value_iteration(WORLD._replace(target=WORLD.target + 1), 1, 5), "is 48"),
    (lambda: value_iteration(WORLD, 2, 5), "discount must be"),
    (lambda: expected_return(WORLD, np.full(48, 4), 5), "policy[0] is 4"),
    (lambda: expected_return(WORLD, Y, 5), "shape (48,)"),
    (lambda: route(WORLD, np.full(48, -1)), "no action in state 0"),
    (lambda: CNN.forward(np.zeros(3), np.zeros((1, 20, 20))), "weights must have the shape"),
    (lambda: CNN.forward(np.zeros(CNN.size), np.zeros((1, 11, 11))), "even side"),
    (lambda: CNN.gradient(np.zeros(CNN.size), np.zeros((2, 10, 10)), np.zeros((1, 4))), "shape (2, 4)"),
    (lambda: ImageNetworks.of(0), "filters must be"),
    (
        lambda: ImageNetworks.of(1).scores(ImageNetworks.of(1).untrained(0), np.zeros((1, 28, 28))),
        "shape (images, 20, 20)",
    ),
    (lambda: Images(np.zeros((1, 20, 20)), [4]), "labels[0] is 4"),
    (lambda: Shapes().draw(0, 0), "count must be"),
]


@pytest.mark.parametrize(("call", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        call()


FORMS = {
    "lists": np.ndarray.tolist,
    "single precision": lambda values: values.astype(np.float32),
    "small integers": lambda values: values.astype(np.uint8),
    "objects": lambda values: values.astype(object),
    "big-endian": lambda values: values.astype(">f8"),
    "by column": np.asfortranarray,
    "strided": lambda values: values.repeat(2, axis=0)[::2],
    "read-only": lambda values: np.broadcast_to(values, values.shape),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_form_of_array_becomes_the_one_that_kernels_take(form):
    x, y, weights, rows = map(form, (X, Y, 1.0 + Y, np.arange(4)))
    for data in Data.of(x, y, 2).weighted(weights), Data("classification", x, y, 2, weights, rows):
        for held, right in (data.x, X), (data.y, Y), (data.weights, 1.0 + Y), (data.rows, np.arange(4)):
            np.testing.assert_array_equal(held, right, strict=True)
            assert held.flags.carray


def test_a_fitted_model_does_not_follow_later_changes_to_the_callers_arrays():
    x, y = X.copy(), Y.copy()
    fitted = KNN(k=1).fit(Data.of(x, y, 2))
    x[:], y[:] = np.nan, 1 - Y
    assert fitted.predict(X).tolist() == Y.tolist()


def test_rows_are_unlabelled_only_on_request():
    for y, classes in ([0, NO_LABEL, 1, 1], 2), ([0, np.nan, 1, 1], 0):
        assert Data.of(X, y, classes, partly_labelled=True).labelled.tolist() == [True, False, True, True]


@pytest.mark.parametrize(
    ("given", "warned"),
    [
        ({"y": [100, 210, 290, 405]}, True),
        ({"y": [100.0, 210.0, None, 405.0]}, True),
        ({"y": list(range(25)) * 4}, True),
        ({"y": [100, 210, 290, 405], "task": "classification"}, False),
        ({"y": [100, 210, 290, 405], "task": "regression"}, False),
        ({"y": ["a", "b", "c", "d"]}, False),
        ({"y": [0, 1]}, False),
        ({"y": [0, 1, 2] * 2}, False),
    ],
)
def test_numbers_that_look_like_a_quantity_ask_for_the_task(api, given, warned):
    data = {"kind": "points", "x": [[i] for i in range(len(given["y"]))]} | given
    warnings = api.ask("fit", data=data, model={"kind": "tree"}, grid=None)["warnings"]
    assert any("No `task` was given" in warning for warning in warnings) == warned
