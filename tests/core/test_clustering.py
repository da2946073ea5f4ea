import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn import cluster, decomposition, metrics, mixture

from core.data.grid import Grid
from core.data.sample import Data
from core.data.unlabelled import Corners, Groups, Nested, Stretched, Unequal, Uniform, Wide
from core.evaluation.clusters import agreement, compare_with_groups, silhouette
from core.models import PCA, GaussianMixture, KMeans
from core.models.unsupervised import Coder

seeds = st.integers(0, 10**6)


def clumps(seed, rows=60, inputs=2):
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, inputs)) * random.uniform(0.5, 2, inputs) + 2 * random.integers(3, size=(rows, 1))


@given(seeds, st.integers(1, 5), st.integers(1, 4))
def test_k_means_ends_where_scikit_learn_does_from_the_same_start(seed, k, inputs):
    x = clumps(seed, inputs=inputs)
    weights = np.random.default_rng(seed).integers(1, 4, len(x)).astype(float)
    ours = KMeans(centers=x[:k].tolist()).fit(Data.unlabelled(x).weighted(weights)).details()
    theirs = cluster.KMeans(k, init=x[:k], n_init=1, tol=0).fit(x, sample_weight=weights)
    assert ours.centers == pytest.approx(theirs.cluster_centers_)
    assert ours.inertia == pytest.approx(theirs.inertia_)
    assert ours.clusters.tolist() == theirs.labels_.tolist()


