import pytest

from server import limits
from server.scheduling import computations

TWO = {"kind": "points", "x": [[0], [1]], "y": [0, 1]}
LARGE_NETWORK = {"kind": "mlp", "hidden": [64] * 10, "training": {"epochs": 100_000}}
CHECKPOINT = {"epoch": 1, "updates": 1, "weights": [0], "velocity": [0], "squares": [0]}
SINE = {"kind": "sine"}


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"model": {"kind": "svm", "c": -1}}, "model.c", "greater than"),
        ({"model": {"kind": "svm", "colour": 1}}, "model.colour", "no such field"),
        ({"model": {"k": 1}}, "model", 'needs a "kind"'),
        ({"model": "knn"}, "model", "an object, in braces"),
        ({"data": TWO | {"y": [True, False]}}, "data.y.0", "send 1 and 0"),
        ({"model": {"kind": "oracle"}}, "model", "'linear'"),
        ({"model": {"kind": "knn", "k": True}}, "model.k", "number"),
        ({"model": {"kind": "mlp", "hidden": [8, 65]}}, "model.hidden.1", "64"),
        ({"model": {"kind": "knn", "k": 3}, "data": TWO}, "model.k", "the limit is 2"),
        ({"model": {"kind": "linear", "loss": "hinge"}, "data": SINE}, "model.loss", "for classes"),
        ({"model": {"kind": "linear", "loss": "perceptron", "solver": "exact"}}, "model.solver", "gradient"),
        ({"model": {"kind": "linear", "loss": "zero_one", "solver": "gradient"}}, "model.solver", "gradient is zero"),
        ({"model": {"kind": "linear", "degree": 9}, "data": {"kind": "xor", "irrelevant": 9}}, "model.degree", "2,000"),
        ({"model": {"kind": "lda"}, "data": SINE}, "model.kind", "classification"),
        ({"model": {"kind": "gaussian_process"}, "data": SINE | {"n": 5000}}, "model.kind", "4,000"),
        (
            {"model": {"kind": "mlp", "training": {"early_stopping": True}}, "data": TWO},
            "model.training.early_stopping",
            "validation_fraction",
        ),
        ({"model": {"kind": "bagging", "base": {"kind": "forest"}}}, "model.base", "cannot be inside"),
        ({"model": {"kind": "voting", "models": [{"kind": "voting"}]}}, "model.models", "cannot be inside"),
        ({"model": {"kind": "voting", "models": [{"kind": "knn", "k": 999}]}}, "model.models.0.k", "250"),
        ({"model": {"kind": "voting", "models": [{"kind": "knn", "k": 0}]}}, "model.models.0.k", "greater than"),
        ({"model": {"kind": "voting", "voting": "soft", "models": [{"kind": "svm"}]}}, "model.voting", "probabilities"),
        ({"model": LARGE_NETWORK}, "model", "s of computing"),
        ({"model": {"kind": "tree"}, "checkpoint": CHECKPOINT}, "checkpoint", "gradient"),
        ({"checkpoint": CHECKPOINT}, "checkpoint.weights", "105 weights"),
        ({"model": {"kind": "tree"}, "member": 0}, "member", "members"),
        ({"data": {"kind": "moons", "n": 10_001}}, "data.n", "10000"),
        ({"data": {"kind": "moons", "n": 9000, "augment": {"copies": 5}}}, "data.augment.copies", "would fit"),
        ({"data": SINE | {"augment": {"copies": 1, "rotation": 9}}}, "data.augment.rotation", "two inputs"),
        ({"data": TWO | {"x": [[0], [1, 2]]}}, "data.x.1", "this one has 2"),
        ({"data": TWO | {"y": [0]}}, "data.y", "2 rows"),
        ({"data": TWO | {"y": [None, None]}}, "data.y", "null"),
        ({"data": TWO | {"y": [0.5, 1]}}, "data.y", "regression"),
        ({"data": TWO | {"y": ["a", 1], "task": "regression"}}, "data.y.0", "numbers"),
        ({"data": TWO | {"x": [[i] for i in range(101)], "y": list(range(101))}}, "data.y", "regression"),
        ({"query": [[1, 2, 3]]}, "query.0", "2 cells"),
        ({"grid": {"x": [1, 1]}}, "grid.x", "below"),
        ({"grid": {"columns": [0, 2]}}, "grid.columns", "0 to 1"),
    ],
)
@pytest.mark.parametrize("path", ["fit", "fit/stream"])
def test_fit(api, path, body, field, words):
    at_fault, message = api.refusal(path, **body)
    assert at_fault == field
    assert words in message


