"""Long work is cut into slices, with a pause between them. Where the cuts fall must not show in the answer."""

import io
from contextvars import copy_context
from unittest.mock import Mock

import numpy as np
import openpyxl
import pytest

from core.runtime import cancellation
from server.endpoints import code
from server.scheduling.computations import Abandoned
from server.tables.table import Options, Report
from server.tables.workbook import workbook_rows

FEW = {"kind": "blobs", "n": 60, "classes": 4, "labels": "few"}
NETWORK = {"kind": "mlp", "hidden": [6, 5], "activation": "relu", "training": {"epochs": 3, "learning_rate": 0.3}}


def numbers_in(answer):
    if isinstance(answer, dict | list):
        return [x for item in (answer.values() if isinstance(answer, dict) else answer) for x in numbers_in(item)]
    return [answer] if isinstance(answer, int | float) else []


@pytest.mark.parametrize(
    "body",
    [
        {"data": {"kind": "groups", "n": 60}, "model": {"kind": "kmeans", "k": 7}},
        {"data": FEW, "model": {"kind": "label_spreading"}},
        {"data": FEW | {"labels": "all"}, "model": NETWORK, "views": ["network", "neuron", "gradients", "warp"]},
        {
            "data": FEW | {"labels": "all"},
            "model": NETWORK | {"dropout": 0.3, "training": {"epochs": 3, "batch_size": 7}},
        },
        {"data": FEW | {"labels": "all"}, "model": {"kind": "gradient_boosting", "rounds": 5}},
        {"data": FEW | {"labels": "all"}, "model": {"kind": "linear", "degree": 2, "loss": "hinge", "l2": 0.01}},
    ],
    ids=lambda body: body["model"]["kind"],
)
def test_thin_slices_give_the_same_answer(api, monkeypatch, body):
    whole = api.ask("fit", grid={"size": 9}, **body)
    monkeypatch.setattr(cancellation, "SLICE", 1e-6)
    sliced = api.ask("fit", grid={"size": 9}, **body)
    np.testing.assert_allclose(numbers_in(sliced), numbers_in(whole), rtol=1e-7, atol=1e-9)


def with_hook(hook, work):
    context = copy_context()
    context.run(cancellation.hook.set, hook)
    return context.run(work)


def test_each_script_can_pause_between_the_users_points(monkeypatch):
    monkeypatch.setattr(cancellation, "SLICE", 1e-6)
    data, hook = {"kind": "points", "x": [[i, i] for i in range(50)], "y": [0, 1] * 25}, Mock()
    with_hook(hook, lambda: list(code.frames(code.CodeRequest.model_validate({"data": data}), False)))
    assert hook.call_count >= 3 * 50


def test_a_workbook_can_be_stopped_while_it_opens_and_is_not_then_called_damaged():
    saved = io.BytesIO()
    openpyxl.Workbook().save(saved)
    with pytest.raises(Abandoned):
        with_hook(Mock(side_effect=Abandoned), lambda: workbook_rows(saved.getvalue(), Report(Options())))
