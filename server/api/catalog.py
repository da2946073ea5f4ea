"""The datasets and models on offer, read from their unions."""

import inspect
from functools import cache
from typing import Any, get_args

from core.data import AnyDataset
from core.data.dataset import Dataset
from core.models import AnyModel
from core.models.contract import Model
from server.api.answers import Catalog, DatasetEntry, ModelEntry

DATASETS: tuple[type[Dataset], ...] = get_args(get_args(AnyDataset)[0])
MODELS: tuple[type[Model], ...] = get_args(get_args(AnyModel)[0])


@cache
def catalog() -> Catalog:
    datasets = [DatasetEntry(**_described(dataset), inputs=dataset.inputs) for dataset in DATASETS]
    return Catalog(datasets, [ModelEntry(**_described(model), family=model.family) for model in MODELS])


def kind_of(spec: type[Dataset | Model]) -> str:
    return spec.model_fields["kind"].default


def _described(spec: type[Dataset | Model]) -> dict[str, Any]:
    return {
        "kind": kind_of(spec),
        "title": spec.model_config["title"],
        "description": inspect.cleandoc(spec.__doc__ or ""),
        "tasks": list(spec.tasks),
        "schema": spec.model_json_schema(),
    }


def variants(model: type[Model]) -> list[dict[str, Any]]:
    """The model's defaults, then the same with each other choice in one of its menus."""
    usual: dict[str, Any] = {"kind": kind_of(model)}
    found = [usual]
    for name, field in model.model_json_schema()["properties"].items():
        choices = [choice for option in field.get("anyOf", [field]) for choice in option.get("enum", [])]
        found += [usual | {name: choice} for choice in choices if choice != field["default"]]
    return found
