"""What the server needs to know to offer a computation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from core.spec import Spec

Request = TypeVar("Request", bound=Spec)
Body = dict[str, Any]


@dataclass(frozen=True)
class Endpoint(Generic[Request]):
    path: str  # under /api/
    summary: str
    request: type[Request]
    answer: type
    # Given the request and whether it is a stream, yields frames; only the last if it is not.
    # Anything that can be refused is refused, by raising `InvalidSettings`, before the first.
    frames: Callable[[Request, bool], Iterator[object]]
    examples: Mapping[str, Body]  # shown in /docs, and run at start-up and by the tests
    streams: bool = True
    gradual: bool = True  # Its stream has an early frame to show, which a busy server computes ahead of the rest.
    interactive: bool = False  # follows a control as it moves, so it goes ahead of studies
    lab: bool = False  # has a tab of its own, whose controls come from the request's schema in the catalog
    # More requests for start-up, to reach kernels that the examples do not. Each list is compiled on one core.
    warm_up_requests: Callable[[], Sequence[Sequence[Body]]] = list

    @property
    def routes(self) -> dict[str, bool]:
        """Each of its addresses, and whether that is the stream."""
        return {f"/api/{self.path}": False} | ({f"/api/{self.path}/stream": True} if self.streams else {})
