import numpy as np
import pytest
from scipy.stats import norm, qmc

from core.data import DATASETS, Circles, Gaussians, Moons, Points, Sine, Xor
from core.data.dataset import Generated
from core.data.distributions import CUBE, _sobol
from core.data.grid import Grid
from core.data.scaling import Scaling
from core.models import KNN
from core.studies.bias_variance import BiasVariance
from core.studies.distances import distances

GENERATED = [kind for kind in DATASETS if issubclass(kind, Generated)]
CLASSES = [kind() for kind in GENERATED if "classification" in kind.tasks]
CLASSES += [Moons(flip=0.2), Xor(noise=0), Circles(noise=0.05, flip=0.1), Moons(noise=2), Moons(irrelevant=3)]
VALUES = [kind() for kind in GENERATED if "regression" in kind.tasks]
LARGE = 40_000


def kind(dataset):
    return dataset.kind


@pytest.mark.parametrize("dataset", CLASSES + VALUES, ids=kind)
@pytest.mark.parametrize("noise", [0, 0.03, 0.4])
def test_the_truth_on_a_grid_is_that_at_its_points(dataset, noise):
    distribution = dataset.model_copy(update={"noise": noise}).distribution()
    inputs = distribution.probes.x.shape[1]
    for reach, columns in [(2, (0, 1)), (300, (0, 1)), (2, (1, 0)), (2, (inputs - 1, 0))]:
        up = (-reach, 1.1 * reach) if inputs > 1 else None
        cells = Grid.over((-1.3 * reach, reach), up, 17, columns, np.full(inputs, 0.2))
        np.testing.assert_allclose(distribution.truth(cells), distribution.truth(cells.points), rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("dataset", CLASSES, ids=kind)
def test_class_probabilities_match_a_large_sample(dataset):
    distribution = dataset.distribution()
    sample = distribution.sample(LARGE, 7)
    truth = distribution.truth(sample.x)
    for k, probability in enumerate(truth):  # Wherever the truth says p, a share p are of that class.
        for band in (np.floor(5 * probability) == level for level in range(6)):
            p = probability[band]
            assert abs((sample.y[band] == k).sum() - p.sum()) <= 4.5 * np.sqrt((p * (1 - p)).sum()) + 1
    wrong = (truth.argmax(axis=0) != sample.y).mean()
    assert distribution.bayes_error == pytest.approx(wrong, abs=4 * np.sqrt(wrong / LARGE) + 1e-4)
    crude = (sample.x[:, 0] > 0.3).astype(int) != sample.y
    assert distribution.true_error((distribution.probes.x[:, 0] > 0.3).astype(int)) == pytest.approx(
        crude.mean(), abs=0.01
    )


@pytest.mark.parametrize("dataset", VALUES, ids=kind)
def test_true_functions_match_a_large_sample(dataset):
    distribution = dataset.distribution()
    sample = distribution.sample(LARGE, 7)
    for predict in (lambda x: distribution.truth(x)[0], lambda x: 0.5 * x[:, 0]):
        losses = (predict(sample.x) - sample.y) ** 2
        expected = pytest.approx(losses.mean(), abs=4 * losses.std() / np.sqrt(LARGE))
        assert distribution.true_error(predict(distribution.probes.x)) == expected


@pytest.mark.parametrize("noise", [0.4, 1, 2])
def test_the_gaussians_bayes_error_has_a_closed_form(noise):
    assert Gaussians(noise=noise).distribution().bayes_error == pytest.approx(norm.cdf(-1 / noise), abs=2e-4)


def test_more_points_or_inputs_keep_the_earlier_ones():
    small, large = Moons(n=20, irrelevant=2).splits().train, Moons(n=50, irrelevant=5).splits().train
    np.testing.assert_array_equal(small.x, large.x[:20, :4])
    np.testing.assert_array_equal(small.x[:, :2], Moons(n=20).splits().train.x)


def test_the_three_splits_and_other_seeds_share_no_point():
    points = np.concatenate([Sine(seed=seed).splits().points for seed in (0, 1)])
    assert len(np.unique(points)) == 6 * 250


def test_no_spread_and_tiny_spread():
    x = np.array([[0.1, 1e-12], [0.1, 2e-12], [0.1, 3e-12]])
    np.testing.assert_allclose(Scaling.of(x, np.ones(3)).points(x), [[0, -1.2247], [0, 0], [0, 1.2247]], atol=1e-4)


def test_own_points_split_in_proportion_and_without_overlap():
    splits = Points(
        x=[[i] for i in range(100)], y=[0] * 80 + [1] * 20, test_fraction=0.2, validation_fraction=0.25
    ).splits()
    parts = (splits.train, splits.validation, splits.test)
    assert [np.bincount(part.y).tolist() for part in parts] == [[48, 12], [16, 4], [16, 4]]
    assert sorted(np.concatenate([part.rows for part in parts])) == list(range(100))


def test_irrelevant_inputs_raise_the_error_and_close_up_the_distances():
    errors = [BiasVariance(Moons(irrelevant=extra), KNN(), 3).result() for extra in (0, 8, 48)]
    assert errors[0].noise == errors[2].noise
    assert errors[0].total + 0.03 < errors[1].total < errors[2].total - 0.03
    # Between normal points in d dimensions, distances spread by about 1 / sqrt(2d) of their mean.
    assert distances(np.random.default_rng(0).normal(size=(400, 50))).spread == pytest.approx(0.1, rel=0.05)


def test_copies_move_as_asked_and_stay_with_their_rows():
    splits = Moons(n=30, augment={"copies": 2, "rotation": 40}).splits()
    train, whole = splits.train, splits.train.augmented()
    turned = (whole.x[30:] @ [1, 1j]) / np.tile(train.x @ [1, 1j], 2)
    np.testing.assert_allclose(np.abs(turned), 1)
    assert 30 < np.abs(np.angle(turned, deg=True)).max() <= 40
    assert whole.y.tolist() == 3 * train.y.tolist()
    assert whole.augmented() is whole
    assert splits.validation.augmented() is splits.validation
    assert splits.test.augmented() is splits.test
    np.testing.assert_array_equal(train.take(np.array([4, 9])).augmented().x, whole.x[[4, 9, 34, 39, 64, 69]])

    mirrored = (
        Moons(n=300, augment={"copies": 2, "reflection": "left_right", "jitter": 0.1}).splits().train.augmented().x
    )
    assert (mirrored[300:600] - mirrored[:300] * [-1, 1]).std() == pytest.approx(0.1, rel=0.1)
    assert (mirrored[600:] - mirrored[:300]).std() == pytest.approx(0.1, rel=0.1)


def test_rotation_helps_on_circles_and_hurts_on_xor():
    def error(dataset, copies):
        return BiasVariance(dataset(n=25, augment={"copies": copies, "rotation": 180}), KNN(), 20).result().total

    assert error(Circles, 8) < error(Circles, 0) / 2
    assert error(Xor, 8) > error(Xor, 0) + 0.1


@pytest.mark.parametrize("power", [11, 13])
def test_the_sobol_points_are_scipys(power):
    expected = qmc.Sobol(CUBE, scramble=False).random_base2(power) + 0.5 / 2**power
    assert np.array_equal(_sobol(power), expected)
