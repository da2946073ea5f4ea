"""The Python that release 0.1.0 printed, in its README and its Code panel, still runs. The samples are never edited."""

import json
from pathlib import Path

import pytest

from tests.server.test_code import errors_of, printed_by

KEPT = json.loads((Path(__file__).parent / "released/scripts-0.1.0.json").read_text(encoding="utf-8"))


def test_the_readme(capsys):
    exec(KEPT["readme"], {})
    assert capsys.readouterr().out == "bias² 0.50, variance 0.25\n"


@pytest.mark.parametrize("name", KEPT["code"])
def test_the_code_panel(api, name):
    scripts = KEPT["code"][name]
    errors = errors_of(api, **scripts["request"])
    assert printed_by(scripts["core"]) == pytest.approx(errors, rel=1e-12)
    theirs = printed_by(scripts["scikit_learn"])
    assert theirs.keys() == errors.keys()
    if name in ("svm", "augmented", "kmeans"):  # The others have random numbers or ties of their own.
        assert theirs == pytest.approx(errors, rel=2e-3)
