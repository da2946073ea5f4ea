"""The page and the judge of goals each turn a table or a drawing into points, and must train on the same ones."""

from itertools import product

import orjson

from core.data import Points
from server.api.encoding import to_json
from server.lessons.own_tables import OwnTable, register
from server.lessons.playground import opened
from server.tables import read_table

SENT = """async ([tables, cases]) => {
  const main = document.querySelector("script[type=module]").src;
  const { storeTable } = await import(new URL("workspace/own-data/table-store.js", main));
  const { sentData } = await import(new URL("workspace/own-data/source.js", main));
  for (const [id, table] of Object.entries(tables)) storeTable(table, id);
  return JSON.stringify(cases.map(([data, task]) => sentData(data, task)));
}"""
SIZE, MASS, ROOMS, COAST, DAY, KIND, GRADE = range(7)
CHOICES = [
    ("classify", {"inputs": [SIZE, MASS, COAST, DAY], "target": KIND, "log": [SIZE]}),
    ("classify", {"inputs": [SIZE, COAST], "target": ROOMS}),
    ("classify", {"inputs": [MASS, ROOMS], "target": GRADE, "categorical": [ROOMS]}),
    ("classify", {"inputs": [SIZE], "target": DAY}),
    ("regress", {"inputs": [SIZE, ROOMS, KIND], "target": MASS, "categorical": [ROOMS], "test_fraction": 0.3}),
    ("cluster", {"inputs": [SIZE, MASS, COAST], "target": None}),
]


def table_of(count):
    """Every column but the first has gaps."""
    rows = [
        [
            i * 7 % 11 + 1,
            i % 13 / 4,
            i % 3 + 1,
            ["north", "south"][i % 2],
            f"2024-03-0{i % 3 + 1}",
            "ab"[i % 2],
            i % 3 / 2,
        ]
        for i in range(count)
    ]
    lines = [
        ",".join("" if at and i % 17 == at else str(cell) for at, cell in enumerate(row)) for i, row in enumerate(rows)
    ]
    content = "\n".join(["size,mass,rooms,coast,day,kind,grade", *lines]).encode()
    return OwnTable("birds.csv", read_table(content).columns)


def drawings_of(count):
    places = [[i * 7 % 11 / 10, i % 13 / 10] for i in range(count)]
    labelled = [[*place, [0, 2, 2, None][i % 4]] for i, place in enumerate(places)]
    yield "classify", {"points": labelled}
    yield "classify", {"points": labelled, "classes": ["z", "y", "x", "w"]}
    yield "regress", {"points": places}
    yield "regress", {"points": [[x, y, x - y] for x, y in places], "range": [-2, 2]}
    yield "cluster", {"points": places}


def trained_on(data):
    """The two may spell the same points differently, so they are compared as the server reads them."""
    splits = Points.model_validate(data).splits()
    parts = [
        part and (part.x.tobytes(), part.y.tobytes(), part.columns)
        for part in (splits.train, splits.validation, splits.test)
    ]
    return data["standardize"], splits.classes, parts


def test_the_page_and_the_judge_train_on_the_same_points(lab):
    # The counts lie on both sides of 20 answers, which are the fewest that are split.
    tables = {f"rows-{count}": table_of(count) for count in (12, 21, 22, 45)}
    register(tables)
    cases = [
        (tab, {"kind": "table", "id": name, "drop_gaps": drop} | choice)
        for name, drop, (tab, choice) in product(tables, (False, True), CHOICES)
    ]
    cases += [(tab, {"kind": "drawing"} | data) for count in (19, 20, 25, 26) for tab, data in drawings_of(count)]
    judged = [
        opened({"tab": tab, "data": data, "model": {"kind": "kmeans" if tab == "cluster" else "knn"}})
        for tab, data in cases
    ]
    lab.page.goto(lab.url + "#lessons")
    sent = lab.page.evaluate(
        SENT, orjson.loads(to_json([tables, [[one.settings["data"], one.task] for one in judged]]))
    )
    for case, one, data in zip(cases, judged, orjson.loads(sent), strict=True):
        assert trained_on(data) == trained_on(one.sent()["data"]), case
