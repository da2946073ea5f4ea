"""Lesson files of format 1 leave out settings whose defaults have changed since. This writes the old ones out."""

from typing import Any

_LINEAR = {"l2": 0, "training": {"learning_rate": 0.03}}
FORMAT_1_DEFAULTS: dict[str, dict[str, Any]] = {
    "linear": _LINEAR,
    "svm": {"c": 1, "gamma": 1, "epsilon": 0.1},
    "gaussian_process": {"length_scale": 0.3},
    "mlp": _LINEAR | {"initialization": "matched"},
    "label_spreading": {"neighbours": 10, "alpha": None, "gamma": 20},
    "self_training": {"base": {"kind": "linear", "l2": 0.001}},
    "voting": {"models": [{"kind": "linear", "degree": 3}, {"kind": "knn"}, {"kind": "tree"}]},
}
_HOLD_MODELS = ("model", "models", "base")


def with_format_1_defaults(node: Any, key: str = "") -> Any:
    """A page's state or a run's request, with those settings in every model that it holds."""
    if isinstance(node, list):
        return [with_format_1_defaults(item, key) for item in node]
    if not isinstance(node, dict):
        return node
    defaults = FORMAT_1_DEFAULTS.get(str(node.get("kind")), {}) if key in _HOLD_MODELS else {}
    filled = defaults | node
    if "training" in defaults and isinstance(filled["training"], dict):
        filled["training"] = defaults["training"] | filled["training"]
    return {name: with_format_1_defaults(value, name) for name, value in filled.items()}
