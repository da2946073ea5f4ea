"""Random requests that are small but awkward, and what every answer to them must keep to.

Settings are drawn from the schemas, so a new model, dataset or setting is tried without a change here.
"""

import base64
import math
from dataclasses import is_dataclass
from functools import cache

import numpy as np

from core.data import DATASETS
from core.models import MODELS
from core.spec import kind_of
from server.api.answers import TypedArray

KINDS = {kind_of(spec): spec for spec in (*DATASETS, *MODELS)}
SCALES = [1, 1, 1, 1, 0, 5e-324, 1e-200, 1e-12, 1e9, 1e29]
LONG = {"epochs", "trees", "members", "rounds", "n", "starts"}  # always given, since their defaults take a while


@cache
def schema_of(kind):
    return KINDS[kind].model_json_schema()


def value(random, schema, root):
    """Numbers are often at the very ends of their ranges, but counts stay small."""
    if "$ref" in schema:
        return value(random, root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return value(random, random.choice(choices), root)
    if "const" in schema or "enum" in schema:
        return random.choice(schema.get("enum") or [schema["const"]])
    low, high = schema.get("minimum", 0), schema.get("maximum", 9)
    match schema["type"]:
        case "object":
            given = {"kind", *LONG, *schema.get("required", ()), "training"}
            names = [name for name in schema["properties"] if name in given or random.random() < 0.3]
            return {name: value(random, schema["properties"][name], root) for name in names}
        case "array":
            count = min(schema.get("minItems", 0) + random.randrange(3), schema.get("maxItems", 9))
            return [value(random, item, root) for item in schema.get("prefixItems") or [schema["items"]] * count]
        case "integer":
            return min(low + random.choice([0, 0, 1, 1, 2, 3, 8]), high)
        case "number":
            return min(max(random.choice([low, high, 1e-300, 1e-3, 0.3, 1, 30]), low), high)
        case "boolean":
            return random.random() < 0.5
    return None


def settings_of(random, kind):
    return value(random, schema_of(kind), schema_of(kind))


def points(random, task):
    """Duplicates, constant columns, huge and tiny scales, a single point or class, and missing answers."""
    inputs, classes, missing = (
        random.choice([1, 2, 2, 3]),
        random.choice([1, 2, 2, 2, 3, 5]),
        random.choice([0, 0, 0.5]),
    )
    columns = [(random.choice(SCALES), random.choice(SCALES)) for _ in range(inputs + 1)]

    def part(count, missing):
        rows = [[random.randint(-2, 2) * scale + offset for scale, offset in columns] for _ in range(count)]
        y = [row[-1] if task == "regression" else random.randrange(classes) for row in rows]
        y = [None if i and random.random() < missing else answer for i, answer in enumerate(y)]
        return {"x": [row[:-1] for row in rows], "y": None if task == "unsupervised" else y}

    rows = random.choice([1, 2, 3, 6, 12, 12, 20])
    data = {"kind": "points", "task": task, "standardize": random.random() < 0.5, **part(rows, missing)}
    aside = [{}, {}, {"test": part(2, 0)}, {"validation_fraction": 0.3}, {"test_fraction": 0.2}]
    return data | random.choice(aside), inputs


def dataset(random, task):
    """With its number of inputs."""
    if random.random() < 0.7:
        return points(random, task)
    kind = random.choice([kind_of(spec) for spec in DATASETS if task in spec.tasks and spec.inputs])
    return settings_of(random, kind), KINDS[kind].inputs


def grid(random):
    edges = random.choice([None, None, None, [-1e30, 1e30], [0, 5e-324], [1, 1 + 1e-15]])
    encoding = random.choice(["list", "base64"])
    return {"size": random.choice([2, 3, 7]), "lines": random.random() < 0.8, "encoding": encoding, "x": edges}


def request(random, path, kind):
    """For this endpoint and kind of model."""
    data, inputs = dataset(random, random.choice(KINDS[kind].tasks))
    model = settings_of(random, kind)
    query = [[random.choice([0, 1, 1e-300, -1e30, 1e30]) for _ in range(inputs)] for _ in range(2)]
    loss = random.choice([None, "brier"]) if data.get("task") == "classification" else None
    study = {"replicates": random.choice([2, 5]), "loss": loss, "sealed": random.random() < 0.3, "frames": 2}
    drawn = {"grid": grid(random), "frames": random.choice([1, 3])}
    one = {"data": data, "model": model}
    return {
        "fit": one | drawn | {"query": query, "explain": True, "until": random.choice([None] * 6 + [0, 1])},
        "bias-variance": one | study | drawn | {"query": query},
        "sweep": one | study | _swept(random, model),
        "cross-validate": one | drawn | {"folds": random.choice([2, 3])},
        "compare": drawn | {"datasets": [data], "models": [model], "replicates": 3},
        "transfer": one | drawn | {"source": {"n": 10, "epochs": 2}},
        "elbow": one | {"largest_k": 4},
        "code": one,
        "data": {"data": data, "grid": drawn["grid"]},
        "distances": {"data": data},
        "descend": {"data": data, "surface": {"kind": "data"}, "steps": 5, "grid": {"size": 4}},
    }[path]


def _swept(random, model):
    numbers = {f"model.{name}": given for name, given in model.items() if type(given) in (int, float)}
    parameter, given = random.choice([*numbers.items(), ("data.n", 3)])
    return {"parameter": parameter, "values": [given, given + 1] if isinstance(given, int) else [given]}


def not_finite(answer, path=""):
    """Where an answer holds NaN or Infinity. Look before it is written: JSON would show them as null."""
    if isinstance(answer, TypedArray):
        answer = np.frombuffer(base64.b64decode(answer.bdata), "<" + answer.dtype)
    if isinstance(answer, np.ndarray):
        return [] if np.isfinite(answer).all() else [path]
    if isinstance(answer, float | np.floating):
        return [] if math.isfinite(answer) else [path]
    if isinstance(answer, list | tuple):
        return [found for item in answer for found in not_finite(item, path)]
    parts = vars(answer) if is_dataclass(answer) or hasattr(answer, "model_dump") else answer
    if isinstance(parts, dict):
        return [found for name, part in parts.items() for found in not_finite(part, f"{path}.{name}")]
    return []
