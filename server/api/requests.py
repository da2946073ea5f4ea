"""The bodies that the API accepts."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StrictBool
from pydantic_core import PydanticCustomError

from core.data import AnyDataset, Moons
from core.data.points import MOST_INPUTS, Cell, Row
from core.data.sample import Shape
from core.evaluation.curves import CurveName
from core.evaluation.thresholds import Costs
from core.gradient.checkpoint import Checkpoint
from core.models import MLP
from core.scores import Scores
from core.spec import Coordinate, Int, InvalidSettings, Real, Spec, seed_setting
from core.studies.decomposition import Loss
from core.views.offers import Focus
from server.own_models.registry import RequestedModel


def _rising(edges: tuple[float, float]) -> tuple[float, float]:
    if not edges[0] < edges[1]:
        raise PydanticCustomError("value_error", "The first edge must be below the second.")
    return edges


def frames_setting(default: int, most: int) -> Any:
    return Field(default, ge=1, le=most, description="The most frames that a stream sends.")


Range = Annotated[tuple[Coordinate, Coordinate], AfterValidator(_rising)]
Column = Annotated[Int, Field(ge=0)]
Encoding = Literal["list", "base64", "packed"]


class PlaneRequest(Spec):
    """Which row each place on a plot stands for, if there are more than two inputs."""

    columns: tuple[Column, Column] | Literal["best", "principal"] = Field(
        (0, 1), description="The two inputs to plot; or the two that say most; or the first two principal components."
    )
    others: Literal["held", "follow"] = Field(
        "held",
        description="The other inputs are held, which gives a slice; or take their typical values at each place.",
    )
    held: list[Cell] | None = Field(
        None, max_length=MOST_INPUTS, description="Where each input is held; null for its median or mode in training."
    )


QUERY_PLANE = Field(None, description="With this, each row of `query` is a place [x, y] on that plane.")


class GridRequest(PlaneRequest):
    """The cells on which to draw."""

    size: Int = Field(128, ge=2, le=512, description="Cells a side.")
    encoding: Encoding = Field(
        "list", description="Nested lists; Plotly typed arrays, which are far smaller; or packed for a screen."
    )
    x: Range | None = Field(None, description="The left and right edge. By default, all points fit inside.")
    y: Range | None = Field(None, description="The bottom and top edge.")
    probability: StrictBool = Field(True, description="Include every class's probability at every cell.")
    lines: StrictBool = Field(False, description="Include boundaries and margins as lines to draw.")
    points: StrictBool = Field(
        False, description="/api/fit: say which points are wrong, and how many lie in their own prediction's region."
    )


class DataRequest(Spec):
    data: AnyDataset = Moons()
    grid: GridRequest | None = Field(None, description="Where to draw the best possible predictor.")
    held_out: StrictBool = Field(True, description="Include the validation and test points.")


class ModelRequest(Spec):
    """What every request to train has."""

    data: AnyDataset = Moons()
    model: RequestedModel = MLP()
    seed: Int = seed_setting("Fixes the learner's own randomness, and a study's draws.")


class DecisionRequest(ModelRequest):
    """A request about one fit, whose probabilities may be turned into classes at another threshold than 0.5."""

    threshold: Real | None = Field(
        None, ge=0, le=1, description="For two classes: predict the second wherever its probability is above this."
    )

    def check_threshold(self, shape: Shape) -> None:
        """What can be refused before training. Only a fitted model knows whether it has probabilities."""
        if self.threshold is not None and shape.task == "unsupervised":
            raise InvalidSettings("A threshold is for two classes, and this task has no labels.", "threshold")
        Scores.empty(shape.classes).at_threshold(self.threshold)


class FitRequest(DecisionRequest):
    grid: GridRequest | None = GridRequest()
    query: list[Row] | None = Field(
        None,
        max_length=100_000,
        fail_fast=True,
        description="Points at which to predict. Irrelevant inputs may be left out.",
    )
    query_plane: PlaneRequest | None = QUERY_PLANE
    explain: StrictBool = Field(False, description="Give reasons for the predictions at up to 16 points.")
    frames: Int = frames_setting(60, most=2000)
    steps: list[Annotated[Int, Field(ge=0, le=10**9)]] | None = Field(
        None, max_length=2000, description="In place of `frames`: a stream sends these steps, and the last."
    )
    early: StrictBool = Field(
        False,
        description="In place of `frames`: a stream sends the last step, and before it one early step if training is "
        "forecast to take a while.",
    )
    views: list[Annotated[str, Field(max_length=40)]] = Field(
        [], max_length=16, description="Kinds of view to add to each frame's `views`, from among its `offered`."
    )
    focus: Focus = Focus()
    running_roc: StrictBool = Field(True, description="Whether a stream's running frames have `roc` in their metrics.")
    running_views: StrictBool = Field(True, description="Whether they have the views that come without being named.")
    curves: list[CurveName] = Field([], max_length=16, description="Curves to add to the last frame.")
    costs: Costs = Field(Costs(), description="For the `cost` curve.")
    member: Int | None = Field(
        None, ge=0, le=10**6, description="Answer for this member of a vote, bag or forest alone, counting from 0."
    )
    until: Int | None = Field(
        None, ge=0, le=10**9, description="End at this step, with the model that a stream shows there."
    )
    checkpoint: Checkpoint | None = Field(
        None, description="Go on from an earlier answer's `checkpoint`, until epoch `training.epochs`."
    )


class BiasVarianceRequest(ModelRequest):
    replicates: Int = Field(200, ge=2, le=10_000, description="How many models to train.")
    loss: Loss | None = Field(None, description="By default `zero_one` for classes, `squared` for values.")
    sealed: StrictBool = Field(
        False, description="On your own points, leave the test rows alone, and score on the validation rows."
    )
    grid: GridRequest | None = GridRequest(size=64)
    query: list[Row] | None = Field(
        None, max_length=16, description="Points at which to report every replicate's prediction."
    )
    query_plane: PlaneRequest | None = QUERY_PLANE
    frames: Int = frames_setting(20, most=200)
    grid_frames: Int = Field(200, ge=1, le=200, description="The most frames that have their `grid`. The last has.")
