"""A decision tree: yes-or-no questions about one input at a time, which cut the plane into boxes.

Each box predicts the class shares, or the mean, of the training points in it. cart.py grows the tree, and
splits.py chooses each split, by its gain in Gini impurity, entropy or variance. pruning.py can then cut off the
branches that gain too little.

A split never depends on those below it, so the steps of training are the one tree, cut off at each depth.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from core.arrays import Floats
from core.data.grid import Inputs
from core.data.sample import Data, Shape
from core.models.class_weights import ClassWeighted
from core.models.contract import Cost, Run, widening
from core.models.fitted import Step, status_at
from core.models.predictor import Predictor
from core.models.trees.cart import SortedData, TreeSettings, grow
from core.models.trees.diagram import points_in, tree_diagram
from core.models.trees.forecasts import growing_seconds, predicting_seconds, tree_bytes
from core.models.trees.pruning import pruned
from core.models.trees.storage import ALL_LEVELS, Trees
from core.spec import Int, Real, setting
from core.views import Facts, Reason, View
from core.views.offers import Offer, Offers
from core.wording import counted


def depth_setting(default: int | None, most: int = 20) -> Any:
    description = "The most questions on the way to a leaf."
    return setting(
        default,
        "Maximum depth",
        description,
        within=(1, 10_000),
        slider=(1, most),
        null="No limit",
        primary=True,
        effect="capacity",
    )


class TreeModel(ClassWeighted):
    """The settings that a tree and a forest share."""

    max_depth: Int | None = depth_setting(5)
    min_leaf: Int = setting(
        1,
        "Minimum leaf size",
        "The fewest training points in a leaf. With class weights, each counts as its weight.",
        within=(1, 10_000),
        slider=(1, 50),
        log=True,
        effect="regularization",
    )
    criterion: Literal["gini", "entropy"] = setting(
        "gini",
        "Impurity",
        "How a split's mix of classes is measured. For values it is always the variance.",
        labels={"gini": "Gini", "entropy": "Entropy"},
        tasks=["classification"],
    )

    def tree_settings(self, max_features: int) -> TreeSettings:
        least = float(self.min_leaf) if self.min_leaf > 1 else 0.0
        return TreeSettings(self.max_depth or ALL_LEVELS, least, max_features, self.criterion == "entropy")


class Tree(TreeModel, title="Decision tree"):
    """Yes-or-no questions that cut the plane into boxes."""

    step_name = "level"

    kind: Literal["tree"] = "tree"
    ccp_alpha: Real = setting(
        0.0,
        "Pruning (α)",
        "What each leaf costs. After the tree has grown, branches that lower the impurity by less are cut off.",
        within=(0, 1e60),
        slider=(1e-4, 0.3),
        log=True,
        zero=True,
        fine=True,
        effect="regularization",
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        settings = self.tree_settings(data.x.shape[1])
        tree = Trees.allocate(1, len(data), data.classes, settings.max_depth)
        grow(tree, 0, SortedData.of(data, data.classes, settings.use_entropy), data.weights, settings, 0)
        tree = tree.trimmed(1)
        if self.ccp_alpha:
            tree = pruned(tree, self.ccp_alpha, self.criterion == "entropy")
        depth = int(tree.depth[-1])
        for levels in run.until(depth):
            yield Step(levels, FittedTree(tree, levels, data.classes, data.class_weights), status_at(levels, depth))

    def timeline(self, shape: Shape) -> list[int]:
        return widening(self.max_depth or shape.rows)

    def cost(self, shape: Shape) -> Cost:
        seconds = 2e-5 + growing_seconds(shape.rows, shape.inputs, self.max_depth)
        seconds += 3e-4 + 2e-7 * shape.rows if self.ccp_alpha else 0
        size = tree_bytes(shape.rows, shape.outputs, self.max_depth)  # It is grown, and then copied.
        return Cost(seconds, predicting_seconds(shape.rows, shape.outputs, self.max_depth), 2 * size, kept=size)


@dataclass(frozen=True)
class TreeDetails:
    depth: int
    leaves: int
    kind: Literal["tree"] = "tree"


class FittedTree(Predictor):
    smooth = False

    def __init__(self, tree: Trees, levels: int, classes: int, class_weights: Floats | None = None) -> None:
        self.tree, self.levels, self.class_weights = tree, levels, class_weights
        self.scale = "probability" if classes else "value"

    @cached_property
    def _shown(self) -> Trees:
        return self.tree if self.levels in (ALL_LEVELS, self.tree.depth[-1]) else self.tree.cut_off(self.levels)

    def scores(self, x: Inputs) -> Floats:
        total = np.zeros((self.tree.value.shape[1], len(x)))
        self._shown.add_to(total, x)
        return total

    def details(self) -> TreeDetails:
        return TreeDetails(self.levels, self._shown.leaves())

    def views(self) -> list[View]:
        return [Facts({"Depth": str(self.levels), "Leaves": f"{self._shown.leaves():,}"})]

    def offers(self) -> Offers:
        return {"tree": Offer(partial(tree_diagram, self.tree, self.levels, self.class_weights), seconds=5e-3)}

    def reason(self, x: Floats) -> Reason:
        leaf, box = self._shown.leaf_of(x)
        count, _ = points_in(self.tree, self.class_weights)
        return Reason([f"This leaf holds {counted(count[leaf], 'training point')}."], box=box)
