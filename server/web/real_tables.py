"""GET /api/datasets/KIND: every column of a real dataset, in the form that /api/tables gives a file's."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from fastapi import FastAPI, HTTPException, Request, Response

from core.data import DATASETS
from core.data.real.dataset import RealDataset
from core.spec import kind_of
from server.api.answers import Answer
from server.api.errors import Refused
from server.tables.table import Column
from server.web.constant import constant

REAL = {kind_of(dataset): dataset for dataset in DATASETS if issubclass(dataset, RealDataset)}


@dataclass(frozen=True)
class RealColumns(Answer):
    columns: list[Column]
    """A split's `rows` are places in these."""


def add_real_tables(app: FastAPI) -> None:
    summary, missing = "Every column of a real dataset", {"model": Refused}
    answers = {kind: constant(partial(_columns, kind)) for kind in REAL}

    @app.get("/api/datasets/{kind}", summary=summary, response_model=RealColumns, responses={404: missing})
    def real_table(kind: str, request: Request) -> Response:
        if kind not in REAL:
            raise HTTPException(404, f"There is no such real dataset. They are: {', '.join(REAL)}.")
        return answers[kind](request)


def _columns(kind: str) -> RealColumns:
    return RealColumns([_column(name, cells) for name, cells in REAL[kind].table().items()])


def _column(name: str, cells: list[Any]) -> Column:
    if str in map(type, cells):
        return Column(name, "text", cells)
    return Column(name, "number", np.array(cells, np.float64))
