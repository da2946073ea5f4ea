"""All that a new model needs, in one import. docs/extending.md has an example."""

from core.arrays import Floats
from core.data.grid import Inputs, points_of
from core.data.sample import Data, Shape
from core.models.contract import Cost, Model, Run, Steps
from core.models.fitted import Step, status_at
from core.models.predictor import Predictor
from core.spec import Int, InvalidSettings, Real, setting

__all__ = [
    "Cost",
    "Data",
    "Floats",
    "Inputs",
    "Int",
    "InvalidSettings",
    "Model",
    "Predictor",
    "Real",
    "Run",
    "Shape",
    "Step",
    "Steps",
    "points_of",
    "setting",
    "status_at",
]
