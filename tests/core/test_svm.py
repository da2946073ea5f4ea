import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from core.data import Gaussians, Moons, Sine
from core.data.sample import Data
from core.models import SVM
from core.models.svm import dual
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