@given(seeds, st.integers(1, 8), st.sampled_from(["random", "kmeans++"]))
def test_assign_and_move_take_turns_and_the_inertia_never_rises(seed, k, init):
    data, model = Data.unlabelled(clumps(seed), standardize=True), KMeans(k=k, init=init, starts=2)
    start, *steps = [fitted.details() for fitted in model.steps(data, seed)]
    assert [step.phase for step in (start, *steps)] == ["start", *["assign", "move"] * (len(steps) // 2), "assign"]
    inertias = [step.inertia if step.held_inertia is None else step.held_inertia for step in steps]
    assert (np.diff(inertias) <= 1e-9).all()
    assert inertias[-1] == pytest.approx(min(start.start_inertias))
    for assigned, moved in zip(steps[::2], steps[1::2], strict=False):
        for c in np.unique(assigned.clusters):
            assert moved.centers[c] == pytest.approx(data.x[assigned.clusters == c].mean(axis=0))


def test_a_step_is_the_same_whichever_others_are_asked_for():
    data, model = Uniform().splits().train, KMeans(k=7, init="random", starts=1)
    every = {fitted.step.number: fitted.details() for fitted in model.steps(data)}
    for fitted in model.steps(data, stops=[4, 9, 12]):
        assert (fitted.details().centers == every[fitted.step.number].centers).all()
        assert fitted.details().held_inertia == every[fitted.step.number].held_inertia


@pytest.mark.parametrize("k", [3, 12, 20])
def test_defaults_find_separated_groups_and_the_worst_random_start_does_not(k):
    for seed in range(15):
        splits = Groups(groups=k, n=20 * k, noise=0.12, seed=seed).splits()
        assert agreement(KMeans(k=k).fit(splits.train, seed).predict(splits.train.x), splits.groups) == 1
    bad = KMeans(k=k, init="random", starts=30, keep="worst").fit(splits.train).details()
    assert bad.inertia == pytest.approx(max(bad.start_inertias))
    assert bad.inertia > 1.5 * KMeans(k=k).fit(splits.train).details().inertia


def test_the_corners_split_either_way_about_equally_well():
    data = Corners(n=1000).splits().train
    ends = [KMeans(k=2, starts=1).fit(data, seed).details() for seed in range(12)]
    best = min(end.inertia for end in ends)
    assert {int(np.ptp(end.centers, axis=0).argmax()) for end in ends if end.inertia < 1.05 * best} == {0, 1}


@pytest.mark.parametrize(
    ("dataset", "found"),
    [(Groups, [True, True]), (Stretched, [False, True]), (Unequal, [False, True]), (Nested, [False, False])],
)
def test_each_dataset_does_to_k_means_and_the_mixture_what_it_says(dataset, found):
    for seed in range(3):
        splits = dataset(seed=seed).splits()
        clusterings = [model().fit(splits.train).predict(splits.train.x) for model in (KMeans, GaussianMixture)]
        assert [compare_with_groups(clusters, splits.groups).kind == "good" for clusters in clusterings] == found


@given(seeds, st.integers(1, 6), st.sampled_from(["full", "diagonal", "spherical"]), st.sampled_from([7, 60]))
def test_the_likelihood_never_falls(seed, k, covariance, rows):
    model = GaussianMixture(k=k, covariance=covariance, init="random", starts=1, tolerance=0, max_iterations=30)
    steps = [fitted.details().log_likelihood for fitted in model.steps(Data.unlabelled(clumps(seed, rows)), seed)]
    assert np.isfinite(steps).all()
    assert (np.diff(steps) >= 0).all()


@pytest.mark.filterwarnings("ignore:Best performing")
@pytest.mark.parametrize(("ours", "theirs"), [("full", "full"), ("diagonal", "diag"), ("spherical", "spherical")])
def test_em_takes_the_steps_of_scikit_learn(ours, theirs):
    x = clumps(1, 200, 3)
    model = GaussianMixture(covariance=ours, init="random", starts=1, tolerance=0, max_iterations=8)
    first, *_, last = model.steps(Data.unlabelled(x))
    start, end = first.details(), last.details()
    precisions = np.linalg.inv(start.covariances)
    precisions = {"full": precisions, "diag": precisions.diagonal(0, 1, 2), "spherical": precisions[:, 0, 0]}[theirs]
    given = {"weights_init": start.weights, "means_init": start.centers, "precisions_init": precisions}
    peer = mixture.GaussianMixture(3, covariance_type=theirs, tol=0, max_iter=8, reg_covar=0, **given).fit(x)
    assert last.status == "not_converged"
    assert end.centers == pytest.approx(peer.means_, abs=1e-5)
    assert (end.log_likelihood, end.bic) == pytest.approx((peer.score(x), peer.bic(x)))
    assert pytest.approx(peer.predict_proba(x), abs=1e-5) == last.scores(x).probability.T


def test_a_standardized_mixture_reports_in_the_users_units():
    data = Data.unlabelled(clumps(2) * [1000, 0.02] + 50, standardize=True)
    fitted = GaussianMixture(k=2).fit(data)
    details = fitted.details()
    parts = zip(details.weights, details.centers, details.covariances, strict=True)
    unit = np.array([1000, 0.02])
    density = sum(w * multivariate_normal(m / unit, c / np.outer(unit, unit)).pdf(data.x / unit) for w, m, c in parts)
    expected = np.log(density / unit.prod()).mean()
    assert (details.log_likelihood, -Coder.of(fitted).metrics(data).loss) == pytest.approx((expected, expected))
    assert details.bic == pytest.approx(-2 * 60 * expected + 11 * np.log(60))


@given(seeds, st.integers(2, 12), st.sampled_from([5, 40]), st.booleans())
def test_pca_matches_scikit_learn(seed, inputs, rows, whiten):
    x = clumps(seed, rows, inputs)
    fitted = PCA(components=2, whiten=whiten).fit(Data.unlabelled(x))
    details, coder = fitted.details(), Coder.of(fitted)
    whole, two = (decomposition.PCA(kept, whiten=whiten, svd_solver="full").fit(x) for kept in (None, 2))
    assert details.explained_variance == pytest.approx(whole.explained_variance_, abs=1e-9)
    assert details.explained_variance_ratio == pytest.approx(whole.explained_variance_ratio_, abs=1e-9)
    assert coder.code(x) == pytest.approx(two.transform(x), abs=1e-7)
    assert coder.rebuild(x) == pytest.approx(two.inverse_transform(two.transform(x)), abs=1e-7)
    grid = Grid.over((-1, 2), (0, 3), 4, (1, 0), np.ones(inputs))
    assert fitted.predict(grid) == pytest.approx(coder.code(grid.points)[:, 0])


def test_pcas_steps_centre_decorrelate_and_whiten():
    x = clumps(3)
    raw, centred, turned, white = [
        Coder.of(f).code(x) for f in PCA(components=2, whiten=True).steps(Data.unlabelled(x))
    ]
    assert (raw == x).all()
    assert centred == pytest.approx(x - x.mean(axis=0))
    assert np.cov(turned.T) == pytest.approx(np.diag(np.linalg.eigvalsh(np.cov(x.T))[::-1]))
    assert np.cov(white.T) == pytest.approx(np.eye(2))


def test_two_components_stand_out_of_the_wide_data():
    variances = PCA().fit(Wide(columns=50, n=2000).splits().train).details().explained_variance
    assert variances[:2] == pytest.approx([3.84 + 0.16, 1.28 + 0.16], rel=0.05)
    assert variances[2] < 0.25


@given(seeds, st.integers(2, 12))
def test_silhouette_and_agreement_match_scikit_learn(seed, k):
    x, (clusters, groups) = clumps(seed, 25, 3), np.random.default_rng(seed).integers(k, size=(2, 25))
    assert silhouette(x, clusters) == pytest.approx(metrics.silhouette_score(x, clusters))
    assert agreement(clusters, groups) == pytest.approx(metrics.adjusted_rand_score(groups, clusters))
