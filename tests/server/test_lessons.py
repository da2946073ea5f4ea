"""The course's claims hold, and a lecturer's files are served, or refused by name."""

import json
import subprocess
import sys

import pytest
from starlette.testclient import TestClient

from server.app import create_app
from server.lessons.claims import failures, request_of
from server.lessons.format import merged
from server.lessons.library import COURSE, read_folders
from server.lessons.text import typeset
from tests.browser.lab import link_to

LESSONS, FAULTS = read_folders([COURSE])
OWN = """
title = "One neighbour"
explanation.text = 'Each point is its own neighbour: $k = 1$.'
try.text = "Raise k."
runs.one.page = 2

[question]
text = "What is the training error?"
choices = ["None", "Some"]
answer = 1
show = { tab = "classify", data = { kind = "moons", n = 40 }, model = { kind = "knn" } }

[[experiment]]
text = "It makes no mistake."
show.model.k = 1

[[claims]]
says = "makes no mistake"
check = "one.metrics.train.error == 0"
"""


def own_lesson(folder, text=OWN):
    (folder / "7-mine.toml").write_text(text, encoding="utf-8")
    lessons, faults = read_folders([folder])
    return lessons["mine"].source if lessons else faults[0]


def test_the_course_has_no_broken_file_and_is_listed_in_order(api):
    assert FAULTS == []
    listed = api.http.get("/api/lessons").json()
    assert [entry["id"] for entry in listed] == [path.stem[5:] for path in sorted(COURSE.glob("*.toml"))]
    assert len(listed) >= 30


@pytest.mark.parametrize("name", LESSONS)
def test_every_claim_holds_on_five_seeds(name):
    lesson = LESSONS[name].source
    assert lesson.claims
    assert list(failures(lesson)) == []


def test_each_page_of_the_course_that_could_show_advice_declares_its_verdict():
    for name, loaded in LESSONS.items():
        for page in loaded.shown.pages:
            assert (page.verdict is not None) == (page.state["tab"] in ("classify", "regress")), name


@pytest.mark.parametrize(("verdict", "wrong"), [("overfitting", False), ("none", False), ("good", True)])
def test_a_declared_verdict_is_checked(tmp_path, verdict, wrong):
    text = OWN.replace("n = 40", "n = 200").replace("show.model.k = 1", f'show.model.k = 1\nverdict = "{verdict}"')
    expected = ["Page 2 declares the verdict “good”, but its advice is “overfitting”."] * wrong
    assert list(failures(own_lesson(tmp_path, text))) == expected


@pytest.mark.parametrize(("head", "gamma", "rate"), [("", 1, 0.03), ("format = 2", None, 0.01)])
def test_a_file_of_format_1_keeps_the_defaults_that_it_was_written_with(tmp_path, head, gamma, rate):
    vote = '{ kind = "voting", models = [{ kind = "svm", c = 3 }, { kind = "mlp", training.epochs = 5 }] }'
    lesson = own_lesson(tmp_path, head + OWN.replace('{ kind = "knn" }', vote).replace("show.model.k = 1", ""))
    svm, network = request_of(lesson, lesson.runs["one"])[1].model.models
    assert (svm.c, svm.gamma, network.training.epochs, network.training.learning_rate) == (3, gamma, 5, rate)
    assert lesson.states()[0]["model"]["models"][0].get("gamma") == gamma


def test_the_first_seed_is_the_run_on_screen_and_the_others_move_every_seed(tmp_path):
    lesson = own_lesson(tmp_path, OWN.replace("n = 40", "n = 40, seed = 7"))
    requests = [request_of(lesson, lesson.runs["one"], shift)[1] for shift in (0, 4)]
    assert [(request.data.seed, request.seed, request.model.k) for request in requests] == [(7, 0, 1), (11, 4, 1)]