def test_bias_variance(api):
    assert api.refusal("bias-variance/stream", loss="squared")[0] == "loss"
    assert api.refusal("bias-variance", data=SINE, loss="brier")[0] == "loss"
    field, message = api.refusal("bias-variance/stream", replicates=10_000)
    assert field == "replicates"
    assert "replicates would fit" in message


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (b'{"data": {"kind": "moons", "noise": NaN}}', ["data", "noise"]),
        (b'{"model": {"kind": "svm", "c": 1e999}}', ["model", "c"]),
        (b'{"data": {"kind": "points", "x": [[-Infinity]], "y": [0]}}', ["data", "x", 0, 0]),
        (b'{"data": {"kind": "points", "x": [[0]], "y": [NaN]}}', ["data", "y", 0]),
        (b'{"model": {"kind": []}}', ["model"]),
        (b'{"seed": ' + b"9" * 400 + b"}", ["seed"]),
        (b'{"seed": ' + b"[" * 100_000, []),
        (b'{"seed": "\xff"}', []),
        (b"[]", []),
        (b"", []),
    ],
    ids=range(10),
)
def test_bodies_that_are_hardly_json(api, text, field):
    response = api.http.post("/api/fit", content=text, headers={"content-type": "application/json"})
    (problem,) = response.json()["detail"]
    assert (response.status_code, problem["loc"], set(problem)) == (422, ["body", *field], {"loc", "msg", "type"})


@pytest.mark.parametrize(
    ("text", "place"),
    [(b'{"seed": 1,\n "grid": nil}', "line 2 column 11"), (b'{"model": {"kind": "\\ud800"}}', "line 1 column 27")],
    ids=["a slip", "half a character"],
)
def test_broken_json_is_refused_with_its_place(api, text, place):
    response = api.http.post("/api/fit", content=text, headers={"content-type": "application/json"})
    (problem,) = response.json()["detail"]
    assert (response.status_code, problem["loc"], problem["type"]) == (422, ["body"], "json_invalid")
    assert place in problem["msg"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_that_windows_saved_with_a_byte_order_mark_is_read(api, encoding):
    text = '{"data": {"kind": "xor", "n": 5}}'.encode(encoding)
    response = api.http.post("/api/data", content=text, headers={"content-type": "application/json"})
    assert response.json() == api.ask("data", data={"kind": "xor", "n": 5})


@pytest.mark.parametrize(("piece", "count"), [(b" ", 17 * 2**20), (b"[],", 300_001)])
def test_a_body_past_the_limit(api, piece, count):
    response = api.http.post("/api/fit", content=piece * count, headers={"content-type": "application/json"})
    assert response.status_code == 413
    assert "16 MB" in response.json()["detail"][0]["msg"]


def test_a_full_server_says_when_to_come_back(api, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_WORK", 0)
    response = api.http.post("/api/fit/stream", json={})
    assert (response.status_code, response.headers["retry-after"]) == (503, "2")


@pytest.mark.parametrize(
    ("path", "long", "short"),
    [
        ("bias-variance/stream", {"replicates": 1500}, {"replicates": 2}),
        ("bias-variance", {"replicates": 1500}, {"replicates": 2}),
        ("fit", {"model": {"kind": "mlp", "training": {"epochs": 100_000}}}, {}),
    ],
)
def test_with_no_room_for_long_work_short_work_still_runs(api, monkeypatch, path, long, short):
    monkeypatch.setattr(limits, "AT_WORK", 0)
    statuses = [api.http.post(f"/api/{path}", json=body | {"grid": None}).status_code for body in (long, short)]
    assert statuses == [503, 200]


def test_work_past_the_deadline_is_stopped(api, monkeypatch):
    monkeypatch.setattr(limits, "DEADLINE_SECONDS", 0)
    assert "stopped after" in api.refusal("fit")[1]


def test_a_fault_after_the_first_frame_ends_the_stream_and_logs_no_data(api, monkeypatch, caplog):
    written = []

    def failing_second(frame, write=computations.to_json):
        written.append(frame)
        if len(written) == 2:
            raise ValueError("a user's " + "secret")
        return write(frame)

    monkeypatch.setattr(computations, "to_json", failing_second)
    assert [frame["status"] for frame in api.stream("fit", grid=None)] == ["running", "error"]
    assert "ValueError" in caplog.text
    assert "user's secret" not in caplog.text
