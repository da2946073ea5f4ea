"""A network's gradients against finite differences, its frozen layers, and its first weights."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.sample import Data
from core.gradient.losses import HINGE, LOGISTIC, PERCEPTRON, SOFTMAX, SQUARED, Loss
from core.gradient.network import (
    ACTIVATIONS,
    Examples,
    Network,
    Objective,
    layers_at,
    loss_and_gradient,
    mean_loss,
    outputs_at,
    train_epoch,
)
from core.gradient.optimizers import Optimizer, OptimizerState
from core.models import MLP
from core.models.contract import Run

LOSSES = [Loss(SQUARED, 0), Loss(LOGISTIC, 2), Loss(HINGE, 2), Loss(PERCEPTRON, 2), Loss(SOFTMAX, 4), Loss(HINGE, 3)]


@st.composite
def problems(draw):
    loss, rng = draw(st.sampled_from(LOSSES)), np.random.default_rng(draw(st.integers(0, 999)))
    widths = [*draw(st.lists(st.integers(1, 5), min_size=1, max_size=4)), loss.outputs]
    network = Network(np.array(widths), draw(st.integers(0, len(ACTIVATIONS) - 1)))
    y = rng.integers(loss.classes, size=7) if loss.classes else rng.normal(size=7)
    shares = rng.uniform(0.5, 2, 7)
    examples = Examples(rng.normal(size=(7, widths[0])), loss.targets(y), shares / shares.mean())
    return network, rng.normal(size=network.size), loss.kind, examples


def differences(function, at, step=1e-6):
    return np.array([function(at + step * unit) - function(at - step * unit) for unit in np.eye(len(at))]) / (2 * step)


def training_gradient(network, weights, objective, examples):
    """One step of plain descent on all the points, at a rate of 1."""
    state, rule, rows = OptimizerState.at(weights), Optimizer(optimizer="sgd").rule, len(examples.x)
    train_epoch(network, objective, rule, state, 1.0, examples, rows, 0, 0, rows)
    return weights - state.weights


@given(problems())
def test_the_gradient_and_deltas_on_show_match_finite_differences(problem):
    network, weights, loss, examples = problem
    batch = examples._replace(weights=examples.weights / len(examples.x))
    mean, gradient, layers = loss_and_gradient(network, weights, Objective(loss), batch)
    expected = differences(lambda w: mean_loss(network, w, loss, examples), weights)
    assert layers[-1].output == pytest.approx(outputs_at(network, weights, examples.x))
    assert mean == pytest.approx(mean_loss(network, weights, loss, examples))
    assert gradient == pytest.approx(expected, rel=1e-5, abs=1e-6)
    for depth, (layer, by_weights) in enumerate(zip(layers, network.split(expected), strict=True), 1):
        assert layer.delta.sum(axis=0) == pytest.approx(by_weights[-1], rel=1e-5, abs=1e-6)
        assert (layers_at(network, weights, examples.x, depth)[-1].output == layer.output).all()


@given(problems(), st.sampled_from([0.0, 0.3]), st.sampled_from([0.0, 0.2]))
def test_trainings_gradient_matches_finite_differences_with_penalties(problem, l2, l1):
    network, weights, loss, examples = problem

    def objective(w):
        penalised = np.concatenate([layer[:-1].ravel() for layer in network.split(w)])
        return mean_loss(network, w, loss, examples) + l2 * penalised @ penalised + l1 * np.abs(penalised).sum()

    found = training_gradient(network, weights, Objective(loss, l2, l1, 0.0), examples)
    assert found == pytest.approx(differences(objective, weights), rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adagrad", "rmsprop", "adam"])
@pytest.mark.parametrize("frozen", [(1,), (2,), (1, 3)])
def test_a_frozen_layer_keeps_its_weights_and_the_others_move(optimizer, frozen):
    rng = np.random.default_rng(0)
    data = Data.of(rng.normal(size=(20, 2)), rng.integers(2, size=20), 2)
    model = MLP(hidden=(3, 3), l2=0.1, training={"optimizer": optimizer, "epochs": 3})
    start = rng.normal(size=25)
    (step,) = model.train_from(data, Run(0, ()), start, frozen)
    moved = step.predictor.network.split(step.predictor.weights != start)
    assert [layer.mean() for layer in moved] == [layer not in frozen for layer in (1, 2, 3)]


@pytest.mark.parametrize(
    ("scheme", "activation", "variance"),
    [
        ("matched", "relu", 2 / 64),
        ("matched", "tanh", 2 / 96),
        ("he", "tanh", 2 / 64),
        ("glorot", "relu", 2 / 96),
        ("small", "tanh", 0.01 * 2 / 96),
        ("large", "relu", 25 * 2 / 64),
        ("zero", "relu", 0),
    ],
)
def test_first_weights_have_the_variance_of_their_paper(scheme, activation, variance):
    model = MLP(hidden=(64, 32), activation=activation, initialization=scheme, training={"epochs": 0})
    predictor = model.fit(Data.of([[0, 0], [1, 1]], [0, 1], 2)).predictor
    assert predictor.network.split(predictor.weights)[1][:-1].var() == pytest.approx(variance, rel=0.06)
