"""`bl.show`: the page in a notebook, served by a thread of this process to this machine alone."""

import base64
import hashlib
import html
import json
import socket
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any

import uvicorn

from boundarylab.arguments import DataLike, as_dataset, check_same_task, is_pair
from boundarylab.served_warnings import show_served_warnings_once
from core.data import Moons
from core.data.dataset import Dataset
from core.data.points import Points
from core.data.table import Table
from core.models.adapter import Copied, adapt
from core.models.fitted_model import FittedModel
from core.spec import Task
from server.app import create_app
from server.own_models.registry import Registry

TABS = {"classification": "classify", "regression": "regress", "unsupervised": "cluster"}
SCALE = 0.75  # At full size the page would be too wide for a cell, and would put its controls below the plot.
LONGEST_LINK = 1_000_000  # characters. Firefox opens no longer address.


@dataclass(frozen=True, repr=False)
class Page:
    """A notebook displays it in a frame. `url` opens it in a browser, for as long as this process lives."""

    url: str
    height: int

    def __repr__(self) -> str:
        return f"<Boundary Lab at {self.url.partition('#')[0]}; .url opens this experiment>"

    def _repr_html_(self) -> str:
        size = f"width: {100 / SCALE:.2f}%; max-width: none; height: {self.height / SCALE:.0f}px"
        style = f"{size}; transform: scale({SCALE}); transform-origin: 0 0; border: 0"
        source = html.escape(self.url)
        frame = f'<iframe src="{source}" title="Boundary Lab" style="{style}" allow="clipboard-write"></iframe>'
        return f'<div style="width: 100%; height: {self.height:d}px; overflow: clip">{frame}</div>'


def show(
    model: Any, data: DataLike | None = None, *, task: Task | None = None, seed: int | None = None, height: int = 560
) -> Page:
    """The page, opened on this model and this data. End a notebook's cell with it.

    `model` is one of ours, or any object with `fit(X, y)` and `predict(X)`, which is copied and never changed. `data`
    is a dataset (by default the moons) or a pair (X, y), whose `task` may be given. One of our fitted models brings
    its task, seed, standardization and threshold.
    """
    fitted = model if isinstance(model, FittedModel) else None
    adapted = adapt(fitted.model if fitted else model)
    inherited = fitted.task if fitted and is_pair(data) else None
    dataset = as_dataset(Moons() if data is None else data, task or inherited, models=[adapted])
    train = adapted.splits_of(dataset).train
    adapted.admit(train.shape)
    if fitted and not task:
        check_same_task(fitted, train.task)
    if seed is None:
        seed = int(fitted.seed) if fitted else 0
    state: dict[str, Any] = {"tab": TABS[train.task], "seed": seed}
    state |= _data_state(dataset, train.task, isinstance(adapted, Copied))
    if fitted and "tables" in state and not isinstance(adapted, Copied):
        state["data"]["standardize"] = bool(fitted.train.standardize)
    if fitted and fitted.threshold is not None:
        state["threshold"] = fitted.threshold
    url, registry = _server()
    if isinstance(adapted, Copied):
        show_served_warnings_once()
        state["model"] = {"kind": registry.add(adapted, train.task)}
    else:
        state["model"] = adapted.model_dump(mode="json")
    return Page(f"{url}#v=1&s={_encoded(state)}", height)


def _encoded(state: dict[str, Any]) -> str:
    text = base64.urlsafe_b64encode(json.dumps(state, separators=(",", ":")).encode()).decode().rstrip("=")
    if len(text) > LONGEST_LINK:
        remedy = "Show a sample of the rows or fewer columns, or save them as CSV and open that with Table on the page."
        raise ValueError(f"These points take {len(text) / 1e6:.1f} MB, and the page's link holds 1 MB. {remedy}")
    return text


def _data_state(dataset: Dataset, task: Task, own_model: bool) -> dict[str, Any]:
    """The user's own points go in the link as a table, as they do when the page shares one."""
    if not isinstance(dataset, Table | Points):
        return {"data": dataset.model_dump(mode="json")}
    splits = dataset.splits()
    if isinstance(dataset, Table):
        x, y = dataset.sample()
        rows = [[None if cell != cell else cell for cell in row] for row in x.tolist()]
        answers, names = None if y is None else y.tolist(), splits.schema.columns
        held_out = splits.test is not None or splits.validation is not None
        own_units = own_model and splits.schema.own_units  # as in a study
        settings: dict[str, Any] = {"standardize": splits.train.standardize and not own_units}
    else:
        rows, answers, names, held_out = (dataset.x, dataset.y, tuple(dataset.names or ()), dataset.test is not None)
        settings = dataset.model_dump(include={"standardize", "seed", "test_fraction", "validation_fraction"})
    if held_out:
        raise ValueError("The page sets aside its own validation and test rows. Give it all the rows, as (X, y).")
    if answers and None in answers:
        raise ValueError("The page takes only rows that have a label or a value. Leave out the others.")
    names = names or tuple(f"x{j + 1}" for j in range(len(rows[0])))
    columns = [_column(name, values) for name, values in zip(names, zip(*rows, strict=True), strict=True)]
    described = splits.train.columns or ()
    choice = {
        "inputs": list(range(len(columns))),
        "target": None if task == "unsupervised" else len(columns),
        "categorical": [j for j, column in enumerate(described) if column.categories is not None],
        "log": [j for j, column in enumerate(described) if column.log],
        "drop_gaps": False,
    }
    columns += [] if task == "unsupervised" else [_column("y", answers)]
    table_id = hashlib.sha256(json.dumps(columns).encode()).hexdigest()[:20]
    return {
        "data": {"kind": "table", "id": table_id, **choice, **settings},
        "tables": {table_id: {"name": "From Python", "columns": columns}},
    }


def _column(name: object, values: Any) -> dict[str, Any]:
    if all(value is None or type(value) in (int, float) for value in values):
        return {"name": str(name), "type": "number", "values": values}
    return {"name": str(name), "type": "text", "values": [None if value is None else str(value) for value in values]}


@cache
def _server() -> tuple[str, Registry]:
    """Started once. It has no warm-up, which would compile every model and change the whole process's threads."""
    listener, registry = socket.create_server(("127.0.0.1", 0)), Registry()
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = create_app(loopback="127.0.0.1", own_models=registry)
    config = uvicorn.Config(app, lifespan="off", ws="none", log_config=None, access_log=False)
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), name="boundarylab", daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}/", registry
