"""The update rules against their papers, and the surfaces against finite differences."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression, LogisticRegression

from core.data import Gaussians, Moons, Points
from core.data.regression import Line
from core.labs.loss_functions import loss_and_gradient
from core.labs.surfaces import Bowl, DataLoss, Minima, Plateau, Rosenbrock, SaddlePoint
from core.labs.trajectories import Racer, descend

RULES = ["sgd", "momentum", "adagrad", "rmsprop", "adam"]
LANDSCAPES = {
    "bowl": lambda: Bowl(condition=7, angle=25).landscape(Line()),
    "rosenbrock": lambda: Rosenbrock().landscape(Line()),
    "saddle": lambda: SaddlePoint().landscape(Line()),
    "plateau": lambda: Plateau().landscape(Line()),
    "minima": lambda: Minima().landscape(Line()),
    "line": lambda: DataLoss().landscape(Line(n=40)),
    "logistic": lambda: DataLoss().landscape(Moons(n=40)),
    "squared classes": lambda: DataLoss(loss="squared").landscape(Moons(n=40)),
}
coordinates = st.floats(-3, 3)


def two_steps(optimizer, **more):
    """On (a² + 4 b²) / 2 from (1, -2), where the gradient is (1, -8)."""
    racer = Racer(optimizer=optimizer, learning_rate=0.1, **more)
    return descend(Bowl(condition=4).landscape(Line()), racer, (1, -2), 2).points[1:]


def test_sgd_by_hand():
    np.testing.assert_allclose(two_steps("sgd"), [[0.9, -1.2], [0.81, -0.72]])


def test_momentum_by_hand():
    # Polyak's own form: x2 = x1 - rate * g1 + 0.9 (x1 - x0).
    second = [0.9 - 0.1 * 0.9 + 0.9 * -0.1, -1.2 + 0.1 * 4.8 + 0.9 * 0.8]
    np.testing.assert_allclose(two_steps("momentum"), [[0.9, -1.2], second], atol=1e-15)


def test_adagrad_by_hand():
    # Each gradient over the length of all that axis's gradients so far.
    second = [0.9 - 0.1 * 0.9 / math.hypot(1, 0.9), -1.9 + 0.1 * 7.6 / math.hypot(8, 7.6)]
    np.testing.assert_allclose(two_steps("adagrad"), [[0.9, -1.9], second], rtol=1e-7)


def test_rmsprop_by_hand():
    # The mean square is 0.1 g0², then 0.09 g0² + 0.1 g1².
    a, b = 1 - math.sqrt(0.1), -2 + math.sqrt(0.1)
    second = [a - 0.1 * a / math.sqrt(0.09 + 0.1 * a**2), b - 0.4 * b / math.sqrt(0.09 * 64 + 1.6 * b**2)]
    np.testing.assert_allclose(two_steps("rmsprop"), [[a, b], second], rtol=1e-7)


def test_adam_by_hand():
    # Algorithm 1. The corrected means are g0 and g0² at first, so the first step is the rate itself.
    def step(g0, g1):
        mean, square = (0.09 * g0 + 0.1 * g1) / 0.19, (0.000999 * g0**2 + 0.001 * g1**2) / 0.001999
        return 0.1 * mean / math.sqrt(square)

    np.testing.assert_allclose(two_steps("adam"), [[0.9, -1.9], [0.9 - step(1, 0.9), -1.9 - step(-8, -7.6)]], rtol=1e-7)


@pytest.mark.parametrize(("optimizer", "root"), [("adagrad", 1), ("rmsprop", math.sqrt(0.1)), ("adam", 1)])
def test_epsilon_is_outside_the_root(optimizer, root):
    assert two_steps(optimizer, epsilon=0.5)[0, 0] == pytest.approx(1 - 0.1 / (root + 0.5))


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        ("constant", [1, 1, 1, 1, 1]),
        ("step", [1, 1, 0.5, 0.5, 0.25]),
        ("exponential", [1, 0.5**0.5, 0.5, 0.5**1.5, 0.25]),
        ("cosine", [1, 0.5 + 0.5**1.5, 0.5, 0.5 - 0.5**1.5, 0]),
    ],
)
def test_schedules(schedule, factors):
    racer = Racer(optimizer="sgd", learning_rate=0.1, schedule=schedule, half_life=2)
    path = descend(Bowl(condition=1).landscape(Line()), racer, (1, 1), 4)
    np.testing.assert_allclose(path.step_size[:, 0], 0.1 * np.array(factors))
    np.testing.assert_allclose(path.points[1:, 0], np.cumprod(1 - 0.1 * np.array(factors[:-1])))


@pytest.mark.parametrize("name", LANDSCAPES)
@given(coordinates, coordinates)
def test_gradients_match_finite_differences(name, a, b):
    function, h = LANDSCAPES[name]().function, 1e-6
    right, left, up, down = function.losses(np.array([[a + h, b], [a - h, b], [a, b + h], [a, b - h]]))
    numeric = [(right - left) / (2 * h), (up - down) / (2 * h)]
    np.testing.assert_allclose(loss_and_gradient(function, a, b)[1:], numeric, rtol=1e-6, atol=1e-5)


@pytest.mark.parametrize("name", LANDSCAPES)
def test_nothing_is_lower_than_the_optima(name):
    landscape = LANDSCAPES[name]()
    others = np.random.default_rng(0).uniform(-5, 5, (5000, 2))
    for a, b in landscape.optima:
        loss, *gradient = loss_and_gradient(landscape.function, float(a), float(b))
        np.testing.assert_allclose(gradient, 0, atol=1e-7)
        assert loss < landscape.function.losses(others).min()


@pytest.mark.parametrize("optimizer", RULES)
@pytest.mark.parametrize("batch_size", [None, 3])
def test_what_is_shown_makes_the_step(optimizer, batch_size):
    racer = Racer(optimizer=optimizer, learning_rate=0.05, schedule="cosine", batch_size=batch_size)
    path = descend(LANDSCAPES["logistic"](), racer, (-2, 1), 30)
    direction = path.gradient if path.momentum is None else path.momentum
    np.testing.assert_allclose(path.points[1:], (path.points - path.step_size * direction)[:-1], atol=1e-13)


def test_the_optima_are_scikit_learns():
    train = Line().splits().train
    line = LinearRegression().fit(train.x, train.y)
    np.testing.assert_allclose(DataLoss().landscape(Line()).optima, [[line.coef_[0], line.intercept_]])
    train = Moons().splits().train
    logistic = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(train.x, train.y)
    np.testing.assert_allclose(DataLoss().landscape(Moons()).optima, logistic.coef_, rtol=1e-5)
    squares = LinearRegression(fit_intercept=False).fit(train.x, 2 * train.y - 1)
    np.testing.assert_allclose(DataLoss(loss="squared").landscape(Moons()).optima, [squares.coef_])


def test_separable_classes_have_no_optimum():
    landscape = DataLoss().landscape(Gaussians(noise=0.1))
    assert landscape.optima == ()
    assert "no optimum" in landscape.warnings[0]


def test_a_large_offset_keeps_its_line():
    points = Points(task="regression", x=[[1.7e9 + i] for i in range(4)], y=[1, 3, 5, 7], standardize=False)
    ((slope, intercept),) = DataLoss().landscape(points).optima
    assert slope * (1.7e9 + 4) + intercept == pytest.approx(9, abs=1e-5)


@pytest.mark.parametrize("size", [1, 8, 30])
def test_a_batch_is_a_random_subset(size):
    """Its gradient has the mean and the variance of a sample drawn without replacement."""
    landscape = LANDSCAPES["line"]()
    x, ones, y = landscape.function.examples
    each = 2 * (x + 1 - y) * np.array([x, ones])
    path = descend(landscape, Racer(optimizer="sgd", learning_rate=0, batch_size=size), (1, 1), 20_000)
    variance = each.var(axis=1) / size * (40 - size) / 39
    assert (np.abs(path.gradient.mean(axis=0) - each.mean(axis=1)) < 4 * np.sqrt(variance / 20_000)).all()
    np.testing.assert_allclose(path.gradient.var(axis=0), variance, rtol=0.06)
    np.testing.assert_allclose(path.loss, np.mean((x + 1 - y) ** 2))


@pytest.mark.parametrize(("rate", "diverged"), [(0.099, False), (0.101, True)])
def test_plain_descent_diverges_above_two_over_the_conditioning(rate, diverged):
    path = descend(Bowl(condition=20).landscape(Line()), Racer(optimizer="sgd", learning_rate=rate), (1, 1), 200)
    assert path.diverged == diverged


def test_a_path_is_the_same_however_it_is_sliced(monkeypatch):
    racer = Racer(batch_size=3)
    whole = descend(LANDSCAPES["logistic"](), racer, (1, 1), 50)
    monkeypatch.setattr("core.labs.trajectories.per_slice", lambda _: 7)
    np.testing.assert_array_equal(descend(LANDSCAPES["logistic"](), racer, (1, 1), 50).points, whole.points)
