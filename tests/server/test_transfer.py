import numpy as np
import pytest

from core.data import Gaussians, Sine
from core.studies.transfer import Source

BRIEF = {"model": {"kind": "mlp", "training": {"epochs": 10}}, "source": {"n": 200, "epochs": 5}, "grid": {"size": 4}}


def test_the_related_task_is_the_real_one_turned_or_shifted():
    turned = Source(turn=90).draw(Gaussians(noise=0.1).distribution(), 2, 0)
    assert turned.x[turned.y == 1].mean(axis=0) == pytest.approx([0, 1], abs=0.02)
    shifted = Source(turn=90).draw(Sine(noise=0).distribution(), 1, 0)
    assert shifted.y == pytest.approx(-np.cos(np.pi * shifted.x[:, 0]))


@pytest.mark.parametrize("kind", ["moons", "sine"])
def test_from_scratch_is_a_plain_fit_and_tuning_starts_where_pre_training_ended(api, kind):
    body = BRIEF | {"data": {"kind": kind, "n": 12}, "seed": 3}
    frames = api.stream("transfer", **body)
    plain = api.ask("fit", **{key: value for key, value in body.items() if key != "source"})
    assert frames[-1] == api.ask("transfer", **body)
    assert frames[-1]["scratch"]["grid"] == plain["grid"]
    assert frames[-1]["scratch"]["true_error"] == pytest.approx(plain["metrics"]["true"]["error"])
    assert frames[0]["tuned"]["grid"] == frames[0]["pretrained"]["grid"] != frames[-1]["tuned"]["grid"]


def test_with_every_layer_frozen_nothing_is_learned(api):
    frame = api.ask("transfer", **BRIEF, frozen=[1, 2, 3, 3])
    assert frame["tuned"]["grid"] == frame["pretrained"]["grid"]


def test_pre_training_beats_scratch_on_twenty_points_of_the_spirals(api):
    body = {"frozen": [1], "source": {"turn": 30}, "grid": None}
    frames = [api.ask("transfer", data={"kind": "spirals", "n": 20, "seed": seed}, **body) for seed in range(4)]
    tuned, scratch = (np.mean([frame[name]["true_error"] for frame in frames]) for name in ("tuned", "scratch"))
    assert tuned < 0.6 * scratch


def test_few_points_that_miss_a_class_keep_its_output(api):
    frame = api.ask("transfer", **BRIEF, data={"kind": "blobs", "n": 1})
    assert len(frame["tuned"]["grid"]["probability"]) == 3


def test_divergence_is_a_result(api):
    model = {"kind": "mlp", "activation": "linear", "training": {"optimizer": "sgd", "learning_rate": 100}}
    frames = api.stream("transfer", **BRIEF | {"model": model}, data={"kind": "sine", "n": 10})
    assert [frame["status"] for frame in frames] == ["running"] * (len(frames) - 1) + ["diverged"]
    assert frames[-1]["warnings"][0].startswith("Pre-training diverged")


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"frozen": [1, 4]}, "frozen.1"),
        ({"frozen": [0]}, "frozen.0"),
        ({"data": {"kind": "points", "x": [[0], [1]], "y": [0, 1]}}, "data"),
        ({"data": {"kind": "groups"}}, "model.kind"),
        ({"model": {"kind": "tree"}}, "model.kind"),
        ({"model": {"kind": "mlp", "training": {"early_stopping": True}}}, "model.training.early_stopping"),
        ({"source": {"n": 100_000, "epochs": 10_000}}, "source"),
    ],
)
def test_what_cannot_work_is_refused_by_name(api, body, field):
    assert api.refusal("transfer", **body)[0] == field
