"""A teacher's lesson files are served, or refused by name."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from server.app import create_app
from server.lessons.claims import failures
from server.lessons.format import Run
from server.lessons.library import COURSE, read_folders
from server.lessons.playground import opened
from server.lessons.report import check_lessons
from server.lessons.runs import request_of
from server.lessons.states import merged
from tests.browser.lab import link_to
from tests.server.own_lesson import OWN, changed, own_lesson

OLD = """
title = "Old"
explanation.text = 'So $\\href{far}{x}$.'
try = { text = "Go on.", controls = ["model.kay"] }
runs = { shown.page = 1, usual = {}, other = { page = 2, with.model.c = 5 } }

[question]
text = "What?"
choices = ["This", "That"]
answer = 2
show = { tab = "classify", data.kind = "moons" }

[[experiment]]
text = "That."
show.model = { kind = "svm", gamma = 7 }

[[experiment]]
text = "And these."
show.tab = "compare"
"""


def test_a_lesson_of_release_0_1_0_opens_whole_and_its_claims_hold():
    lesson = read_folders([Path(__file__).parent / "lessons-0.1.0"])[0]["no-free-lunch"]
    pages = lesson.shown.pages
    assert [(page.number, page.stage) for page in pages] == [
        *enumerate(["question", "experiment", "explanation", "try"], 1)
    ]
    assert [(choice.number, choice.right) for choice in pages[0].choices] == [(1, False), (2, False), (3, True)]
    assert (pages[3].controls, pages[3].state["models"][0]["l2"]) == (["datasets", "models"], 0)
    assert (lesson.faults, len(lesson.source.claims), list(failures(lesson.source))) == ([], 5, [])


def test_format_1_keeps_the_defaults_that_it_was_written_with_in_pictures_and_runs(tmp_path):
    lesson = own_lesson(tmp_path, OLD)
    first, second, third = (page.state for page in lesson.shown.pages[:3])
    assert first["model"] == {"kind": "mlp", "l2": 0, "training": {"learning_rate": 0.03}, "initialization": "matched"}
    assert second["model"] == {"kind": "svm", "c": 1, "gamma": 7, "epsilon": 0.1}
    assert third["models"][1] == {"kind": "svm", "c": 1, "gamma": 1, "epsilon": 0.1}
    shown, usual, other = (request_of(run, None).body.model for run in lesson.source.runs.values())
    assert (shown.training.learning_rate, usual.initialization, other.c, other.gamma) == (0.03, "matched", 5, 7)


def test_format_1_is_served_with_faults_that_0_1_0_passed_over_and_the_check_names_them(tmp_path, capsys):
    assert len(own_lesson(tmp_path, OLD).shown.pages) == 5
    assert not check_lessons([tmp_path], [])
    assert "page 5: controls: this page has no control “model.kay”" in capsys.readouterr().out
    assert "only 2 choices" in own_lesson(tmp_path, OLD.replace("answer = 2", "answer = 3")).fault


@pytest.mark.parametrize(
    ("stages", "answered_on"), [("qeex", 3), ("qpexe", 3), ("qxt", 2), ("qxqe", 2), ("pq", 2), ("qe", 2)]
)
def test_the_reply_comes_with_the_last_of_a_question_s_experiments(tmp_path, stages, answered_on):
    names = {"q": "question", "e": "experiment", "x": "explanation", "t": "try", "p": "plain"}
    choices = 'choice = [{ text = "A" }, { text = "B", right = true }]\n'
    pages = (
        f'[[page]]\nstage = "{names[s]}"\ntext = "."\nshow.tab = "reinforce"\n' + choices * (s == "q") for s in stages
    )
    shown = own_lesson(tmp_path, 'title = "T"\n' + "".join(pages)).shown.pages
    assert shown[stages.index("q")].answered_on == answered_on
    assert [choice.number for page in shown for choice in page.choices] == [*range(1, 1 + 2 * stages.count("q"))]


@pytest.mark.parametrize(("verdict", "wrong"), [("overfitting", False), ("none", False), ("good", True)])
def test_a_declared_verdict_is_checked(tmp_path, verdict, wrong):
    text = changed("n = 40", "n = 200").replace("show.model.k = 1", f'show.model.k = 1\nverdict = "{verdict}"')
    expected = ["Page 2 declares the verdict “good”, but its advice is “overfitting”."] * wrong
    assert list(failures(own_lesson(tmp_path, text).source)) == expected


def test_the_first_seed_is_the_run_on_screen_and_the_others_move_every_seed():
    shown = opened({"tab": "classify", "data": {"kind": "moons", "seed": 7}, "model": {"kind": "knn", "k": 1}})
    requests = [request_of(Run(), shown, shift).body for shift in (0, 4)]
    assert [(request.data.seed, request.seed, request.model.k) for request in requests] == [(7, 0, 1), (11, 4, 1)]


@pytest.mark.parametrize(
    ("check", "count", "words"),
    [
        ("one.metrics.train.error == 0", 0, ""),
        ("one.metrics.train.error > 0", 5, "is false on seed 0"),
        ("one.metrics.validation.error", 5, "is false"),
        ("one.metrics.trian.error == 0", 5, "cannot be checked"),
    ],
)
def test_a_claim_that_is_not_plainly_true_fails(tmp_path, check, count, words):
    found = list(failures(own_lesson(tmp_path, changed("one.metrics.train.error == 0", check)).source))
    assert len(found) == count
    assert words in "".join(found)


K = "show.model.k = 1"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Raise k."', '"Raise k.', "line 23"),
        ('title = "One neighbour"', "", "title: Field required"),
        ("format = 2", "format = 3", "format: Input should be 2"),
        (", right = true", "", "page 4: a question has two to five choices, of which exactly one"),
        ("number = 9", "number = 2", "2 pages have the number 2"),
        (K, "shwo.model.k = 1", "page 2: shwo"),
        (K, "show.modle.k = 1", "page 2: show.modle: the tab “classify” has no such key; did you mean “model”?"),
        (K, "show.model.kk = 1", "page 2: show.model.kk: there is no such setting"),
        (K, "show.model.k = 0", "page 2: show.model.k: it must be from 1"),
        (K, 'show.options.panel = "metric"', "show.options.panel: 'metric' is not allowed; did you mean “metrics”?"),
        (K, 'show.options.pannel = "metrics"', "show.options.pannel: this tab has no such option"),
        (K, "show.options.folds = 5", "show.options.folds: 5 is not allowed; write it in quotes"),
        (K, 'show.options.sweep = "model.kk"', "show.options.sweep: “model.kk” is no number"),
        (K, 'show.layout.hide = ["charts"]', "show.layout.hide"),
        (K, 'show.model = { kind = "linear", loss = "hing" }', "show.model.loss: 'hing' is not a choice"),
        (K, 'show = { tab = "optimize", surface.kind = "bowel" }', "show.surface.kind"),
        (K, 'show = { tab = "optimize", optimizers = [{ rate = 1 }] }', "show.optimizers.1.rate"),
        (K, 'show = { tab = "reinforce", episode = 5 }', "did you mean “episodes”?"),
        (K, 'show = { tab = "compare", datasets = [{ kind = "sine" }] }', "show.datasets.1.kind"),
        (K, 'show = { tab = "convolution", picture.rigth = 1 }', "show.picture.rigth"),
        (K, 'show = { tab = "cluster", data.kind = "groups", model.kind = "knn" }', "show.model.kind"),
        (
            K,
            'show = { tab = "regress", data.kind = "sine", model = { kind = "svm", margin = "hard" } }',
            "for regression",
        ),
        (K, 'link = "http://hall/#v=1&s=eyJ0"', "not a whole link"),
        (
            '["model.k"]',
            '["model.kk"]',
            "page 4: controls: this page has no control “model.kk”; did you mean “model.k”?",
        ),
        ('"classify"', '"Classify"', "page 4: show.tab: there is no tab 'Classify'; did you mean “classify”?"),
        ('"moons"', '"sine"', "page 4: show.data.kind: 'sine' is not offered on this tab"),
        ('data = { kind = "moons", n = 40 }, ', "", "page 4: show.data.kind: it is missing"),
        ('tab = "classify", ', "", "names a `tab`"),
        ("one.page = 2", "one.page = 3", "no page has that number"),
        ("one.page = 2", 'one.ask = "guess"', "runs.one: there is no /api/guess"),
        ("one.metrics", "open.metrics", "claims.1.check: there is no run “open”"),
        ('says = "makes no', 'says = "makes one', "not in the lesson"),
        ("$k = 1$", r"$\kay$", r'page 2: text: the formula “\kay” cannot be set: Unknown command "\kay"'),
        ("$k = 1$", r"$\frac{k$", "cannot be set"),
        ("$k = 1$", "$5%$", "% starts a comment"),
        ("$k = 1$", r"$\theta", "a dollar sign has no partner"),
        ("Raise k.", r"Raise $\theta$.", r"page 9: text: the backslash of \theta is lost in double quotes"),
        ("Not too far.", r"See $\nabla$.", r"page 9: goal.hint: the backslash of \nabla"),
        ("Raise k.", r"Raise $\lambda$.", "write LaTeX between ''' quotes"),
        ("state.model.k", "fitt.step", "page 9: goal.condition: there is no run “fitt”; did you mean “fit”?"),
        ("show.model.k = 3", "show.model.k = 3, show.data.n = 50", "it changes data.n, which is not among"),
        ("show.model.k = 3", "show.model.k = 937", "goal.solution: model.k: its slider does not stop at 937"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(tmp_path, old, new, words):
    fault = own_lesson(tmp_path, changed(old, new))
    assert fault.file == "7-mine.toml"
    assert words in fault.fault


def test_own_lessons_follow_the_course_and_are_read_again_when_they_change(tmp_path):
    http = TestClient(create_app([tmp_path]))
    (tmp_path / "10-second.toml").write_text(OWN, encoding="utf-8-sig")
    (tmp_path / "2-first.toml").write_text(OWN)
    (tmp_path / "overfitting.toml").write_text(OWN)
    (tmp_path / "wide.toml").write_text(OWN, encoding="utf-16")
    assert [entry["id"] for entry in http.get("/api/lessons").json()] == [*read_folders([COURSE])[0], "first", "second"]
    taken, wide = http.get("/api/lesson-faults").json()
    assert (taken["file"], "is taken" in taken["fault"], "UTF-8" in wide["fault"]) == ("overfitting.toml", True, True)
    (tmp_path / "2-first.toml").write_text(changed("One neighbour", "Edited"))
    assert http.get("/api/lessons/first").json()["title"] == "Edited"
    refusal = http.get("/api/lessons/wide")
    assert refusal.status_code == 404
    assert refusal.json()["detail"][0]["msg"] == "the lesson wide.toml is left out: it is not saved as UTF-8."


def test_the_course_is_read_again_when_a_file_is_edited_added_or_removed(tmp_path, monkeypatch):
    def titles():
        return [lesson.shown.title for lesson in read_folders([tmp_path])[0].values()]

    monkeypatch.setattr("server.lessons.library.COURSE", tmp_path)
    (first := tmp_path / "1-first.toml").write_text(OWN)
    os.utime(first, (0, 0))
    assert titles() == ["One neighbour"]
    first.write_text(changed("One neighbour", "Edited"))
    assert titles() == ["Edited"]
    (tmp_path / "2-second.toml").write_text(OWN)
    assert titles() == ["Edited", "One neighbour"]
    first.unlink()
    assert titles() == ["One neighbour"]


def test_the_command_checks_only_the_lessons_that_it_is_given(tmp_path):
    for name in ("draft", "other"):
        (tmp_path / f"{name}.toml").write_text("title = 3")
    command = [sys.executable, "-m", "server", "--lessons", tmp_path, "--check-lessons", "draft", "nothing"]
    result = subprocess.run(command, cwd=COURSE.parents[1], capture_output=True, text=True)
    assert result.returncode == 1
    assert "draft.toml is left out: title: Input should be a valid string" in result.stderr
    assert "no lesson with the id “nothing”" in result.stderr
    assert "other.toml" not in result.stderr


def test_a_link_from_share_sets_a_page(tmp_path):
    state = {"tab": "classify", "data": {"kind": "xor"}, "model": {"kind": "knn", "k": 2}}
    lesson = own_lesson(tmp_path, changed(K, f'link = "http://hall/{link_to(state)}"'))
    assert [page.state for page in lesson.shown.pages[1:]] == [state] * 2


def test_a_change_keeps_the_rest_unless_it_names_another_kind():
    state = {"model": {"kind": "tree", "min_leaf": 2}, "seed": 1}
    deeper = {"kind": "tree", "min_leaf": 2, "max_depth": None}
    assert merged(state, {"model": {"max_depth": "null"}})["model"] == deeper
    assert merged(state, {"model": {"kind": "knn"}}) == {"model": {"kind": "knn"}, "seed": 1}
    assert merged({}, {"points": [[0, 1, "null"]]}) == {"points": [[0, 1, None]]}


def test_the_example_of_the_manual_passes_its_check(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    lesson = own_lesson(tmp_path, manual.split("```toml")[1].split("```")[0])
    assert (lesson.shown.goals, list(failures(lesson.source))) == ([4], [])


def test_a_lesson_of_format_1_keeps_an_id_that_the_course_has_taken_since(tmp_path):
    for name in ("1-perceptron.toml", "2-overfitting.toml"):
        (tmp_path / name).write_text(OLD)
    lessons, faults = read_folders([COURSE, tmp_path], ["perceptron", "overfitting"])
    assert lessons["perceptron"].shown.title == "Old"
    assert [(fault.file, "is taken" in fault.fault) for fault in faults] == [("2-overfitting.toml", True)]
