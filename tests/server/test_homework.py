"""Assignments, and `boundarylab --mark`."""

import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from core.data import Moons
from server.lessons.library import read_file, read_folders
from server.lessons.report import check_lessons
from server.lessons.states import merged
from server.marking.folder import mark_folder
from tests.conftest import Api

KEPT = json.loads((Path(__file__).parent / "homework-v1.json").read_text())
ASSIGNMENT = """
title = "Birds"
kept_back = { seed = 987654, rows = "more.csv" }

[[page]]
stage = "try"
text = "Choose k."
notes = "SECRET"
controls = ["model.k"]
show = { tab = "classify", data = { kind = "moons", n = 100 }, model = { kind = "knn", k = 1 } }
goal.marks = 2
goal.solution = { text = "SECRET", show.model.k = 5 }
goal.condition = [{ says = "Over 2", value = "state.model.k", above = 2 }]
goal.kept_back = [{ says = "Good", value = "fit.metrics.test.error", below = 0.2, marks = 1, percent = true }]

[[page]]
stage = "written"
text = "Why?"

[[page]]
stage = "try"
text = "Choose the inputs."
controls = ["data.inputs"]
show.data = { file = "birds.csv", target = "kind", inputs = ["luck"] }
goal.marks = 4
goal.solution = { text = "SECRET", show.data.inputs = ["wing", "coast"] }
goal.condition = [{ says = "Right", value = "fit.metrics.validation.error", equals = 0 }]
goal.kept_back = [{ says = "Both", value = "fit.metrics.test.error", equals = 0.5, marks = 0.5 }]
"""


@pytest.fixture
def assignment(tmp_path):
    birds = [f"{(7 * i) % 11};{i % 2 * 10 + i % 3},5;{'north' if i % 3 else ''};{'ab'[i % 2]}" for i in range(40)]
    (tmp_path / "birds.csv").write_text("\n".join(["luck;wing;coast;kind", *birds]))
    (tmp_path / "more.csv").write_text("kind,coast,wing,luck\na,north,1.125,1\nb,SECRET,0.125,2\n")
    (tmp_path / "birds.toml").write_text(ASSIGNMENT)
    (tmp_path / "in").mkdir()
    return tmp_path / "birds.toml"


def marked(assignment, files):
    """The CSV's rows by file, and the page."""
    for name, content in files.items():
        (assignment.parent / "in" / name).write_text(content if isinstance(content, str) else json.dumps(content))
    table, page = mark_folder(assignment, assignment.parent / "in")
    with table.open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}, page.read_text(encoding="utf-8")


def with_task(student, **changes):
    return KEPT | {"student": student, "tasks": {"1": KEPT["tasks"]["1"] | changes}}


def test_the_shipped_assignments_can_be_solved():
    assert check_lessons([Path(__file__).parents[2] / "examples/assignments"], [])


def test_no_answer_of_the_server_holds_what_is_kept_back(assignment):
    http = Api(lesson_folders=[assignment.parent]).http
    state = http.get("/api/lessons/birds").json()["pages"][0]["state"]
    answers = [http.get(f"/api/{path}") for path in ("lessons/birds", "lessons", "lesson-faults", "search?q=secret")]
    answers.append(http.post("/api/goal", json={"lesson": "birds", "page": 1, "state": state}))
    assert len(answers[-1].json()["conditions"]) == 1
    for answer in answers:
        assert answer.status_code == 200
        assert not any(secret in answer.text for secret in ("SECRET", "987654", "more.csv", "1.125"))
    assert http.get("/api/lessons/birds/pictures/more.csv").status_code == 404


def test_marks_come_from_training_again_on_the_secret_seed_and_rows(assignment):
    start = read_file(assignment).source.states[3]
    whole = KEPT | {"student": "Two", "tasks": KEPT["tasks"] | {"3": start | {"data": start["data"] | {"inputs": [1]}}}}
    boasting = with_task("Three", model={"kind": "knn", "k": 1}, metrics={"test": {"error": 0}}) | {"total": 7.5}
    files = {"kept.json": KEPT, "whole.json": whole, "boasting.json": boasting}
    rows, page = marked(assignment, files | {"poor.json": with_task("Four", model={"kind": "knn", "k": 100})})
    totals = {name: (row["status"], row["total"]) for name, row in rows.items()}
    expected = {"kept.json": "3", "whole.json": "7.5", "boasting.json": "0", "poor.json": "2"}
    assert totals == {name: ("marked", total) for name, total in expected.items()}
    assert (rows["kept.json"]["answer 1"], rows["kept.json"]["out of"]) == ("It outvotes the noise.", "7.5")

    secret = Moons(n=100, seed=987654)
    X, y = secret.sample("test")
    error = np.mean(KNeighborsClassifier(9).fit(*secret.sample()).predict(X) != y)
    assert f"Good (kept-back data): {error:.1%}" in page
    assert page.count("<svg") == 5


