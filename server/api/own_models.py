"""GET /api/own-models, which the page asks again and again to learn of each save."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import anyio
from fastapi import FastAPI, Request, Response

from server.api.answers import Answer, ModelEntry
from server.api.catalog import model_entry
from server.api.encoding import to_json
from server.own_models.model import PREFIX, OwnModel
from server.own_models.registry import Loaded, Registry, available


@dataclass(frozen=True)
class OwnModels(Answer):
    file: str | None
    """The name of the file that `--models` gave."""
    revision: str
    """It changes at each save. Each model's schema has it too, as `x-revision`."""
    problem: str | None
    """Why the file did not load. `models` are then those that it last had, and a request for one is refused."""
    models: list[ModelEntry]


def described(loaded: Loaded) -> OwnModels:
    entries = [_entry(model, loaded.revision) for model in loaded.models.values()]
    return OwnModels(loaded.file, loaded.revision, loaded.problem, entries)


@lru_cache(maxsize=256)
def _entry(model: type[OwnModel], revision: str) -> ModelEntry:
    entry = model_entry(model)
    return replace(entry, schema=entry.schema | {"x-revision": revision})


def add_own_models(app: FastAPI, registry: Registry | None) -> None:
    @app.get("/api/own-models", summary="The models from your own code", response_model=OwnModels)
    def own_models() -> Response:
        return Response(to_json(described(registry.current() if registry else Loaded())), media_type="application/json")


def making_available(registry: Registry) -> Callable[[Request], Awaitable[None]]:
    """A dependency, which runs before the body is validated. Only a request that names one of the user's models waits
    for the file to load."""

    async def make_available(request: Request) -> None:
        named = f'"{PREFIX}'.encode() in await request.body()
        available.set(await anyio.to_thread.run_sync(registry.current) if named else registry.loaded)

    return make_available
