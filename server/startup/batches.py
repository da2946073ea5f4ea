"""Batches of small requests that between them reach every kernel."""

import contextlib
from collections.abc import Callable, Sequence

import numpy as np

from core.data.dataset import Dataset
from core.gradient import newton
from core.gradient.least_squares import Design
from core.gradient.losses import LOGISTIC, SQUARED
from core.gradient.matrices import multiply
from core.gradient.network import TANH, Examples, Network, Objective, loss_and_gradient, outputs_at
from core.gradient.optimizers import Optimizer, OptimizerState, update
from core.models import MODELS, Linear
from core.models.contract import Model
from core.randomness import permutation
from core.runtime import cancellation
from core.runtime.threads import one_blas_thread
from core.scores import softmax
from core.spec import InvalidSettings, kind_of
from server.api.encoding import to_json
from server.endpoints import ENDPOINTS, fit
from server.endpoints.endpoint import Body

Requests = tuple[int, Sequence[Body]]  # an index into ENDPOINTS, and requests for it
Batch = Requests | Callable[[], None]


def batches() -> list[Batch]:
    extra = [(i, bodies) for i, endpoint in enumerate(ENDPOINTS) for bodies in endpoint.warm_up_requests()]
    return [*_first_screen(), *extra, *((i, list(endpoint.examples.values())) for i, endpoint in enumerate(ENDPOINTS))]


def _first_screen() -> list[Batch]:
    """The network on the moons, in parts that several cores can compile at once. The first is what any fit needs."""
    fits, shown = ENDPOINTS.index(fit.ENDPOINT), {"data": {"kind": "moons", "n": 12}, "grid": {"size": 4}}
    by_hand, network = {"kind": "hand_boundary"}, {"kind": "mlp", "training": {"epochs": 1}}
    return [(fits, [shown | {"model": by_hand}]), _passes, _small_parts, (fits, [shown | {"model": network}])]


def training_of(request: object) -> list[Batch]:
    """Batches that go straight to training the request's kind of model, if it has one of ours."""
    model, dataset = getattr(request, "model", None), getattr(request, "data", None)
    if not (isinstance(model, Model) and type(model) in MODELS and isinstance(dataset, Dataset)):
        return []
    task = getattr(dataset, "task", dataset.tasks[0]) if "classification" in model.tasks else model.tasks[0]
    data = {"kind": "points", "task": task, "x": [[i, i % 5] for i in range(12)]}
    answers = {} if task == "unsupervised" else {"y": [0, 1] * 6}
    body = {"data": data | answers, "model": {"kind": kind_of(type(model))}, "grid": None}
    training: Batch = ENDPOINTS.index(fit.ENDPOINT), [body]
    return [_newton, training] if isinstance(model, Linear) and task == "classification" else [training]


def _newton() -> None:
    """Half of a linear model's compiling, which need not wait for that of its features."""
    design = Design(np.array([[-1.0, 1, -1, 1, 0]]), np.zeros(1), np.ones(1), np.full(5, 0.2))
    newton.minimise(design, np.ones((1, 1)), np.array([[1.0], [1], [-1], [-1], [1]]), LOGISTIC, 0.0, 0.0)


def _passes() -> None:
    network, one = Network(np.array([1, 1]), TANH), np.ones((1, 1))
    outputs_at(network, np.zeros(2), one)
    loss_and_gradient(network, np.zeros(2), Objective(SQUARED), Examples(one, one, np.ones(1)))


def _small_parts() -> None:
    square = np.ones((2, 2))
    multiply(square.T, square, np.empty((2, 2)))
    multiply(square, square.T, np.empty((2, 2)))
    permutation(0, 1)
    softmax(square)
    update(Optimizer().rule, OptimizerState.at(np.zeros(1)), np.zeros(1), 0.0)


def run_batch(batch: Batch) -> None:
    if callable(batch):
        batch()
        return
    endpoint, bodies = ENDPOINTS[batch[0]], batch[1]
    one_blas_thread()
    for body in bodies:
        with contextlib.suppress(InvalidSettings):  # Not every choice suits every task.
            cancellation.pause()
            for frame in endpoint.frames(endpoint.request.model_validate(body), True):
                to_json(frame)
