"""Checks what a lesson says about its runs, through the code that answers the API."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import orjson
from pydantic import ValidationError
from simpleeval import EvalWithCompoundTypes

from core.models import MLP
from core.spec import InvalidSettings, Spec
from server.api.encoding import to_json
from server.api.errors import in_words
from server.endpoints import ENDPOINTS
from server.endpoints.endpoint import Endpoint
from server.lessons.format import Lesson, Run, merged

SEEDS = range(5)
FUNCTIONS = {
    **{function.__name__: function for function in (abs, all, any, len, max, min, range, sorted, sum, zip)},
    "mean": fmean,
    "sqrt": math.sqrt,
    "log": math.log,
    "distance": math.dist,
}


def request_of(lesson: Lesson, run: Run, shift: int = 0) -> tuple[Endpoint[Any], Spec]:
    """With `shift` added to every seed. At 0, it is the very run that the page shows."""
    endpoint = next((endpoint for endpoint in ENDPOINTS if endpoint.path == run.ask), None)
    if endpoint is None:
        raise ValueError(f"there is no /api/{run.ask}")
    fields = endpoint.request.model_fields
    state = lesson.states()[run.page - 1] if run.page else {}
    offered = state | {"grid": None, "until": state.get("step")}
    body = merged({name: value for name, value in offered.items() if name in fields}, run.body)
    if "model" not in body and "model" in fields and isinstance(fields["model"].default, MLP):
        body["model"] = {"kind": "mlp"}
    body = lesson.migrated(body)
    try:
        return endpoint, _reseeded(endpoint.request.model_validate(body), shift)
    except ValidationError as error:
        raise ValueError(in_words(error, body)) from error


def _reseeded(value: Any, shift: int) -> Any:
    if isinstance(value, list | tuple) and any(isinstance(item, Spec) for item in value):
        return type(value)(_reseeded(item, shift) for item in value)
    if not isinstance(value, Spec):
        return value
    members = {name: member + shift if name == "seed" else _reseeded(member, shift) for name, member in value}
    return value.model_copy(update=members)


def answers(lesson: Lesson, shift: int) -> dict[str, Any]:
    """Each run's answer, by its name, as a client would read it."""
    found = {}
    for name, run in lesson.runs.items():
        endpoint, request = request_of(lesson, run, shift)
        frames = [orjson.loads(to_json(frame)) for frame in endpoint.frames(request, run.stream)]
        found[name] = frames if run.stream else frames[-1]
    return found


def value_of(expression: str, names: dict[str, Any]) -> Any:
    """An expression in Python's syntax, which can reach only `names` and `FUNCTIONS`."""
    return EvalWithCompoundTypes(functions=dict(FUNCTIONS), names=names).eval(f"({expression})")


def wrong_verdicts(lesson: Lesson) -> Iterator[str]:
    """A sentence for each page whose advice, on screen, is not of the kind that it declares."""
    kinds: dict[str, str] = {}  # Most pages show the settings of the page before.
    for number, page in enumerate(lesson.pages, start=1):
        if page.verdict in (None, "none"):
            continue
        try:
            endpoint, request = request_of(lesson, Run.model_validate({"ask": "advise", "page": number}))
            if (asked := request.model_dump_json()) not in kinds:
                (advice,) = endpoint.frames(request, False)
                kinds[asked] = vars(advice)["kind"]
        except ValueError as error:
            yield f"The verdict of page {number} cannot be checked: {error}"
            continue
        if kinds[asked] != page.verdict:
            yield f"Page {number} declares the verdict “{page.verdict}”, but its advice is “{kinds[asked]}”."


def failures(lesson: Lesson) -> Iterator[str]:
    """A sentence for each wrong verdict, and for each claim and seed on which it does not hold."""
    yield from wrong_verdicts(lesson)
    for shift in SEEDS:
        try:
            names = answers(lesson, shift)
        except InvalidSettings as refusal:
            yield f"A run is refused on seed {shift}: {refusal}"
            continue
        for claim in lesson.claims:
            try:
                if value_of(claim.check, names) is not True:
                    yield f"“{claim.says}” is false on seed {shift}: {claim.check}"
            except Exception as error:  # A condition can go wrong in any way that an expression can.
                yield f"“{claim.says}” cannot be checked on seed {shift}: {error}"
