"""A stream with `early` shows a slow model on its way, and ends with the plain answer."""

import json

import pytest

from server.api.requests import FitRequest
from server.endpoints.fit import ENDPOINT
from server.scheduling.computations import Work

MANY = {"data": {"kind": "moons", "n": 2000}, "grid": {"size": 4}}


def streamed(api, body):
    return [json.loads(line) for line in api.http.post("/api/fit/stream", json=body).text.splitlines()]


def test_a_slow_model_has_one_early_frame_which_is_that_step_of_the_same_run(api):
    body = MANY | {"model": {"kind": "mlp"}}
    early, last = streamed(api, body | {"early": True})
    assert 0 < early["step"] < last["step"] / 3
    assert early["status"] == "running"
    assert early["grid"] == api.http.post("/api/fit", json=body | {"until": early["step"]}).json()["grid"]
    assert last == api.http.post("/api/fit", json=body).json()


@pytest.mark.parametrize(
    "body",
    [
        MANY | {"model": {"kind": "mlp", "training": {"epochs": 12}}},
        MANY | {"model": {"kind": "svm"}},
        MANY | {"model": {"kind": "knn"}},
    ],
    ids=["quick", "of unknown length", "of one step"],
)
def test_other_training_has_only_its_last_frame(api, body):
    assert [frame["status"] for frame in streamed(api, body | {"early": True})] == ["done"]


def test_it_is_queued_with_the_plain_fits_and_not_with_the_frames_of_runs():
    body = MANY | {"model": {"kind": "mlp"}}
    early, run = (Work.of(ENDPOINT, FitRequest(**body, early=early), streaming=True) for early in (True, False))
    assert (early.interactive, early.gradual, run.gradual) == (True, False, True)