def test_each_bad_file_gets_a_row_and_the_rest_are_marked(assignment):
    hostile = '=HYPERLINK("x")<script>a</script>'
    files = {
        "good.json": KEPT | {"student": hostile, "answers": {"2": f"\t{hostile}\nmore"}},
        "cut.json": json.dumps(KEPT)[:90],
        "nameless.json": KEPT | {"student": " "},
        "deep.json": "[" * 100_000,
        "essay.txt": "Dear teacher",
        "other.json": KEPT | {"assignment": "trees", "title": "Trees"},
        "newer.json": KEPT | {"version": 2},
        "large.json": KEPT | {"padding": " " * 2**20},
        "first.json": with_task("student  ONE") | {"saved": "2027-01-01T10:00:00Z"},
        "second.json": KEPT,
        "seed.json": with_task("Seed", data={"kind": "moons", "n": 100, "seed": 3}),
        "model.json": with_task("Model", model={"kind": "svm"}),
        "nonsense.json": with_task("Nonsense", model=[1]),
    }
    rows, page = marked(assignment, files)
    assert {name.removesuffix(".json"): (row["status"], row["total"]) for name, row in rows.items()} == {
        **dict.fromkeys(["good", "second"], ("marked", "3")),
        **dict.fromkeys(["cut", "nameless", "deep"], ("damaged", "")),
        **dict.fromkeys(["essay.txt", "other", "newer"], ("foreign", "")),
        **dict.fromkeys(["seed", "model"], ("breaks the rules", "0")),
        "nonsense": ("marked", "0"),
        "large": ("oversized", ""),
        "first": ("duplicate", ""),
    }
    assert "“Seed”" in rows["seed.json"]["notes"]
    assert "cannot be trained" in rows["nonsense.json"]["notes"]
    assert (rows["good.json"]["student"], rows["good.json"]["answer 1"][0]) == (f"'{hostile}", "'")
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(page)
    assert "script" not in tags
    assert "&lt;script&gt;a" in page

    assert len(marked(assignment, {})[0]) == len(files)  # The first reports are neither marked nor written over.
    assert (assignment.parent / "in/marks-2.csv").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"luck"]', '"lick"]', "birds.csv has no column “lick”; did you mean “luck”?"),
        ('"birds.csv"', '"../birds.csv"', "there is no file “../birds.csv” beside the lesson"),
        ('"more.csv"', '"birds.csv"', "it must name a second file"),
        ('kept_back = { seed = 987654, rows = "more.csv" }', "", "needs `kept_back.seed` or `kept_back.rows`"),
    ],
)
def test_a_fault_in_an_assignment_is_named(assignment, old, new, cause):
    assignment.write_text(ASSIGNMENT.replace(old, new))
    with pytest.raises(ValueError, match=cause.replace("?", r"\?")):
        marked(assignment, {"kept.json": KEPT})


ONE_TASK = """
title = "Birds"
kept_back = {{ {secret} }}

[[page]]
stage = "try"
text = "Tune it."
controls = {controls}
show = {{ {show} }}
goal.marks = 2
goal.solution = {{ text = "As it is." }}
goal.runs = {{ first = {{ page = 1 }} }}
goal.condition = [{{ says = "Seen", {seen} }}]
goal.kept_back = [{{ says = "Unseen", {unseen}, marks = 1 }}]
"""
MOONS = 'tab = "classify", data = { kind = "moons", n = 40 }, model = { kind = "knn" }'
BIRDS = 'tab = "classify", data = { file = "birds.csv", target = "kind" }, model = { kind = "knn", k = 1 }'
TRUE = 'value = "True"'


def marks_for(assignment, changes, show, controls=(), seen=TRUE, unseen=TRUE, secret="seed = 5"):
    """The row of each change to the start of a task."""
    assignment.write_text(ONE_TASK.format(show=show, controls=list(controls), seen=seen, unseen=unseen, secret=secret))
    start = read_file(assignment).source.states[1]
    files = {
        f"{i}.json": KEPT | {"student": str(i), "tasks": {"1": merged(start, one)}} for i, one in enumerate(changes)
    }
    rows, _ = marked(assignment, files)
    return [rows[name] for name in files]


