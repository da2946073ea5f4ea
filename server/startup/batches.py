"""Small requests that between them reach every kernel."""

import contextlib
from collections.abc import Sequence

from core.runtime import cancellation
from core.runtime.threads import one_blas_thread
from core.spec import InvalidSettings
from server.api.encoding import to_json
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Body

Act = tuple[int, Sequence[Body]]  # an index into ENDPOINTS, and requests for it


def acts() -> list[Act]:
    rehearsals = [(i, bodies) for i, endpoint in enumerate(ENDPOINTS) for bodies in endpoint.rehearsals()]
    return [*rehearsals, *((i, list(endpoint.examples.values())) for i, endpoint in enumerate(ENDPOINTS))]


def rehearse(act: Act) -> None:
    endpoint, bodies = ENDPOINTS[act[0]], act[1]
    one_blas_thread()
    for body in bodies:
        with contextlib.suppress(InvalidSettings):  # Not every choice suits every task.
            cancellation.pause()
            for frame in endpoint.frames(endpoint.request.model_validate(body), True):
                to_json(frame)
