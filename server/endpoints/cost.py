"""POST /api/cost: how long three ways of learning take on this server, against the number of points."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from core.data.dataset import MOST_POINTS
from core.labs.cost import BATCH_SIZE, Costs, costs
from core.spec import Int, Spec, seed_setting
from server.api.answers import Answer
from server.endpoints.endpoint import Endpoint


class CostRequest(Spec):
    sizes: tuple[Annotated[Int, Field(ge=2 * BATCH_SIZE, le=MOST_POINTS)], ...] = Field(
        (100, 300, 1000, 3000, 10_000), min_length=1, max_length=12, description="The numbers of points to try."
    )
    seed: Int = seed_setting("Fixes the draw of the points.")


@dataclass(frozen=True)
class CostFrame(Answer):
    status: Literal["running", "done"]
    rows: list[Costs]
    """One for each size so far."""
    warnings: list[str] = field(default_factory=list)


def frames(request: CostRequest, streaming: bool) -> Iterator[CostFrame]:
    rows = []
    for n in request.sizes:
        rows.append(costs(n, request.seed))
        if streaming and len(rows) < len(request.sizes):
            yield CostFrame("running", rows.copy())
    yield CostFrame("done", rows)


ENDPOINT = Endpoint(
    "cost",
    "Time one SGD update, the normal equation and a kernel SVM",
    CostRequest,
    CostFrame,
    frames,
    {"Two sizes": {"sizes": [50, 200]}},
)
