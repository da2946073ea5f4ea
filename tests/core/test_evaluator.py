import numpy as np
import pytest
from sklearn import metrics

from core.data import Groups, Moons, Sine
from core.evaluation.evaluator import Evaluator
from core.models import Forest, KMeans, LabelSpreading, Linear


def test_each_step_is_measured_on_each_split_without_a_server():
    splits, query = Moons(n=40).splits(), np.array([[0.0, 1.0], [1.0, -0.5]])
    evaluator, steps = Evaluator(splits, query), list(Forest(trees=4).steps(splits.train))
    assert len(steps) > 1
    for fitted in steps:
        found = evaluator.evaluate(fitted)
        for name in ("train", "validation", "test"):
            data = getattr(splits, name)
            expected = metrics.zero_one_loss(data.y, fitted.predict(data.x))
            assert getattr(found.metrics, name).error == pytest.approx(expected)
        assert found.query.predicted.tolist() == fitted.predict(query).tolist()


def test_the_true_error_is_that_of_a_very_large_sample():
    splits, large = Sine(n=30).splits(), Sine(n=10_000, seed=5).splits().train
    fitted = Linear(degree=1).fit(splits.train)
    expected = metrics.mean_squared_error(large.y, fitted.predict(large.x))
    assert Evaluator(splits).evaluate(fitted).metrics.true.error == pytest.approx(expected, rel=0.05)


def test_clusters_are_compared_with_the_groups():
    model = KMeans(k=2)
    splits = model.splits_of(Groups(n=60))
    fitted = model.fit(splits.train)
    found = Evaluator(splits).evaluate(fitted)
    expected = metrics.adjusted_rand_score(splits.groups, fitted.predict(splits.train.x))
    assert found.metrics.agreement == pytest.approx(expected)
    assert found.diagnosis.text.startswith("Groups merged")


def test_a_model_of_few_labels_is_compared_with_a_naive_one():
    model, splits = LabelSpreading(), Moons(noise=0.05, labels="few", labels_per_class=1).splits()
    evaluator = Evaluator(splits)
    found = evaluator.evaluate(model.fit(splits.train), evaluator.evaluate_naive(model, 0))
    assert found.diagnosis.text.startswith("Unlabelled data helps")
