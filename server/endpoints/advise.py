"""POST /api/advise: whether a model overfits or underfits, and which changes do better, found by trying them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core.advice import Advice, Advisor
from core.models.fitted import Status
from server.api.answers import Answer
from server.api.requests import ModelRequest
from server.endpoints.endpoint import Endpoint
from server.limits import check_work


@dataclass(frozen=True)
class AdviceFrame(Advice, Answer):
    status: Status = "done"
    warnings: list[str] = field(default_factory=list)


def frames(request: ModelRequest, streaming: bool) -> Iterator[AdviceFrame]:
    advisor = Advisor(request.data, request.model, request.seed)
    cost = advisor.cost()
    check_work(cost.fit, cost.memory, "Use fewer points, or a smaller model.", "model")
    yield AdviceFrame(**vars(advisor.advice()), warnings=list(advisor.splits.warnings))


ENDPOINT = Endpoint(
    "advise",
    "Find out whether a model overfits or underfits, by trying other settings",
    ModelRequest,
    AdviceFrame,
    frames,
    {
        "One neighbour on the moons": {"data": {"kind": "moons", "n": 50}, "model": {"kind": "knn", "k": 1}},
        "A constant on your own points": {
            "data": {"kind": "points", "task": "regression", "x": [[i] for i in range(12)], "y": list(range(12))},
            "model": {"kind": "linear", "degree": 0},
        },
    },
    gradual=False,
)
