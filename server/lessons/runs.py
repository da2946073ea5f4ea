"""The request that a run stands for, and its answer, through the code that answers the API."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from pydantic import ValidationError

from core.spec import Spec
from server.api.encoding import to_json
from server.api.errors import in_words
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Endpoint
from server.lessons.format import Run
from server.lessons.playground import Playground
from server.lessons.settings import choose_from
from server.lessons.states import State, merged
from server.lessons.tabs import LANGUAGE_RUN

_ENDPOINTS = {endpoint.path: endpoint for endpoint in ENDPOINTS}


class Request(NamedTuple):
    path: str
    body: Spec
    stream: bool = False


Answerer = Callable[[Request], Any]


def endpoint_of(path: str) -> Endpoint[Any]:
    if path not in _ENDPOINTS:
        raise ValueError(f"there is no /api/{path}; {choose_from(path, _ENDPOINTS)}")
    return _ENDPOINTS[path]


def request_of(run: Run, shown: Playground | None, shift: int = 0) -> Request:
    """With `shift` added to every seed. At 0, it is the very run that the page and its panels show."""
    endpoint = endpoint_of(run.ask)
    fields = endpoint.request.model_fields
    offered = _offered(run.ask, shown.with_pinned_model() if run.pinned else shown) if shown else {}
    body = merged({name: value for name, value in (offered | {"grid": None}).items() if name in fields}, run.body)
    every_point = body.get("folds") == "all"
    try:
        request = endpoint.request.model_validate(body | {"folds": 2} if every_point else body)
    except ValidationError as error:
        raise ValueError(in_words(error, body)) from error
    request = _reseeded(request, shift)
    if every_point:
        labels = answer_to(request_of(Run(ask="data"), shown, shift))["train"]["y"]
        request = request.with_values({"folds": max(2, sum(label is not None for label in labels))})
    return Request(run.ask, request, run.stream)


def _offered(path: str, shown: Playground) -> State:
    """All that the page might send to an endpoint."""
    body: State = shown.sent() | {"until": shown.views.get("step"), "sealed": True}
    for name, option in shown.tab.options.items():
        endpoint, _, key = option.sent_as.partition(" ")
        if endpoint == path and (value := shown.options[name]) is not None:
            value = int(value) if option.choices and value.isdecimal() else value
            for part in reversed(key.split(".")):
                value = {part: value}
            body = merged(body, value)
    if shown.name == "language" and (path == "language" or body["prompt"] is None):
        del body["prompt"]
    if path == "transfer":
        layers = range(1, len(body.get("model", {}).get("hidden", [])) + 2)
        body["frozen"] = [layer for layer in layers if layer in body.get("frozen", [])]
    if path == "elbow" and "model" in body:
        start = ("k", "centers", "keep", "starts", "init")
        most = max(body["model"].get("k", 0), body["data"].get("groups", 0))
        body["largest_k"] = min(max(5 * ((most + 6) // 5), 10), 100)
        body["model"] = {name: value for name, value in body["model"].items() if name not in start}
    return body


def _reseeded(value: Any, shift: int) -> Any:
    if isinstance(value, list | tuple) and any(isinstance(item, Spec) for item in value):
        return type(value)(_reseeded(item, shift) for item in value)
    if not isinstance(value, Spec) or not shift:
        return value
    members = {name: member + shift if name == "seed" else _reseeded(member, shift) for name, member in value}
    return value.model_copy(update=members)


# How a request is computed. The server's way shares the work with identical requests, as a whole room's checks are.
lines_of: ContextVar[Callable[[Endpoint[Any], Spec, bool], Iterable[bytes]]] = ContextVar(
    "lines_of", default=lambda endpoint, body, stream: map(to_json, endpoint.frames(body, stream))
)


def answer_to(request: Request) -> Any:
    """As a client would read it. Raises InvalidSettings."""
    frames = [orjson.loads(line) for line in lines_of.get()(endpoint_of(request.path), request.body, request.stream)]
    return frames if request.stream else frames[-1]


class _Same:
    """A request that equals any other that would be sent as the same bytes."""

    def __init__(self, request: Request) -> None:
        self.request, self.key = request, (request.path, request.stream, to_json(request.body))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.key == other.key


def remembering(most: int) -> Answerer:
    """Like `answer_to`, but a request that is among the last so many is not computed again."""
    remembered = lru_cache(most)(lambda same: answer_to(same.request))
    return lambda request: remembered(_Same(request))


# It holds only what lessons' own settings train, never anything of a student's.
_trained = remembering(8)


def sharing_training(start: Playground) -> Answerer:
    """For one judgement of a goal. A lab's networks that are as the page starts them are trained once for everybody,
    since a student who moves only the prompt or the picture changes no weight."""
    own = remembering(16)

    def answer(request: Request) -> Any:
        is_training = request.path == start.tab.ask and request.path in ("language", "convolution")
        shared = is_training and _Same(request) == _Same(request_of(Run(ask=request.path), start))
        return (_trained if shared else own)(request)

    return answer


def result_of(run: Run, shown: Playground | None, answer: Answerer, shift: int = 0) -> Any:
    """The Convolution tab's picture goes through the networks that the tab has trained, and the Language tab's prompt
    through its model."""
    request = request_of(run, shown, shift)
    if run.ask == "feature-maps" and shown and "checkpoint" not in run.body:
        trained = answer(request_of(Run(ask="convolution"), shown, shift))
        request = request._replace(body=request.body.with_values({"checkpoint": trained["checkpoint"]}))
    if run.ask in ("next-token", "generate") and shown and "checkpoint" not in run.body:
        training = {name: value for name, value in run.body.items() if name in LANGUAGE_RUN}
        trained = answer(request_of(Run.model_validate({"ask": "language", "with": training}), shown, shift))
        given = {"checkpoint": trained["checkpoint"]}
        if shown.settings["prompt"] is None and "prompt" not in run.body:
            given["prompt"] = trained["example"]
        request = request._replace(body=request.body.with_values(given))
    return answer(request)
