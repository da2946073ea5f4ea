import numpy as np
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from core.data import Sine
from core.data.sample import Data
from core.models import KNN, MLP, SVM, Bagging, Linear, NaiveBayes, Tree, Voting
from core.studies.bias_variance import BiasVariance
from tests.core.samples import CURVE, TWO_CLASSES, elsewhere


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_voting(voting):
    members = [LogisticRegression(C=np.inf, tol=1e-10), KNeighborsClassifier(), GaussianNB()]
    theirs = VotingClassifier(list(zip("abc", members, strict=True)), voting=voting).fit(TWO_CLASSES.x, TWO_CLASSES.y)
    x = elsewhere(TWO_CLASSES)
    ours = Voting(voting=voting, models=(Linear(), KNN(), NaiveBayes())).fit(TWO_CLASSES).scores(x)
    assert ours.predicted.tolist() == theirs.predict(x).tolist()
    if voting == "soft":
        np.testing.assert_allclose(ours.probability.T, theirs.predict_proba(x), atol=1e-6)


def test_a_tied_vote_goes_to_the_surer_side_whatever_its_class():
    for y in ([0, 0, 0, 1, 1], [1, 1, 1, 0, 0]):
        vote = Voting(models=(Linear(degree=0), KNN(k=1))).fit(Data.of(np.arange(5)[:, None], y, 2))
        assert vote.predict(np.array([[4.0]])).tolist() == y[-1:]


def test_a_bag_is_its_base_fitted_to_each_draw_and_judged_on_the_rest():
    fitted = Bagging(members=15, base=Linear(degree=3)).fit(CURVE)
    counts = np.array([fitted.predictor.member(i).views()[0].sizes for i in range(15)]).astype(int)
    x, y = CURVE.x[:, 0], CURVE.y
    curves = np.array([np.polyval(np.polyfit(x.repeat(drawn), y.repeat(drawn), 3), x) for drawn in counts])
    np.testing.assert_allclose(fitted.predict(CURVE.x), curves.mean(axis=0))
    out_of_bag = np.ma.masked_array(curves, counts > 0).mean(axis=0)
    assert fitted.details().out_of_bag_error == pytest.approx(((out_of_bag - y) ** 2).mean())
    assert (counts == 0).mean() == pytest.approx(1 / np.e, abs=0.03)


@pytest.mark.parametrize("data", [TWO_CLASSES, CURVE, Data.of([[0], [1], [1], [3]], [0, 0, 1, 2], 3)])
def test_a_bag_of_trees_is_the_mean_of_trees_fitted_to_each_draw(data):
    base, x = Tree(max_depth=4), elsewhere(data)
    fitted = Bagging(members=30, base=base).fit(data)
    trees = [base.fit(data.weighted(fitted.predictor.member(i).views()[0].sizes)) for i in range(30)]
    np.testing.assert_allclose(fitted.scores(x).values, np.mean([tree.scores(x).values for tree in trees], axis=0))
    of_one_class = sum(bool(tree.step.warnings) for tree in trees)
    assert (of_one_class > 0) == (len(data) == 4)
    assert [line.split()[1] for line in fitted.step.warnings] == [str(of_one_class)] * (of_one_class > 0)


def test_members_without_probabilities_vote():
    shares = Bagging(members=5, base=SVM()).fit(TWO_CLASSES).scores(elsewhere(TWO_CLASSES)).probability
    assert set((5 * shares).round(6).ravel()) == {0, 1, 2, 3, 4, 5}


def test_members_that_diverge_are_counted():
    base = MLP(activation="relu", hidden=(), training={"optimizer": "sgd", "learning_rate": 50})
    fitted = Bagging(members=3, base=base).fit(CURVE)
    assert fitted.status == "diverged"
    assert fitted.step.warnings[0].startswith("3 of 3 fits diverged")


def test_bagging_lowers_a_deep_trees_variance():
    alone, bagged = (BiasVariance(Sine(n=60), m, 40).result() for m in (Tree(max_depth=None), Bagging(members=20)))
    assert bagged.variance < 0.6 * alone.variance
    assert abs(bagged.bias - alone.bias) < 0.1 * alone.variance