@pytest.mark.parametrize(
    ("check", "count", "words"),
    [
        ("one.metrics.train.error == 0", 0, ""),
        ("one.metrics.train.error > 0", 5, "is false on seed 0"),
        ("one.metrics.validation.error", 5, "is false"),
        ("one.metrics.trian.error == 0", 5, "cannot be checked"),
        ("open('x')", 5, "cannot be checked"),
    ],
)
def test_a_claim_that_is_not_plainly_true_fails(tmp_path, check, count, words):
    found = list(failures(own_lesson(tmp_path, OWN.replace("one.metrics.train.error == 0", check))))
    assert len(found) == count
    assert words in "".join(found)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Raise k."', '"Raise k.', "line 4"),
        ('title = "One neighbour"', "", "title: Field required"),
        ("answer = 1", "answer = 3", "only 2 choices"),
        ("show.model.k = 1", "shwo.model.k = 1", "experiment.1.shwo"),
        ("show.model.k = 1", "show.model.k = 0", "model.k"),
        ('kind = "moons"', 'kind = "moon"', "'moon'"),
        ('tab = "classify", ', "", "names a `tab`"),
        ("show.model.k = 1", 'link = "http://hall/#v=1&s=eyJ0"', "not a whole link"),
        ("runs.one.page = 2", "runs.one.page = 9", "only 4"),
        ("runs.one.page = 2", 'runs.one.ask = "guess"', "no /api/guess"),
        ('says = "makes no', 'says = "makes one', "not in the lesson"),
        ("$k = 1$", r"$\kay$", r"\kay is not a known command"),
        ("$k = 1$", r"$\frac{k$", "braces"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(tmp_path, old, new, words):
    fault = own_lesson(tmp_path, OWN.replace(old, new))
    assert fault.file == "7-mine.toml"
    assert words in fault.fault


def test_own_lessons_follow_the_course_and_are_read_again_when_they_change(tmp_path):
    http = TestClient(create_app([tmp_path]))
    (tmp_path / "10-second.toml").write_text(OWN, encoding="utf-8-sig")
    (tmp_path / "2-first.toml").write_text(OWN)
    (tmp_path / "overfitting.toml").write_text(OWN)
    (tmp_path / "wide.toml").write_text(OWN, encoding="utf-16")
    assert [entry["id"] for entry in http.get("/api/lessons").json()] == [*LESSONS, "first", "second"]
    taken, wide = http.get("/api/lesson-faults").json()
    assert (taken["file"], "is taken" in taken["fault"], "UTF-8" in wide["fault"]) == ("overfitting.toml", True, True)
    (tmp_path / "2-first.toml").write_text(OWN.replace("One neighbour", "Edited"))
    assert http.get("/api/lessons/first").json()["title"] == "Edited"
    assert http.get("/api/lessons/wide").status_code == 404


def test_the_command_names_a_broken_file_and_fails(tmp_path):
    (tmp_path / "draft.toml").write_text("title = 3")
    command = [sys.executable, "-m", "server", "--lessons", tmp_path, "--check-lessons"]
    result = subprocess.run(command, cwd=COURSE.parents[1], capture_output=True, text=True)
    assert result.returncode == 1
    assert "draft.toml is left out: title: Input should be a valid string" in result.stderr


def test_a_link_from_share_sets_a_page(tmp_path):
    state = {"tab": "regress", "data": {"kind": "sine"}, "model": {"kind": "tree", "max_depth": None}}
    lesson = own_lesson(tmp_path, OWN.replace("show.model.k = 1", f'link = "http://hall/{link_to(state)}"'))
    assert lesson.states()[1:] == [state] * 3


def test_a_change_keeps_the_rest_unless_it_names_another_kind():
    state = {"model": {"kind": "tree", "min_leaf": 2}, "seed": 1}
    assert merged(state, {"model": {"max_depth": "null"}})["model"] == {
        "kind": "tree",
        "min_leaf": 2,
        "max_depth": None,
    }
    assert merged(state, {"model": {"kind": "knn"}}) == {"model": {"kind": "knn"}, "seed": 1}


def test_markup_in_a_lesson_stays_text():
    source = r"<img src=x> [a](javascript:go()) [b](data:image/png;1) ![c](http://far/c) $\href{far}{\text{<b>}}$"
    tree = json.dumps(typeset(source), default=vars)
    assert '"<img src=x> [a](javascript:go()) ' in tree
    assert '{"tag": "mtext", "attributes": {}, "children": ["<b>"]}' in tree
    assert '"tag": "img"' not in tree
    assert tree.count('"href"') == 1  # the picture has become a link, which loads nothing
