"""A table beside a teacher's lesson. The page gets it with the lesson, and goals train on the server's copy."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from core.data.dataset import MOST_POINTS
from server.api.answers import Answer
from server.lessons.settings import BadState, choose_from
from server.lessons.states import State
from server.tables import read_table
from server.tables.table import MOST_BYTES, Column, Options

SECONDS_A_DAY = 86_400


@dataclass(frozen=True, eq=False)
class OwnTable(Answer):
    name: str
    columns: list[Column]

    def place_of(self, name: object) -> int:
        names = [column.name for column in self.columns]
        if name not in names:
            raise ValueError(f"{self.name} has no column “{name}”; {choose_from(name, names)}")
        return names.index(str(name))

    def cells(self, place: int) -> list[Any]:
        """As the API takes them: None for a gap, and a date as its number of days."""
        column = self.columns[place]
        values = column.values if isinstance(column.values, list) else column.values.tolist()
        return [
            None if cell is None or cell != cell else _days(cell) if column.type == "date" else cell for cell in values
        ]


# Those of the lessons that are loaded, by id. Rows that are kept back are never among them.
_SHOWN: WeakValueDictionary[str, OwnTable] = WeakValueDictionary()


def _days(date: Any) -> float:
    return datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp() / SECONDS_A_DAY


def _content(folder: Path, name: object) -> bytes:
    path = folder / str(name)
    if path.parent != folder or not path.is_file():
        raise ValueError(f"there is no file “{name}” beside the lesson")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{name} is larger than the limit of {MOST_BYTES // 2**20} MB")
    return path.read_bytes()


def _table(name: object, content: bytes, options: Options | None = None) -> OwnTable:
    try:
        table = read_table(content, options)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from error
    if len(table.rows) > MOST_POINTS:
        raise ValueError(f"{name} has {len(table.rows):,} rows, and the limit is {MOST_POINTS:,}")
    return OwnTable(str(name), table.columns)


def read_like(folder: Path, name: str, model: OwnTable) -> OwnTable:
    """More rows of the same table, with its columns in its order and of its types."""
    types = {kind: [one.name for one in model.columns if one.type == kind] for kind in ("number", "date", "text")}
    found = _table(name, _content(folder, name), Options.model_validate(types))
    return OwnTable(name, [found.columns[found.place_of(column.name)] for column in model.columns])


def with_tables(lesson: dict[str, Any], folder: Path) -> dict[str, OwnTable]:
    """Turns each `show.data` that names a `file` and its columns into the settings of a link. Gives the tables."""
    tables: dict[str, OwnTable] = {}
    current: OwnTable | None = None
    for page in lesson["page"] if isinstance(lesson.get("page"), list) else ():
        for path in (("show", "data"), ("goal", "solution", "show", "data")):
            data = page
            for key in path:
                data = data.get(key) if isinstance(data, dict) else None
            if not isinstance(data, dict):
                continue
            if "file" in data:
                content = _content(folder, name := data.pop("file"))
                data |= {"kind": "table", "id": f"lesson-{hashlib.sha256(content).hexdigest()[:16]}"}
                current = tables.get(data["id"]) or shown_table(data["id"]) or _table(name, content)
                tables[data["id"]] = current
                others = [column.name for column in current.columns if column.name != data.get("target")]
                data |= {"inputs": others, "categorical": [], "log": [], "drop_gaps": False, "plane": "follow"} | data
            elif data.get("kind", "table") != "table":
                current = None
            if current:
                _name_places(data, current)
    return tables


def _name_places(data: State, table: OwnTable) -> None:
    if "target" in data:
        data["target"] = table.place_of(data["target"])
    for key in ("inputs", "categorical", "log"):
        if isinstance(data.get(key), list):
            data[key] = sorted(map(table.place_of, data[key]))


def register(tables: dict[str, OwnTable]) -> None:
    """Lets link state name these tables by their ids, for as long as a lesson holds them."""
    _SHOWN.update(tables)


def shown_table(table_id: object) -> OwnTable | None:
    return _SHOWN.get(table_id) if isinstance(table_id, str) else None


def rows_of(table: OwnTable, data: State, task: str) -> State:
    """`x` and `y`, as static/workspace/own-data/selection.js chooses them."""
    chosen = [*data["inputs"], *[data["target"]] * (task != "unsupervised")]
    if len(set(chosen)) < len(chosen) or not set(chosen) <= set(range(len(table.columns))):
        raise BadState("data.inputs", "the target and the inputs must be different columns of the table")
    return _rows(table, tuple(chosen), data["drop_gaps"], task)


@lru_cache(maxsize=4)  # Each run of a goal needs them, at each move of a control.
def _rows(table: OwnTable, chosen: tuple[int, ...], drop_gaps: bool, task: str) -> State:
    columns = [table.cells(place) for place in chosen]
    if task == "classification" and (target := table.columns[chosen[-1]]).type == "date":
        columns[-1] = list(target.values)  # As a class, a date stays text.
    rows = list(zip(*columns, strict=True))
    if drop_gaps:
        rows = [row for row in rows if None not in row]
    if task == "unsupervised":
        return {"x": [list(row) for row in rows]}
    rows = [row for row in rows if row[-1] is not None]
    y = [row[-1] for row in rows]
    if task == "classification" and any(isinstance(label, float) and label % 1 for label in y):
        y = [str(label).removesuffix(".0") for label in y]
    return {"x": [list(row[:-1]) for row in rows], "y": y}


def points_of(table: OwnTable, data: State, task: str) -> State:
    """The API's `points`, without the shares of the splits."""
    rows, names = rows_of(table, data, task), {place: table.columns[place].name for place in data["inputs"]}
    if len(rows["x"]) > data["sample"]:  # Only the page can draw that sample.
        raise BadState("data.sample", f"a lesson's table is used whole, so it must be at least {len(rows['x']):,}")
    is_text = {place for place in names if table.columns[place].type == "text"}
    return rows | {
        "names": list(names.values()),
        "categorical": [name for place, name in names.items() if place in data["categorical"] or place in is_text],
        "log": [name for place, name in names.items() if place in data["log"]],
    }
