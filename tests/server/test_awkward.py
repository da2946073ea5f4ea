"""Every model, through every endpoint that takes one, on awkward data: an answer or a refusal, and never a NaN."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models import MODELS
from core.spec import kind_of
from server.endpoints import ENDPOINTS
from server.scheduling import computations
from tests.server import awkward

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "40"))
KINDS = [kind_of(model) for model in MODELS]
SUPERVISED = [kind_of(model) for model in MODELS if "unsupervised" not in model.tasks]
CASES = [
    *(("fit", [kind]) for kind in KINDS),
    *((path, SUPERVISED) for path in ("bias-variance", "sweep", "cross-validate", "compare")),
    *((path, KINDS) for path in ("code", "data", "distances", "descend")),
    ("transfer", ["mlp"]),
    ("elbow", ["kmeans", "gaussian_mixture"]),
]
STREAMS = {endpoint.path for endpoint in ENDPOINTS if endpoint.streams}


@pytest.fixture
def written(monkeypatch):
    """The frames as they were before they became JSON."""
    frames, write = [], computations.to_json
    monkeypatch.setattr(computations, "to_json", lambda frame: frames.append(frame) or write(frame))
    return frames


@pytest.mark.parametrize(("path", "kinds"), CASES, ids=lambda case: case if isinstance(case, str) else case[0])
def test_an_answer_is_finite(api, written, path, kinds):
    answered = []

    def last_frame(body):
        written.clear()
        response = api.http.post(f"/api/{path}" + "/stream" * (path in STREAMS), json=body)
        assert response.status_code in (200, 422), body
        assert awkward.not_finite(written) == [], body
        if response.status_code == 422:
            return None
        status = getattr(written[-1], "status", "done")
        assert status != "running", body
        if status == "error":  # A study may meet a draw that it must refuse.
            assert path != "fit", body
            assert written[-1].detail != [computations.FAULT], body
        answered.append(body)
        return written[-1]

    @settings(max_examples=EXAMPLES // 2 if path == "fit" else EXAMPLES)
    @given(st.randoms(use_true_random=True))
    def check(random):
        body = awkward.request(random, path, random.choice(kinds))
        if (frame := last_frame(body)) and path == "fit" and frame.offered:
            last_frame(body | {"views": frame.offered})

    check()
    assert len(answered) >= 3
