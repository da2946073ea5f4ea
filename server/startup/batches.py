"""Batches of small requests that between them reach every kernel."""

import contextlib
from collections.abc import Sequence

from core.runtime import cancellation
from core.runtime.threads import one_blas_thread
from core.spec import InvalidSettings
from server.api.encoding import to_json
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Body

Batch = tuple[int, Sequence[Body]]  # an index into ENDPOINTS, and requests for it


def batches() -> list[Batch]:
    extra = [(i, bodies) for i, endpoint in enumerate(ENDPOINTS) for bodies in endpoint.warm_up_requests()]
    return [*extra, *((i, list(endpoint.examples.values())) for i, endpoint in enumerate(ENDPOINTS))]


def run_batch(batch: Batch) -> None:
    endpoint, bodies = ENDPOINTS[batch[0]], batch[1]
    one_blas_thread()
    for body in bodies:
        with contextlib.suppress(InvalidSettings):  # Not every choice suits every task.
            cancellation.pause()
            for frame in endpoint.frames(endpoint.request.model_validate(body), True):
                to_json(frame)
