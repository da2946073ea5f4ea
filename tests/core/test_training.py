"""Networks and training by gradient."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from core.data import Moons, Spirals
from core.data.sample import Data
from core.gradient.optimizers import TITLES
from core.gradient.training import Training
from core.models import MLP, Linear
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, TWO_CLASSES

RATE = 1e-3
ONE_FULL_STEP = {"optimizer": "sgd", "learning_rate": RATE, "batch_size": None, "epochs": 1}


def weights(fitted):
    return np.array(fitted.step.checkpoint().weights)


def resumed(model, data, checkpoint):
    return list(model.steps(data, 0, (), checkpoint))[-1]


@pytest.mark.parametrize("data", [SURFACE, TWO_CLASSES, FOUR_CLASSES])
@pytest.mark.parametrize(
    "settings",
    [
        *(
            {"kind": "mlp", "hidden": (5, 3), "activation": name}
            for name in ("relu", "leaky_relu", "tanh", "sigmoid", "linear")
        ),
        *(
            {"kind": "linear", "solver": "gradient", "loss": name}
            for name in ("squared", "logistic", "hinge", "perceptron")
        ),
    ],
    ids=lambda settings: settings.get("activation") or settings["loss"],
)
def test_a_step_follows_the_gradient_by_finite_differences(data, settings):
    if not data.classes and settings["kind"] == "linear":
        settings = settings | {"loss": "squared"}
    kind, l2, l1 = MLP if settings["kind"] == "mlp" else Linear, 0.03, 0.02
    stepping, still = (kind(**settings, l2=l2, l1=l1, training=ONE_FULL_STEP | {"epochs": n}) for n in (1, 0))
    start = still.fit(data).step.checkpoint()
    w = np.random.default_rng(1).normal(size=len(start.weights))
    widths = [2, *settings.get("hidden", ()), data.classes if data.classes > 2 else 1]
    penalised = np.concatenate([[1] * a * b + [0] * b for a, b in pairwise(widths)])

    def objective(w):
        fitted = resumed(still, data, start.model_copy(update={"weights": w.tolist()}))
        return fitted.metrics(data, fitted.scores(data.x)).loss + penalised @ (l2 * w**2 + l1 * np.abs(w))

    expected = [(objective(w + step) - objective(w - step)) / 2e-6 for step in 1e-6 * np.eye(len(w))]
    moved = weights(resumed(stepping, data, start.model_copy(update={"weights": w.tolist()})))
    np.testing.assert_allclose((w - moved) / RATE, expected, atol=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_twenty_epochs_match_scikit_learn_from_the_same_start():
    data = FOUR_CLASSES
    model = MLP(hidden=(6, 5), l2=0.01, training={"optimizer": "momentum", "batch_size": None, "epochs": 20})
    first, *_, last = model.steps(data)
    settings = {"solver": "sgd", "learning_rate_init": 0.01, "nesterovs_momentum": False, "batch_size": len(data)}
    settings |= {"n_iter_no_change": 20, "random_state": 0}  # or the loss of its own random start can stop it early
    theirs = MLPClassifier((6, 5), "tanh", alpha=2 * 0.01 * len(data), max_iter=1, warm_start=True, **settings)
    theirs.fit(data.x, data.y)
    layers = first.predictor.network.split(weights(first))
    theirs.coefs_, theirs.intercepts_ = [layer[:-1] for layer in layers], [layer[-1] for layer in layers]
    theirs.set_params(max_iter=20).fit(data.x, data.y)
    np.testing.assert_allclose(last.scores(data.x).probability.T, theirs.predict_proba(data.x), atol=1e-9)


@pytest.mark.parametrize("optimizer", TITLES)
def test_twenty_and_thirty_epochs_are_fifty(optimizer):
    def model(epochs):
        training = {
            "optimizer": optimizer,
            "epochs": epochs,
            "schedule": "exponential",
            "early_stopping": True,
            "patience": 99,
        }
        return MLP(dropout=0.2, training=training | {"batch_size": 16})

    continued = resumed(model(50), TWO_CLASSES, model(20).fit(TWO_CLASSES).step.checkpoint())
    assert continued.step.checkpoint() == model(50).fit(TWO_CLASSES).step.checkpoint()
    assert continued.step.history.epoch.tolist() == list(range(20, 51))


def test_a_rate_change_equals_resuming_at_the_new_rate():
    planned = MLP(training={"epochs": 30, "rate_changes": [{"epoch": 10, "learning_rate": 0.002}]}).fit(CURVE)
    halfway = MLP(training={"epochs": 10}).fit(CURVE).step.checkpoint()
    continued = resumed(MLP(training={"epochs": 30, "learning_rate": 0.002}), CURVE, halfway)
    assert weights(planned).tolist() == weights(continued).tolist()


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("constant", [1, 1, 1, 1]),
        ("step", [1, 1, 0.5, 0.5]),
        ("exponential", [1, 0.7071, 0.5, 0.3536]),
        ("cosine", [1, 0.8536, 0.5, 0.1464]),
    ],
)
def test_schedules(schedule, expected):
    assert Training(learning_rate=1, epochs=4, half_life=2, schedule=schedule).rates() == pytest.approx(
        expected, abs=1e-4
    )


def test_early_stopping_keeps_the_best_epoch():
    data = Moons(n=40, noise=0.4).splits().train
    fitted = MLP(training={"early_stopping": True, "patience": 7}).fit(data)
    losses, best = fitted.step.history.validation, fitted.details().best_epoch
    assert (best, fitted.step.number) == (losses.argmin(), losses.argmin() + 7)
    assert fitted.metrics(data.validation, fitted.scores(data.validation.x)).loss == pytest.approx(losses.min())


def test_dropout_adds_its_known_penalty_to_a_linear_network():
    """With linear units and squared loss, dropout at share p adds p / (1 - p) * sum((v * h)^2) to the mean loss."""
    data = Data.of(np.ones((20_000, 1)), np.zeros(20_000))
    unbiased = {"initialization": "matched", "l2": 0}
    first, last = MLP(hidden=(4,), activation="linear", dropout=0.25, training=ONE_FULL_STEP, **unbiased).steps(data)
    h, v = weights(first)[:4], weights(first)[8:12]
    expected = 2 * (h @ v) * h + 2 * (0.25 / 0.75) * v * h**2
    np.testing.assert_allclose((v - weights(last)[8:12]) / RATE, expected, atol=0.03 * np.abs(expected).max())


def test_a_network_learns_the_spirals():
    splits = Spirals(n=400).splits()
    fitted = MLP(hidden=(16, 16), training={"learning_rate": 0.01}).fit(splits.train)
    assert splits.distribution.true_error(fitted.predict(splits.distribution.probes.x)) < 0.03


def test_a_network_learns_values_of_any_size():
    data = Data.of(2000 + 10 * CURVE.x, 3e5 + 1e5 * CURVE.y, standardize=True)
    fitted = MLP(training={"epochs": 100}).fit(data)
    metrics = fitted.metrics(data, fitted.scores(data.x))
    assert metrics.r_squared > 0.85
    assert fitted.step.history.train[-1] == pytest.approx(metrics.error)
