"""The views that a request names: whether they can be made, making them, and writing their arrays."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from core.arrays import Answers
from core.data.dataset import Splits
from core.models.fitted import Fitted
from core.runtime.cancellation import pause
from core.spec import InvalidSettings
from core.views import View
from core.views.offered import Bulk, Members, NetworkLayer, Neuron, Warp
from core.views.offers import Offer, Offers
from server.api.answers import Array
from server.api.canvas import Canvas
from server.api.encoding import encoded, rounded
from server.api.packing import packed
from server.api.requests import FitRequest, GridRequest
from server.limits import check_work

MOST_MAPPED = 4_000_000  # numbers in the maps of one frame's views
LARGEST_SHOWN = 1e150
# How the `packed` encoding rounds a running frame's pictures.
SHADE_STEP = 6  # of the 255 shades of a unit
WARP_LEVELS = 2048


class RequestedViews:
    """The named views through one run of so many frames."""

    def __init__(self, request: FitRequest, splits: Splits, canvas: Canvas | None, frames: int) -> None:
        self.request, self.splits, self.frames = request, splits, frames
        self.canvas = canvas or Canvas(GridRequest(size=2), request.data, splits)
        self.checked = False

    def views(self, fitted: Fitted, offers: Offers, last: bool) -> list[View]:
        wanted = {kind: offers.get(kind) for kind in self.request.views}
        if not self.checked:
            self._check([self._admitted(kind, offers) for kind in wanted])
            self.checked = True
        canvas = self.canvas
        viewpoint = fitted.viewpoint(self.splits.train, canvas.layout, self.request.focus, canvas.plane, canvas.centres)
        views = []
        for offer in wanted.values():
            if offer and (last or not offer.steady):
                pause()
                with np.errstate(over="ignore", invalid="ignore"):  # `_written` bounds what a diverged model gives.
                    views.append(_written(offer.make(viewpoint), canvas, last))
        return views

    def _admitted(self, kind: str, offers: Offers) -> Offer:
        place = self.request.views.index(kind)
        if kind not in offers:
            on_offer = f"It offers {', '.join(offers)}." if offers else "It offers none."
            raise InvalidSettings(f"On this data, the model has no such view. {on_offer}", "views", place)
        if offers[kind].maps and not self.request.grid:
            raise InvalidSettings(f"The {kind} view is drawn on the request's grid, so that cannot be null.", "grid")
        return offers[kind]

    def _check(self, offers: list[Offer]) -> None:
        maps, cells = sum(offer.maps for offer in offers), len(self.canvas)
        if maps * cells > MOST_MAPPED:
            fitting = int((MOST_MAPPED / maps) ** (1 / len(self.canvas.layout.shape)))
            message = f"These views need {maps:,} maps. A grid of up to {fitting} cells a side would fit."
            raise InvalidSettings(message, "grid", "size", kind="too_much_work")
        seconds = sum(
            (offer.seconds + 5e-8 * offer.maps * cells) * (1 if offer.steady else self.frames) for offer in offers
        )
        check_work(seconds, 48 * maps * cells, "Ask for fewer views or frames, or use a smaller model.", "views")


def _written(value: Any, canvas: Canvas, last: bool, bulk: tuple[type, str] | None = None) -> Any:
    """A view, or a part of one, with every number finite and each `Bulk` field written as the grid's maps are."""
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        value = np.clip(np.where(np.isnan(value), 0, value), -LARGEST_SHOWN, LARGEST_SHOWN)
    if bulk:
        return _packed(value, canvas, last, bulk) if canvas.packs else encoded(value, canvas.request.encoding)
    if isinstance(value, list):
        return [_written(item, canvas, last) for item in value]
    if not is_dataclass(value) or isinstance(value, type):
        return value
    bulks = {field.name: (type(value), field.name) if field.type is Bulk else None for field in fields(value)}
    return replace(value, **{name: _written(getattr(value, name), canvas, last, bulks[name]) for name in bulks})


def _packed(values: Answers, canvas: Canvas, last: bool, field: tuple[type, str]) -> Array:
    """Only what is merely drawn is rounded: the page prints and exports weights and margins."""
    if field == (NetworkLayer, "shades") and canvas.area.y and not last:
        return packed(canvas.shaped(values), "u1", canvas.axes, 0, SHADE_STEP, smooth=True)
    if field in ((Warp, "cells"), (Warp, "points")) and not last:
        step, on_cells = float(np.ptp(values, axis=1).min()) / WARP_LEVELS, field[1] == "cells"
        return rounded(canvas.shaped(values), step, canvas.axes, smooth=True) if on_cells else rounded(values, step)
    if field == (Members, "maps") and values.dtype.kind == "f":
        return canvas.value_map(values)
    if field == (Neuron, "values"):
        return canvas.term_map(values)
    if field in ((NetworkLayer, "shades"), (Warp, "cells"), (Members, "maps")):
        return canvas.map(values)
    return encoded(values, "packed")
