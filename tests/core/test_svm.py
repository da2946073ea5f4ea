import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from core.data import Blobs, Gaussians, Moons, Sine
from core.data.sample import Data
from core.models import SVM
from core.models.kernels import POLY, Kernel
from core.models.svm import dual
from core.runtime.cancellation import hook
from tests.core.samples import CURVE, FOUR_CLASSES, SURFACE, TWO_CLASSES, elsewhere

KERNELS = [
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 3, "coef0": 1, "gamma": 0.5},
    {"kernel": "rbf", "gamma": 2},
    {"kernel": "tanh", "gamma": 0.1, "coef0": -1},
]


def libsvm(machine, settings, **more):
    return machine(**settings | {"kernel": settings["kernel"].replace("tanh", "sigmoid")}, tol=1e-7, **more)


def lead(fitted, x):
    return np.diff(fitted.scores(x).values, axis=0)[0]


@pytest.mark.parametrize("settings", KERNELS)
def test_two_classes(settings):
    theirs, ours = libsvm(SVC, settings, C=3).fit(TWO_CLASSES.x, TWO_CLASSES.y), SVM(c=3, **settings).fit(TWO_CLASSES)
    x = elsewhere(TWO_CLASSES)
    np.testing.assert_allclose(lead(ours, x), theirs.decision_function(x), atol=0.01, rtol=0.01)
    assert len(set(ours.details().support_rows) ^ set(theirs.support_)) <= 1


@pytest.mark.parametrize("settings", KERNELS[:3])
def test_several_classes_vote_in_pairs(settings):
    theirs, x = (
        libsvm(SVC, settings, break_ties=True).fit(FOUR_CLASSES.x, FOUR_CLASSES.y),
        elsewhere(FOUR_CLASSES, 1000),
    )
    assert (SVM(**settings).fit(FOUR_CLASSES).predict(x) != theirs.predict(x)).mean() < 0.005


@pytest.mark.parametrize("settings", KERNELS[:3])
@pytest.mark.parametrize("data", [CURVE, SURFACE])
def test_regression(settings, data):
    theirs, x = libsvm(SVR, settings, C=2, epsilon=0.15).fit(data.x, data.y), elsewhere(data)
    np.testing.assert_allclose(SVM(c=2, epsilon=0.15, **settings).fit(data).predict(x), theirs.predict(x), atol=0.01)


def test_a_small_cache_changes_nothing(monkeypatch):
    roomy = lead(SVM().fit(TWO_CLASSES), TWO_CLASSES.x)
    monkeypatch.setattr(dual, "CACHE_BYTES", 1)
    np.testing.assert_array_equal(lead(SVM().fit(TWO_CLASSES), TWO_CLASSES.x), roomy)


@pytest.mark.parametrize("cache_bytes", [1, 10**6, dual.CACHE_BYTES])
def test_pairs_solved_together_are_each_as_if_alone(monkeypatch, cache_bytes):
    """On enough points that rows of K are written over, whether the pairs take turns or share their memory."""
    monkeypatch.setattr(dual, "CACHE_BYTES", cache_bytes)
    data, model = Blobs(n=1500, classes=3, noise=0.6).splits().train, SVM(c=10, gamma=2)
    (*_, last), alone = model.steps(data), [model.fit(data.among(pair)) for pair in dual.pairs_of(3)]
    for together in (model.fit(data), last):
        expected = np.concatenate([fitted.predictor.machines.beta for fitted in alone])
        np.testing.assert_array_equal(together.predictor.machines.beta, expected)


def test_small_classes_do_not_make_the_pauses_of_a_large_pair_rarer():
    def pauses(data):
        calls = []
        token = hook.set(lambda: calls.append(1))
        SVM(c=100, gamma=1).fit(data)
        hook.reset(token)
        return len(calls)

    pair = Moons(n=2000, noise=0.4).splits().train
    singles = 5 + np.arange(20.0).reshape(10, 2)
    assert pauses(Data.of(np.r_[pair.x, singles], np.r_[pair.y, 2:12], 12)) >= pauses(pair) > 8


@pytest.mark.parametrize(("inputs", "degree", "coef0"), [(1, 8, 1.0), (2, 3, 0.0), (3, 4, 2.5), (2, 3, -1.0)])
def test_sums_of_a_polynomial_kernel_follow_its_formula(inputs, degree, coef0):
    random, starts = np.random.default_rng(0), np.array([0, 120, 120, 300])
    centres, coefficients, x = (
        random.normal(size=(300, inputs)),
        random.normal(size=300),
        random.normal(size=(9, inputs)),
    )
    terms = coefficients[:, None] * (0.7 * centres @ x.T + coef0) ** degree
    sums = Kernel(POLY, 0.7, degree, coef0).expansions(centres, coefficients, starts, x)
    np.testing.assert_allclose(sums, [part.sum(axis=0) for part in np.split(terms, starts[1:-1])], rtol=1e-9)


@pytest.mark.parametrize("settings", KERNELS[:3])
def test_a_few_hundred_points_converge_at_a_large_c(settings):
    assert SVM(c=1e4, **settings).fit(Moons(n=300).splits().train).status == "done"


def test_hard_margin_is_half_way_between_the_nearest_points():
    fitted = SVM(kernel="linear", margin="hard").fit(Data.of([[0, 0], [-1, 5], [0.002, 0], [3, 1]], [0, 0, 1, 1], 2))
    assert fitted.status == "done"
    assert fitted.details().support_rows.tolist() == [0, 2]
    assert fitted.details().margin == pytest.approx(0.002, rel=1e-3)


def test_hard_margin_on_overlapping_classes_says_so_and_shows_its_best():
    data = Gaussians(n=200).splits().train
    fitted = SVM(kernel="linear", margin="hard").fit(data)
    assert fitted.status == "not_converged"
    assert "cannot be separated" in fitted.step.warnings[0]
    assert (fitted.predict(data.x) != SVC(kernel="linear", C=1000).fit(data.x, data.y).predict(data.x)).sum() <= 1


def test_a_large_offset_costs_no_digits():
    far = Data.of(TWO_CLASSES.x + 1.7e9, TWO_CLASSES.y, 2)
    near = lead(SVM(kernel="linear").fit(TWO_CLASSES), TWO_CLASSES.x)
    np.testing.assert_allclose(lead(SVM(kernel="linear").fit(far), far.x), near, atol=0.01)


def test_the_solver_uses_all_its_steps_at_any_c_on_the_slider():
    splits = Sine(n=30).splits()
    fitted = SVM(kernel="poly", c=1e4, gamma=10, coef0=1, epsilon=0.1).fit(splits.train)
    assert splits.distribution.true_error(fitted.predict(splits.distribution.probes.x)) < 0.3  # Guessing gives 0.54.


def test_the_solver_soon_gives_up_on_a_c_that_it_cannot_reach():
    data, model = Sine(n=60).splits().train, SVM(c=1e9, kernel="linear")
    fitted, (*_, last) = model.fit(data), model.steps(data)
    assert fitted.status == "not_converged"
    assert fitted.step.number == last.step.number <= model.timeline(data.shape)[-1] / 8