def test_an_option_that_is_not_offered_cannot_decide_a_kept_back_mark(assignment):
    unseen = 'value = "state.options.folds", equals = "5"'
    rows = marks_for(assignment, [{"options": {"folds": "2"}}], MOONS, unseen=unseen)
    assert (rows[0]["status"], rows[0]["total"]) == ("marked", "3")


def test_the_kept_back_rows_have_the_columns_of_each_run(assignment):
    unseen = 'value = "fit.metrics.test.error + first.metrics.test.error", below = 2'
    change = {"data": {"inputs": [1]}}
    rows = marks_for(assignment, [change], BIRDS, ["data.inputs"], unseen=unseen, secret='rows = "more.csv"')
    assert (rows[0]["total"], rows[0]["notes"]) == ("3", "")


def test_the_judge_trains_on_the_rows_that_the_page_does(assignment):
    """14 of the 40 birds have no coast, and three fifths of the rows are trained on."""
    seen = 'value = "len(data.train.y)", below = 20'
    changes = [{"data": {"drop_gaps": True}}, {}]
    rows = marks_for(assignment, changes, BIRDS, ["data.drop_gaps"], seen)
    assert [row["total"] for row in rows] == ["3", "0"]
    with pytest.raises(ValueError, match="table is used whole"):
        marks_for(assignment, [], BIRDS.replace('"kind" }', '"kind", sample = 20 }'))


def test_a_file_that_breaks_the_rules_is_not_trained(assignment, monkeypatch):
    asked = []
    monkeypatch.setattr("server.lessons.runs.answer_to", asked.append)
    rows = marks_for(assignment, [{"data": {"n": 10_000}}], MOONS, seen='value = "fit.step", at_least = 0')
    assert (rows[0]["status"], asked) == ("breaks the rules", [])


def test_a_choice_of_another_task_is_no_way_back_to_the_default(assignment):
    augment = 'data.augment = { copies = 1, reflection = "left_right" }'
    show = f'tab = "regress", model.kind = "knn", data.kind = "sine", {augment}'
    rows = marks_for(assignment, [{"data": {"augment": {"reflection": "up_down"}}}], show)
    assert rows[0]["status"] == "breaks the rules"


def test_a_fault_that_quotes_a_solution_is_for_the_terminal_alone(assignment, capsys):
    assignment.write_text(ASSIGNMENT.replace("show.model.k = 5", "show.model.k = 4321"))
    http = Api(lesson_folders=[assignment.parent]).http
    for answer in (http.get("/api/lesson-faults"), http.get("/api/lessons/birds")):
        assert "has a fault" in answer.text
        assert "4321" not in answer.text
    assert not check_lessons([assignment.parent], [])
    assert "4321" in capsys.readouterr().err


def test_a_lab_is_marked_on_the_secret_seed_and_a_vote_that_is_left_alone_breaks_no_rule(assignment, api):
    lab = {"tab": "reinforce", "episodes": 3}
    (secret, shown) = (api.ask("reinforce", episodes=3, seed=seed)["returns"] for seed in (987654, 0))
    assert secret != shown
    assignment.write_text(f"""
        title = "Birds"
        kept_back.seed = 987654
        [[page]]
        stage = "try"
        text = "Go."
        show = {{ tab = "reinforce", episodes = 3 }}
        goal.solution.text = "None"
        goal.condition = [{{ says = "Any", value = "True" }}]
        goal.kept_back = [{{ says = "Secret", value = "reinforce.returns == {secret}", marks = 1 }}]
        [[page]]
        stage = "try"
        text = "Vote."
        show = {{ tab = "classify", data.kind = "moons", model.kind = "voting" }}
        goal = {{ marks = 2, solution.text = "None", condition = [{{ says = "Any", value = "True" }}] }}
    """)
    vote = {"tab": "classify", "data": {"kind": "moons"}, "model": {"kind": "voting"}}
    assert marked(assignment, {"a.json": KEPT | {"tasks": {"1": lab, "2": vote}}})[0]["a.json"]["total"] == "3"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("kind,coast,wing\na,north,1\n", "“luck” is none of"), ("kind,coast,wing,luck\na,north,SECRET,1\n", "SECRET")],
)
def test_a_fault_in_the_kept_back_rows_is_for_the_teacher_alone(assignment, rows, cause):
    (assignment.parent / "more.csv").write_text(rows)
    (broken,) = read_folders([assignment.parent])[1]
    assert cause in broken.fault
    assert broken.for_students().fault.startswith("this assignment has a fault: the server's terminal")
