"""The expressions of claims and goals: Python's syntax, but they reach only the names that they are given."""

import ast
import math
import threading
from functools import lru_cache
from statistics import fmean
from typing import Any

from simpleeval import EvalWithCompoundTypes

FUNCTIONS = {
    **{function.__name__: function for function in (abs, all, any, len, max, min, range, round, sorted, sum, zip)},
    "mean": fmean,
    "sqrt": math.sqrt,
    "log": math.log,
    "distance": math.dist,
}
_parsing = threading.Lock()  # Python 3.11 can raise SystemError if two threads build a syntax tree at once.


def value_of(expression: str, names: dict[str, Any]) -> Any:
    return EvalWithCompoundTypes(functions=dict(FUNCTIONS), names=names).eval(expression, _parsed(expression))


def names_in(expression: str) -> set[str]:
    """Those that it must be given. Raises ValueError if it is no expression."""
    try:
        nodes = [node for node in ast.walk(_parsed(expression)) if isinstance(node, ast.Name)]
    except SyntaxError as error:
        raise ValueError(f"it is not a Python expression: {error.msg}") from error
    bound = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
    return {node.id for node in nodes} - bound - FUNCTIONS.keys()


@lru_cache(maxsize=256)
def _parsed(expression: str) -> ast.expr:
    with _parsing:
        return ast.parse(f"({expression})", mode="eval").body
