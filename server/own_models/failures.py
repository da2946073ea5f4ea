"""Says what went wrong in the user's code, and on which line."""

import ast
import inspect
import linecache
import os
import textwrap
from traceback import FrameSummary

from core.models.adapter import BadPrediction
from core.spec import InvalidSettings
from server.own_models.supervisor import Failed

LONGEST_MESSAGE, LONGEST_LINE = 240, 100


class OwnModelError(InvalidSettings):
    def __init__(self, message: str) -> None:
        super().__init__(message.encode(errors="replace").decode(), "model", kind="own_model")


def explained(failure: Failed, seconds: float, filename: str | None, owner: type | None = None) -> OwnModelError:
    """The place is the innermost line in `filename`, or else the class `owner`."""
    error = failure.error
    places = [frame for frame in failure.stack if frame.filename == filename]
    if error is None:
        cause = f"This was still running after {seconds:g} s, so it was stopped. Is there a loop that never ends?"
    elif isinstance(error, BadPrediction):
        cause, places = str(error), _returning(getattr(error.estimator_class, error.method, None), filename)
    elif isinstance(error, SyntaxError) and error.filename == filename:
        cause, places = f"{type(error).__name__}: {error.msg}", [FrameSummary(filename or "", error.lineno or 1, "")]
    elif isinstance(error, SystemExit):
        cause = "This calls exit(). A model must return, or raise an exception."
    else:
        cause = ": ".join(filter(None, [type(error).__name__, str(error).strip()[:LONGEST_MESSAGE]]))
    cause += "" if cause.endswith((".", "?", "!")) else "."
    if not (places := places or _defining(owner, filename)):
        return OwnModelError(f"{owner.__name__ if owner else os.path.basename(filename or '')}: {cause}")
    place = places[-1]
    code = linecache.getline(place.filename, place.lineno or 0).strip()[:LONGEST_LINE]
    where = f"{os.path.basename(place.filename)}, line {place.lineno}"
    return OwnModelError(f"{where}, at “{code}”: {cause}" if code else f"{where}: {cause}")


def _defining(owner: object, filename: str | None) -> list[FrameSummary]:
    """The first line of a class or a function, if that is in the file."""
    try:
        return [FrameSummary(filename or "", inspect.getsourcelines(owner)[1], "")] if _is_in(owner, filename) else []  # type: ignore[arg-type]
    except (OSError, TypeError, SyntaxError):
        return []


def _is_in(owner: object, filename: str | None) -> bool:
    return inspect.getfile(inspect.unwrap(owner)) == filename  # type: ignore[arg-type]


def _returning(method: object, filename: str | None) -> list[FrameSummary]:
    """The line of a method's `return` if it has only one, and else its first line."""
    if not (first := _defining(method, filename)):
        return []
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(method)))  # type: ignore[arg-type]
    except SyntaxError:  # A lambda's lines, or those with a comment at the margin, cannot be parsed alone.
        return first
    lines = [node.lineno for node in ast.walk(tree) if isinstance(node, ast.Return)]
    return [FrameSummary(first[0].filename, (first[0].lineno or 1) + lines[0] - 1, "")] if len(lines) == 1 else first
