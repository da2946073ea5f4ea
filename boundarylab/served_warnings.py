"""The page fits an estimator hundreds of times, and each fit's warnings would be printed in the notebook.

Python's own "once" does not hold, since it forgets what it has shown whenever a library changes the filters, as
scikit-learn does in every fit. And `catch_warnings` would silence the notebook's own thread too.
"""

import warnings
from collections.abc import Callable
from typing import Any

from server.own_models.supervisor import is_supervised


class _Once:
    def __init__(self, show: Callable[..., None]) -> None:
        self.show = show
        self.seen: set[tuple[type[Warning], str, int]] = set()

    def __call__(
        self, message: Warning | str, category: type[Warning], filename: str, lineno: int, *rest: Any, **named: Any
    ) -> None:
        if is_supervised():
            if (category, filename, lineno) in self.seen:
                return
            self.seen.add((category, filename, lineno))
        self.show(message, category, filename, lineno, *rest, **named)


def show_served_warnings_once() -> None:
    """Once for each line that warns. Warnings from the notebook's own code are left as they are."""
    if not isinstance(warnings.showwarning, _Once):
        warnings.showwarning = _Once(warnings.showwarning)
