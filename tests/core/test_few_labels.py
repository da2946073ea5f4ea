from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model, neighbors, semi_supervised

from core.data import Bands, Blobs, Gaussians, Moons
from core.data.sample import NO_LABEL
from core.models import KNN, LabelSpreading, Linear, PositiveUnlabelled, SelfTraining
from core.models.few_labels import graph


def true_error(fitted, splits):
    return splits.distribution.true_error(fitted.predict(splits.distribution.probes.x))


def both_errors(model, dataset, seeds=6):
    """The mean true error of the model and of its naive counterpart."""
    drawn = [dataset.model_copy(update={"seed": seed}).splits() for seed in range(seeds)]
    errors = [[true_error(fit, s) for fit in (model.fit(s.train), model.naive(s.train, 0).fitted)] for s in drawn]
    return np.mean(errors, axis=0)


def test_hiding_keeps_the_points_and_only_the_labels_asked_for():
    whole, few = Blobs().splits(), Blobs(labels="few", labels_per_class=2, revealed=(200,)).splits()
    assert (few.train.x == whole.train.x).all()
    assert (few.train.y == whole.train.y)[few.train.labelled].all()
    assert few.train.labelled[200]
    assert np.bincount(few.train.y[:200][few.train.labelled[:200]]).tolist() == [2, 2, 2]
    positive = Moons(labels="positive", labelled_share=0.4).splits()
    assert set(positive.train.y) == {NO_LABEL, 1}
    assert positive.train.labelled.sum() == round(0.4 * positive.groups.sum())


def test_a_studys_fresh_draws_hide_their_labels_too():
    moons = Moons(labels="few", labels_per_class=4)
    assert moons.draw(7, False, moons.distribution()).labelled.sum() == 8


@given(st.integers(0, 1000), st.sampled_from([0.2, 0.9]), st.sampled_from([2.0, 20.0]))
def test_label_spreading_matches_scikit_learn(seed, alpha, gamma):
    data = Blobs(n=50, seed=seed, noise=0.4, labels="few", labels_per_class=2).splits().train
    ours = LabelSpreading(graph="rbf", gamma=gamma, alpha=alpha, balance=False).fit(data)
    theirs = semi_supervised.LabelSpreading(gamma=gamma, alpha=alpha, tol=1e-12, max_iter=2000).fit(data.x, data.y)
    assert pytest.approx(theirs.label_distributions_, abs=1e-4) == ours.scores(data.x).probability.T


def test_a_large_rbf_graph_gives_the_same_without_being_stored(monkeypatch):
    data, model = Moons(n=150, labels="few").splits().train, LabelSpreading(graph="rbf")
    stored = model.fit(data).scores(data.x).values
    monkeypatch.setattr(graph, "MOST_STORED", 10)
    assert model.fit(data).scores(data.x).values == pytest.approx(stored)


def test_the_wave_moves_one_link_a_round_towards_the_limit():
    data = Moons(noise=0.05, labels="few", labels_per_class=1).splits().train
    steps = list(LabelSpreading(neighbours=10, alpha=0.9).steps(data))
    links = next(view for view in steps[0].views() if view.kind == "links").to
    reached = data.labelled
    for fitted in steps[:6]:
        assert fitted.details().reached == reached.sum()
        reached = reached | reached[links].any(axis=1) | np.isin(data.rows, links[reached])
    assert steps[-2].scores(data.x).values == pytest.approx(steps[-1].scores(data.x).values, abs=1e-3)


@pytest.mark.parametrize("n", [150, 250, 1000])
def test_one_label_a_class_is_enough_on_separated_moons(n):
    error, naive = both_errors(LabelSpreading(), Moons(n=n, noise=0.05, labels="few", labels_per_class=1))
    assert error < 0.01
    assert naive > 0.15


def test_unlabelled_points_hurt_on_the_bands():
    error, naive = both_errors(LabelSpreading(), Bands(labels="few"), seeds=10)
    assert error > naive + 0.05


@pytest.mark.parametrize("seed", range(3))
def test_self_training_takes_the_rounds_of_scikit_learn(seed):
    data = Gaussians(n=80, seed=seed, labels="few").splits().train
    ours = SelfTraining(base=KNN(k=3, weights="distance"), threshold=0.8, share=1).fit(data)
    peer = semi_supervised.SelfTrainingClassifier(
        neighbors.KNeighborsClassifier(3, weights="distance"), threshold=0.8, max_iter=30
    )
    peer.fit(data.x, data.y)
    assert ours.predictor.y.tolist() == peer.transduction_.tolist()
    assert ours.step.number == peer.labeled_iter_.max()
    assert pytest.approx(peer.predict_proba(data.x + 0.1)) == ours.scores(data.x + 0.1).probability.T


def test_self_training_carries_local_features_along_the_moons():
    model = SelfTraining(base=Linear(features="radial", bumps=9, l2=0.001))
    error, naive = both_errors(model, Moons(noise=0.1, labels="few"), seeds=4)
    assert error < naive - 0.05


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_the_labelled_share_is_recovered_where_the_classes_are_apart(share):
    splits = Gaussians(n=2000, noise=0.3, labels="positive", labelled_share=share).splits()
    model = PositiveUnlabelled()
    fitted = model.fit(splits.train)
    assert fitted.details().labelled_share == pytest.approx(share, abs=0.03)
    assert true_error(fitted, splits) < 0.02
    assert share > 0.4 or true_error(model.naive(splits.train, 0).fitted, splits) > 0.45


def test_the_correction_divides_a_logistic_regression_by_the_estimate():
    data = Gaussians(labels="positive").splits().train
    naive, corrected = PositiveUnlabelled(base=Linear()).steps(data)
    g = linear_model.LogisticRegression(C=np.inf, tol=1e-10).fit(data.x, data.y == 1).predict_proba(data.x)[:, 1]
    share = corrected.details().labelled_share
    assert naive.scores(data.x).probability[1] == pytest.approx(g, abs=1e-5)
    assert corrected.scores(data.x).probability[1] == pytest.approx(np.minimum(g / share, 1), abs=1e-4)
    assert share == pytest.approx(g[data.y == 1].mean(), abs=0.03)


@pytest.mark.parametrize("model", [LabelSpreading(), SelfTraining(), PositiveUnlabelled()], ids=lambda m: m.kind)
def test_a_fit_depends_on_no_label_but_those_shown(model):
    splits = Moons(labels="positive" if model.kind == "positive_unlabelled" else "few").splits()
    shown = splits.train
    assert (shown.y[~shown.labelled] == NO_LABEL).all()
    flipped = replace(shown, validation=replace(shown.validation, y=1 - shown.validation.y))
    assert (model.fit(shown).scores(shown.x).values == model.fit(flipped).scores(shown.x).values).all()
