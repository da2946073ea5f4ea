"""A student's file of models."""

import re
from pathlib import Path

# The example in the manual, so that it is tested too.
KNN = re.search(r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs/own-model.md").read_text("utf-8"), re.S)[1]
RETURN = "return [np.bincount(votes).argmax() for votes in self.y[nearest]]"


def line_of(text, source):
    return next(number for number, line in enumerate(source.splitlines(), 1) if text in line)
