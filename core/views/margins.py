"""Losses as functions of the margin: a point's score, signed so that it is positive on the right side."""

from collections.abc import Callable

import numpy as np

from core.arrays import Bools, Floats
from core.gradient.losses import KINDS, pointwise
from core.scores import saturate
from core.views.offered import Margins
from core.views.offers import Offer, Offers, Viewpoint

SMOOTH = ("hinge", "logistic", "squared")
# The zero-one loss jumps at zero, so the curves have a point on each side of it.
ALONG = np.sort([*np.arange(-65, 66) / 10, -1e-9])


def margins_offer(scores: Callable[[Floats], Floats], descended: int | None) -> Offers:
    """For a predictor that gives these scores to two classes. `descended` is the loss that it was trained on."""
    return {"margins": Offer(lambda viewpoint: _margins(scores(viewpoint.train.x), descended, viewpoint), 0, 1e-3)}


def _margins(scores: Floats, descended: int | None, viewpoint: Viewpoint) -> Margins:
    train, drawn = viewpoint.train, viewpoint.drawn
    saturate(scores)
    lead = scores[1] - scores[0]
    margin = np.where(train.y == 1, lead, -lead)
    losses = _losses(margin, wrong=(lead > 0) != train.y)
    return Margins(
        names=["zero_one", *SMOOTH],
        trained=next((name for name in SMOOTH if KINDS[name] == descended), None),
        means=np.average(losses, axis=1, weights=train.weights),
        y=viewpoint.drawn_answers,
        margins=margin[drawn],
        losses=losses[:, drawn],
        along=ALONG,
        curves=_losses(ALONG, wrong=ALONG < 0),
    )


def _losses(margin: Floats, wrong: Bools) -> Floats:
    losses = np.empty((1 + len(SMOOTH), len(margin)))
    losses[0] = wrong
    for row, name in zip(losses[1:], SMOOTH, strict=True):
        pointwise(KINDS[name], margin, np.ones(len(margin)), row, np.empty(len(margin)))
    return losses
