"""Changing one parameter of a user's object, whose constructor may have worked out more from it."""

import inspect
from contextlib import suppress
from typing import Any


def with_attribute(estimator: Any, name: str, value: object) -> Any:
    """It is constructed again if its constructor takes `name`. Otherwise the attribute is set, in place."""
    arguments = inspect.signature(type(estimator)).parameters.values()
    if any(each.name == name and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in arguments):
        if lost := _lost(estimator, name):
            owner, kept = type(estimator).__name__, lost.lstrip("*")
            cause = f"To change {name}, {owner} must be constructed again, but it does not keep its argument {lost}."
            raise ValueError(f"{cause} Keep it in __init__: self.{kept} = {kept}.")
        return _constructed(estimator, name, value)
    if any(each.kind == each.VAR_KEYWORD for each in arguments):
        with suppress(TypeError):  # The keywords may be passed on to something that does not take this one.
            if not _lost(estimator, name) and getattr(new := _constructed(estimator, name, value), name, None) is value:
                return new
    setattr(estimator, name, value)
    return estimator


def _lost(estimator: Any, name: str) -> str | None:
    """An argument that it does not keep. `*args` and `**kwargs` count only if it comes out different without them."""
    arguments = inspect.signature(type(estimator)).parameters.values()
    missing = [each for each in arguments if not hasattr(estimator, each.name)]
    if named := [each.name for each in missing if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]:
        return named[0]
    if missing:
        again, own = _written(_constructed(estimator, name, getattr(estimator, name))), _written(estimator)
        if any(again.get(key) != text for key, text in own.items()):
            return str(missing[-1]).partition(":")[0]
    return None


def _written(estimator: Any) -> dict[str, str]:
    """Its attributes as text, but for those whose text is only an address in memory."""
    written = {key: repr(value) for key, value in getattr(estimator, "__dict__", {}).items()}
    return {key: text for key, text in written.items() if " at 0x" not in text}


def _constructed(estimator: Any, name: str, value: object) -> Any:
    """From the arguments that it keeps, with this one changed."""
    positional: list[Any] = []
    keywords: dict[str, Any] = {}
    arguments = inspect.signature(type(estimator)).parameters
    for key, argument in arguments.items():
        if argument.kind == argument.VAR_POSITIONAL:
            positional += getattr(estimator, key, ())
        elif argument.kind == argument.VAR_KEYWORD:
            keywords |= getattr(estimator, key, {}) | ({} if name in arguments else {name: value})
        elif argument.kind == argument.KEYWORD_ONLY:
            keywords[key] = value if key == name else getattr(estimator, key)
        else:
            positional.append(value if key == name else getattr(estimator, key))
    return type(estimator)(*positional, **keywords)
