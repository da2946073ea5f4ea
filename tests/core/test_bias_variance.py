import numpy as np
import pytest

from core.data import Blobs, Imbalanced, Line, Moons, Points, Sine
from core.models import KNN, Linear, Tree
from core.runtime import threads
from core.studies.bias_variance import BiasVariance


def near(terms, name, expected):
    return abs(getattr(terms, name) - expected) < 4 * getattr(terms.standard_error, name)


def test_a_constant_through_two_points_of_a_sine():
    terms = BiasVariance(Sine(n=2, noise=0), Linear(degree=0), 4000).result()
    assert (terms.noise, terms.bias, terms.variance) == pytest.approx((0, 0.5, 0.25), abs=0.015)


def test_noise_is_not_counted_as_bias():
    terms = BiasVariance(Line(n=50, noise=0.5), Linear(), 1000).result()
    assert (terms.noise, terms.bias) == pytest.approx((0.25, 0), abs=1e-4)
    assert near(terms, "variance", 0.25 * 2 / 50)


def test_few_replicates_do_not_pass_variance_off_as_bias():
    runs = [BiasVariance(Sine(n=2, noise=0), Linear(degree=0), 2, seed).result() for seed in range(800)]
    assert np.mean([(run.bias, run.variance) for run in runs], axis=0) == pytest.approx((0.5, 0.25), abs=0.035)


@pytest.mark.parametrize(
    ("dataset", "loss"), [(Sine(n=30), "squared"), (Moons(n=60), "brier"), (Moons(n=60), "zero_one")]
)
def test_standard_errors_match_the_scatter_between_seeds(dataset, loss):
    runs = [BiasVariance(dataset, Tree(max_depth=2), 40, seed, loss).result() for seed in range(40)]
    for name in ("total", "bias", "variance"):
        claimed = np.sqrt(np.mean([getattr(run.standard_error, name) ** 2 for run in runs]))
        assert 0.7 < claimed / np.std([getattr(run, name) for run in runs], ddof=1) < 1.6


@pytest.mark.parametrize("loss", ["zero_one", "brier"])
def test_the_terms_follow_their_definitions(loss):
    study = BiasVariance(Blobs(n=30), Tree(max_depth=2), 7, loss=loss)
    truth = study.draws.truth
    scores = [study.model.fit(study.draws.data(i)).scores(study.draws.x) for i in range(7)]
    terms = study.result()
    if loss == "brier":
        each = np.array([score.probability for score in scores])

        def expected_loss(p):
            return sum(truth[k] * ((p - np.eye(3)[k][:, None]) ** 2).sum(axis=0) for k in range(3)).mean()

        assert terms.variance == pytest.approx(each.var(axis=0, ddof=1).sum(axis=0).mean())
        assert terms.noise == pytest.approx(expected_loss(truth))
    else:
        each = np.array([np.eye(3)[score.predicted].T for score in scores])

        def expected_loss(p):
            return 1 - (p * truth).sum(axis=0).mean()

        commonest = each.sum(axis=0) == each.sum(axis=0).max(axis=0)
        assert terms.bias == pytest.approx(expected_loss(commonest / commonest.sum(axis=0)) - terms.noise)
        assert terms.disagreement == pytest.approx(1 - each.mean(axis=0).max(axis=0).mean())
    assert terms.total == pytest.approx(np.mean([expected_loss(p) for p in each]))
    assert terms.total == pytest.approx(terms.noise + terms.bias + terms.variance)


def test_scatter_can_lower_the_zero_one_loss():
    (estimate,) = BiasVariance(Imbalanced(n=30), KNN(), 100).estimates(query=np.array([[0.9, 0.8]]))
    assert estimate.query.bias[0] > 0 > estimate.query.variance[0]


def test_own_points_are_judged_only_where_they_were_left_out():
    """Labels that are pure noise: a 1-NN is right on every point that it saw, and on half of the others."""
    random = np.random.default_rng(0)
    points = Points(x=random.normal(size=(300, 2)).tolist(), y=random.integers(0, 2, 300).tolist())
    terms = BiasVariance(points, KNN(k=1), 60).result()
    assert terms.noise is None
    assert terms.total == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("offset", [0, 1_700_000_000])
def test_integer_targets_are_never_rounded(offset):
    test = {"x": [[0]], "y": [offset]}
    points = Points(task="regression", x=[[0], [1], [2], [3]], y=[offset + y for y in (0, 1, 0, 0)], test=test)
    terms = BiasVariance(points, Linear(degree=0), 3000).result()
    assert near(terms, "bias", 1 / 16)
    assert near(terms, "variance", 3 / 64)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    results = []
    for count in (1, 3):
        monkeypatch.setattr(threads, "THREADS", count)
        results.append(BiasVariance(Moons(), KNN(), 30, loss="brier").result())
    assert results[0] == results[1]


@pytest.mark.parametrize("replicates", [2, 20])
@pytest.mark.parametrize("dataset", [Sine(n=30), Line(n=30)])
def test_no_square_is_negative_and_the_terms_still_add_up_to_the_mean_loss(dataset, replicates):
    clamped = 0
    for seed in range(5):
        study = BiasVariance(dataset, Linear(degree=15), replicates, seed)
        (last,) = study.estimates(query=study.draws.x)
        misses = (np.array(last.darts)[:, 0] - study.draws.truth) ** 2
        assert min(last.terms.bias, last.terms.variance, last.query.bias.min(), last.query.variance.min()) >= 0
        assert last.terms.bias + last.terms.variance == pytest.approx(misses.mean())
        assert last.query.bias + last.query.variance == pytest.approx(misses.mean(axis=0))
        assert last.terms.bias <= last.terms.bias_bound
        clamped += last.terms.bias == 0
    assert clamped


def test_a_bias_is_bounded_only_where_the_variance_swamps_it():
    """A constant through n points of a sine has a squared bias of 1/2, and a variance of (1/2 + noise²) / n."""
    clear = BiasVariance(Sine(n=20, noise=0), Linear(degree=0), 20).result()
    assert (clear.bias, clear.bias_bound) == (pytest.approx(0.5, abs=0.02), None)
    noisy = [BiasVariance(Sine(n=1, noise=2), Linear(degree=0), 8, seed).result() for seed in range(60)]
    bounds = np.array([terms.bias_bound for terms in noisy if terms.bias_bound is not None])
    assert len(bounds) > 40
    assert (bounds > 0.5).mean() > 0.9
