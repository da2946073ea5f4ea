"""A goal is judged on the server, from link state alone, on every tab."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from server.lessons.claims import failures
from server.lessons.expressions import value_of
from server.lessons.format import Goal
from server.lessons.goals import Task, evaluate
from server.lessons.runs import answer_to
from server.lessons.states import merged
from tests.conftest import Api
from tests.server.own_lesson import changed, own_lesson

MOONS, KNN = {"kind": "moons", "n": 40}, {"kind": "knn", "k": 1}
CLASSIFY = {"tab": "classify", "data": MOONS, "model": KNN}
CLUSTER = {"tab": "cluster", "data": {"kind": "groups", "n": 40}, "model": {"kind": "kmeans", "k": 2}}
RACERS = [{"optimizer": "sgd", "learning_rate": 0.01}, {"optimizer": "adam", "learning_rate": 0.1}]
OPTIMIZE = {"tab": "optimize", "optimizers": RACERS, "steps": 10}
FEW = CLASSIFY | {"data": MOONS | {"labels": "few"}}
COMPARE = {"tab": "compare", "datasets": [{"kind": "moons"}], "models": [KNN], "n": 30, "replicates": 2}
REINFORCE = {"tab": "reinforce", "world": {"kind": "cliff", "cells": ["S..G"]}, "episodes": 10}


def judge(start, controls, change, value="True", runs=None, **bounds):
    conditions = [{"says": "It holds", "value": value, **bounds}]
    goal = Goal.model_validate({"condition": conditions, "runs": runs or {}, "hint": ".", "solution": {"text": "."}})
    return evaluate(Task(goal, start, controls, {1: start}), merged(start, change))


@pytest.mark.parametrize(
    ("start", "control", "change", "path", "body", "value"),
    [
        (
            CLASSIFY,
            "model.k",
            {"model": {"k": 9}},
            "fit",
            {"data": MOONS, "model": KNN | {"k": 9}},
            "metrics.true.error",
        ),
        (
            CLASSIFY | {"model": {"kind": "lda"}},
            "threshold",
            {"threshold": 0.1},
            "fit",
            {"data": MOONS, "model": {"kind": "lda"}, "threshold": 0.1},
            "metrics.true.error",
        ),
        (
            CLASSIFY,
            "options.replicates",
            {"options": {"replicates": "20"}},
            "bias-variance",
            {"data": MOONS, "model": KNN, "replicates": 20},
            "variance",
        ),
        (
            CLASSIFY,
            "options.folds",
            {"options": {"folds": "all"}},
            "cross-validate",
            {"data": MOONS, "model": KNN, "folds": 40},
            "error",
        ),
        (
            CLASSIFY | {"options": {"sweep_replicates": "5", "sweep_values": [20, 30]}},
            "options.sweep",
            {"options": {"sweep": "data.n"}},
            "sweep",
            {"data": MOONS, "model": KNN, "parameter": "data.n", "values": [20, 30], "replicates": 5},
            "rows.1.total",
        ),
        (
            CLASSIFY | {"model": {"kind": "mlp", "training": {"epochs": 5}}},
            "options.transfer_turn",
            {"options": {"transfer_turn": "90"}},
            "transfer",
            {
                "data": MOONS | {"n": 20},
                "model": {"kind": "mlp", "training": {"epochs": 5}},
                "source": {"turn": 90},
                "frozen": [1],
            },
            "tuned.true_error",
        ),
        (
            {"tab": "classify", "data": {"kind": "drawing"}, "model": KNN},
            "data.points",
            {"data": {"points": [[0, 0, 0], [0, 0, 1], [1, 1, 1]]}},
            "fit",
            {"data": {"kind": "points", "x": [[0, 0], [0, 0], [1, 1]], "y": [0, 1, 1]}, "model": KNN},
            "metrics.train.error",
        ),
        (
            {"tab": "regress", "data": {"kind": "line"}, "model": {"kind": "hand_line"}},
            "model.w1",
            {"model": {"w1": 0.77}},
            "fit",
            {"data": {"kind": "line"}, "model": {"kind": "hand_line", "w1": 0.77}},
            "metrics.train.error",
        ),
        (CLUSTER, "data.n", {"data": {"n": 50}}, "elbow", {"data": {"kind": "groups", "n": 50}}, "rows.2.inertia"),
        (
            COMPARE,
            "n",
            {"n": 50},
            "compare",
            {"datasets": [MOONS | {"n": 50}], "models": [KNN], "replicates": 2},
            "error.0.0",
        ),
        (
            OPTIMIZE,
            "start",
            {"start": [1, 1]},
            "descend",
            {"optimizers": RACERS, "steps": 10, "start": [1, 1]},
            "details.0.loss.10",
        ),
        (
            REINFORCE,
            "world.cells",
            {"world": {"cells": ["S....G"]}},
            "reinforce",
            {"world": {"kind": "cliff", "cells": ["S....G"]}, "episodes": 10},
            "optimal_return",
        ),
        (
            {"tab": "convolution", "training": {"updates": 2}},
            "picture.right",
            {"picture": {"right": 2}},
            "convolution",
            {"training": {"updates": 2}},
            "cnn.accuracy",
        ),
    ],
)
def test_a_goal_reads_what_the_api_answers_and_counts_only_what_is_offered(
    api, start, control, change, path, body, value
):
    expected, expression = api.ask(path, **body), path.replace("-", "_")
    for key in value.split("."):
        expected = expected[int(key) if key.isdecimal() else key]
        expression += f"[{key}]" if key.isdecimal() else f".{key}"
    near = {"above": expected - 1e-9, "below": expected + 1e-9}
    assert judge(start, [control], change, expression, **near).met
    refused = judge(start, [], change, expression, **near)
    assert (refused.met, refused.conditions[0].met, len(refused.not_offered)) == (False, True, 1)


@pytest.mark.parametrize(
    ("start", "controls", "change", "not_offered"),
    [
        (CLASSIFY, ["model.k"], {"model": {"k": 5}, "seed": 3, "data": {"noise": 0}}, ["Noise", "Seed"]),
        (
            CLASSIFY,
            [],
            {"options": {"panel": "sweep", "folds": "3"}, "picked": [0, 0], "layout": {"large": "panel"}},
            [],
        ),
        (CLASSIFY, ["model.k"], {"model": {"kind": "tree"}}, ["Model"]),
        (CLASSIFY, ["model.kind"], {"model": {"kind": "tree"}}, []),
        (CLASSIFY, ["model.kind"], {"model": {"kind": "mlp", "hidden": [2]}}, ["Hidden layers"]),
        (CLASSIFY, ["model.kind"], {"model": {"kind": "label_spreading"}, "data": {"labels": "few"}}, []),
        (
            FEW | {"model": {"kind": "label_spreading"}},
            ["model.kind"],
            {"model": {"kind": "knn"}, "data": {"labels": "all"}},
            [],
        ),
        (FEW | {"model": {"kind": "label_spreading"}}, ["model.kind"], {"data": {"labels": "all"}}, ["Labels"]),
        (FEW, ["model.kind"], {"model": {"kind": "tree"}, "data": {"labels": "all"}}, ["Labels"]),
        (CLASSIFY, ["data.kind"], {"data": {"kind": "xor", "n": 40}}, []),
        (CLASSIFY, ["data.kind"], {"data": {"kind": "xor", "n": 900}}, ["Training points"]),
        (
            CLASSIFY | {"model": {"kind": "svm", "margin": "hard"}},
            ["model.kernel"],
            {"model": {"kernel": "tanh", "margin": "soft"}},
            [],
        ),
        (CLASSIFY | {"model": {"kind": "bagging"}}, ["model.base"], {"model": {"base": {"kind": "knn", "k": 2}}}, []),
        (CLASSIFY | {"data": MOONS | {"labels": "few"}}, ["data.revealed"], {"data": {"revealed": [3]}}, []),
        (CLUSTER, ["model.centers"], {"model": {"centers": [[0, 0], [1, 1]]}}, []),
        (OPTIMIZE, ["optimizers"], {"optimizers": RACERS[1:]}, []),
        (OPTIMIZE, ["optimizers"], {"optimizers": [RACERS[0] | {"learning_rate": 1}]}, ["Learning rate"]),
        (OPTIMIZE, ["optimizers.learning_rate"], {"optimizers": [RACERS[0] | {"learning_rate": 1}, RACERS[1]]}, []),
        (COMPARE, ["models"], {"models": [KNN, {"kind": "tree"}]}, []),
        (COMPARE, ["datasets"], {"models": [KNN, {"kind": "tree"}]}, ["Models"]),
        (COMPARE, ["task"], {"datasets": [{"kind": "moons", "noise": 0}]}, ["Noise"]),
        ({"tab": "compare", "n": 30}, ["task"], {"task": "regression"}, []),
        (
            {"tab": "compare", "n": 30},
            ["task"],
            {"task": "regression", "models": [KNN | {"k": 2}]},
            ["Models", "Neighbours (k)"],
        ),
    ],
)
def test_what_the_page_changes_by_itself_is_no_change_of_the_student_s(start, controls, change, not_offered):
    assert judge(start, controls, change).not_offered == not_offered


def test_a_condition_compares_two_runs():
    runs = {"before": {"page": 1}, "pinned": {"pinned": True}}
    change = {"model": {"k": 15}, "options": {"pin": {"model": KNN}}}
    for other in runs:
        above = f"{other}.metrics.train.error"
        assert judge(CLASSIFY, ["model.k"], change, "fit.metrics.train.error", runs, above=above).met
        assert not judge(
            CLASSIFY, ["model.k"], change | {"model": KNN}, "fit.metrics.train.error", runs, above=above
        ).met


def test_a_paused_timeline_counts_only_where_it_is_offered():
    start = CLASSIFY | {"model": {"kind": "mlp", "training": {"epochs": 9}}}
    assert [
        judge(start, offered, {"step": 4}, "fit.step", above=0).conditions[0].now for offered in ([], ["step"])
    ] == ["9", "4"]


@pytest.mark.parametrize(
    ("value", "bounds", "now"),
    [
        ("0.112", {"below": 0.08, "percent": True}, "11.2%"),
        ("0.07996", {"below": 0.08, "percent": True}, "7.996%"),
        ("1050", {"at_most": 20}, "1,050"),
        ("-0.061234", {"below": 0}, "−0.0612"),
        ("7.5e12", {"below": 1}, "7.50e+12"),
        ("state.model.kind", {"equals": "tree"}, "knn"),
        ("None", {"below": 1}, None),
    ],
)
def test_the_present_value_is_shown_so_that_it_agrees_with_its_mark(value, bounds, now):
    assert judge(CLASSIFY, [], {}, value, **bounds).conditions[0].now == now


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("at_least = 3", "at_least = 1", "is met from the start"), ("at_least = 3", "at_least = 4", "misses its goal")],
)
def test_the_check_proves_that_the_start_misses_and_the_solution_meets(tmp_path, old, new, words):
    (failure,) = failures(own_lesson(tmp_path, changed(old, new)).source)
    assert words in failure


def test_the_endpoint_judges_the_state_and_says_why_one_cannot_run(tmp_path):
    own_lesson(
        tmp_path, changed('value = "state.model.k", at_least = 3', 'value = "fit.metrics.train.error", above = 0')
    )
    api = Api(lesson_folders=[tmp_path])

    def ask(change):
        return api.ask("goal", lesson="mine", page=9, state=merged(CLASSIFY, change))

    assert ask({"model": {"k": 15}})["met"]
    assert not ask({"fit": {"metrics": {"train": {"error": 1}}}, "met": True})["met"]
    assert ask({"tab": "cluster"})["problem"] == "This goal is on the Classify tab."
    assert ask({"model": {"k": "many"}})["problem"].startswith("model.k: it must be a whole number")
    huge = {"kind": "mlp", "hidden": [64] * 10, "training": {"epochs": 100_000}}
    assert "the limit is" in ask({"model": huge, "data": {"n": 5000}})["problem"]
    assert api.http.post("/api/goal", json={"lesson": "mine", "page": 2, "state": {}}).status_code == 404


@pytest.mark.parametrize(
    ("model", "count"),
    [
        ({"kind": "mlp", "hidden": [8, 8], "training": {"epochs": 1}}, (2 + 1) * 8 + (8 + 1) * 8 + 8 + 1),
        ({"kind": "linear", "degree": 2}, 6),  # 1, a, b, a², ab and b²
        ({"kind": "perceptron"}, 3),
        ({"kind": "hand_line"}, 3),
        (KNN, None),
    ],
)
def test_a_fit_counts_its_parameters(api, model, count):
    assert api.ask("fit", data=MOONS, model=model, grid=None)["parameters"] == count


def test_the_lessons_own_language_model_is_trained_once_and_a_students_is_not_kept(tmp_path, monkeypatch):
    (tmp_path / "cool.toml").write_text("""
        title = "Cool"
        [[page]]
        stage = "try"
        text = "Go."
        controls = ["sampling.temperature", "seed"]
        show = { tab = "language", source = { kind = "chain", n = 500 }, training.updates = 2, seed = 71 }
        goal.hint = "Down."
        goal.solution.text = "None"
        goal.condition = [{ says = "Few", value = "generate.distinct", below = 1000 }]
    """)
    asked, http = [], Api(lesson_folders=[tmp_path]).http
    monkeypatch.setattr("server.lessons.runs.answer_to", lambda sent: asked.append(sent.path) or answer_to(sent))
    start = http.get("/api/lessons/cool").json()["pages"][0]["state"]
    for change in ({"sampling": {"temperature": 0.5}}, {"sampling": {"temperature": 2}}, {"seed": 1}, {"seed": 1}):
        assert http.post("/api/goal", json={"lesson": "cool", "page": 1, "state": merged(start, change)}).json()["met"]
    assert asked == ["language", "generate", "generate", *["language", "generate"] * 2]


def test_expressions_can_be_read_on_several_threads_at_once():
    """The garbage collector lets another thread in while a syntax tree is half built."""

    def let_another_in(phase, info):
        time.sleep(1e-4)

    def length(count):
        return value_of("len(" + "[" * count + "1, " * 2000 + "]" * count + ")", {})

    gc.callbacks.append(let_another_in)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(length, range(2, 10))) == [1] * 8
    finally:
        gc.callbacks.remove(let_another_in)
