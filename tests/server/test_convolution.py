import json

import numpy as np
import pytest
from scipy.signal import correlate2d

TINY = {"shapes": {"n": 40}, "filters": 1, "training": {"updates": 6}}
AROUND = np.linspace(0, 2 * np.pi, 30)
DRAWINGS = {
    "circle": [np.column_stack([8 * np.cos(AROUND), 7 * np.sin(AROUND)]).tolist()],
    "square": [[[-7, -7], [7, -6.5], [7.5, 7], [-7, 7.5], [-7, -6]]],
    "triangle": [[[4, -8], [8, -1], [0, -1], [4, -8]]],
    "cross": [[[-8, -8], [8, 8]], [[8, -8], [-8, 8]]],
}


@pytest.fixture(scope="module")
def trained(api):
    return api.ask("convolution")


def test_the_cnn_passes_95_percent_and_the_mlp_does_not(trained):
    assert (trained["status"], trained["step"]) == ("done", 500)
    assert min(trained["cnn"]["accuracy"], *trained["cnn"]["by_shift"]) > 0.95
    assert 0.4 < trained["mlp"]["accuracy"] < 0.85


def test_trained_on_centred_shapes_only_the_cnn_follows_a_shift(api):
    answer = api.ask("convolution", shapes={"spread": 0}, training={"updates": 150})
    cnn, mlp = answer["cnn"]["by_shift"], answer["mlp"]["by_shift"]
    assert min(cnn[0], mlp[0]) > 0.95
    assert mlp[4] < 0.4 < 0.7 < cnn[4]


@pytest.mark.parametrize("scale", [1, 0.5, 0.25, 0.15])
@pytest.mark.parametrize("shape", DRAWINGS)
def test_a_drawing_is_recognised_at_any_size(api, trained, shape, scale):
    drawing = [(scale * np.array(stroke)).tolist() for stroke in DRAWINGS[shape]]
    seen = api.ask("feature-maps", checkpoint=trained["checkpoint"], picture={"drawing": drawing})
    assert (seen["classes"][np.argmax(seen["cnn"])], seen["warnings"]) == (shape, [])


@pytest.mark.parametrize("picture", [{"drawing": []}, {"drawing": [[[1, 2], [1.4, 2]]]}, {"right": 20}])
def test_an_image_with_no_shape_gets_a_warning(api, picture):
    assert "no shape to classify" in api.ask("feature-maps", picture=picture)["warnings"][0]


def test_the_maps_shown_follow_from_the_filters_shown(api, trained):
    seen = api.ask("feature-maps", checkpoint=trained["checkpoint"], picture={"right": 3})
    biases = trained["checkpoint"]["cnn"][200:208]
    sums = [
        correlate2d(seen["image"], weights, "same") + bias
        for weights, bias in zip(seen["filters"], biases, strict=True)
    ]
    np.testing.assert_allclose(seen["first"], np.maximum(sums, 0), atol=1e-12)
    np.testing.assert_allclose(seen["pooled"], np.reshape(seen["first"], (8, 10, 2, 10, 2)).max(axis=(2, 4)))
    np.testing.assert_allclose(seen["found"], np.max(seen["second"], axis=(1, 2)))
    assert seen["classes"][np.argmax(seen["cnn"])] == seen["truth"]


def test_a_stream_ends_with_the_answer(api):
    frames = api.stream("convolution", **TINY, frames=3)
    assert [(frame["step"], frame["status"]) for frame in frames] == [(0, "running"), (2, "running"), (6, "done")]
    assert frames[-1] == api.ask("convolution", **TINY)


def test_divergence_keeps_the_last_sound_weights(api):
    training = {"optimizer": "sgd", "learning_rate": 1000}
    answer = api.ask("convolution", shapes={"n": 40}, filters=4, training=training)
    assert answer["status"] == "diverged"
    assert sum(api.ask("feature-maps", filters=4, checkpoint=answer["checkpoint"])["cnn"]) == pytest.approx(1)


def test_an_empty_drawing_is_a_blank_image(api):
    assert not np.any(api.ask("feature-maps", picture={"drawing": []})["image"])


def test_bad_checkpoints_and_too_much_work_are_named(api, trained):
    field, message = api.refusal("feature-maps", filters=2, checkpoint=trained["checkpoint"])
    assert field == "checkpoint.cnn"
    assert "3,492" in message
    body = json.dumps({"checkpoint": trained["checkpoint"] | {"mlp": [0, float("nan")]}})
    response = api.http.post("/api/feature-maps", content=body, headers={"content-type": "application/json"})
    assert (response.status_code, response.json()["detail"][0]["loc"]) == (422, ["body", "checkpoint", "mlp", 1])
    assert api.refusal("convolution", training={"updates": 100_000, "batch_size": 256})[0] == "training.updates"
