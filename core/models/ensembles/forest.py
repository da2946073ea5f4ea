"""A random forest (Breiman, 2001): the mean of many deep trees.

Each tree grows on its own bootstrap sample, and each split may look at only a subset of the inputs. That makes
the trees' errors differ, so that averaging cancels much of their variance.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from core.data.sample import Data, Shape
from core.models.contract import Cost, Run
from core.models.ensembles.bootstrap import BootstrapSamples, out_of_bag_fact
from core.models.ensembles.bootstrap_trees import BootstrapTrees, batch_size, grow_on_samples
from core.models.ensembles.committee import points_bytes
from core.models.fitted import Step, status_at
from core.models.trees.cart import SortedData
from core.models.trees.forecasts import growing_seconds, predicting_seconds, tree_bytes
from core.models.trees.tree import TreeModel, depth_setting
from core.spec import Int, setting
from core.views import Facts, View

DRAWN_SHARE = 0.65  # of the rows, in a bootstrap sample: a little over 1 - 1/e


class Forest(TreeModel, title="Random forest"):
    """The mean of many trees, each grown on a bootstrap sample, with a random choice of features at each split."""

    family = "Ensembles"
    step_name = "tree"

    kind: Literal["forest"] = "forest"
    trees: Int = setting(
        100,
        "Trees",
        "How many trees are averaged. More steady the fit, and do not overfit it.",
        within=(1, 5000),
        slider=(1, 300),
        log=True,
        primary=True,
        effect="regularization",
    )
    max_depth: Int | None = depth_setting(None)
    split_inputs: Literal["default", "root", "all"] = setting(
        "default",
        "Features per split",
        "How many inputs, chosen at random, each split may use. By default their number's square root for "
        "classes, and all for values.",
        labels={"default": "Default", "root": "Square root", "all": "All"},
    )

    def train(self, data: Data, run: Run) -> Iterator[Step]:
        data = data.repeated()
        inputs, samples = data.x.shape[1], BootstrapSamples(data, run.seed)
        subset = self.split_inputs == "root" or (self.split_inputs == "default" and data.classes > 0)
        settings = self.tree_settings(math.isqrt(inputs) if subset else inputs)
        sorted_data = SortedData.of(data, data.classes, settings.use_entropy)
        for stop, parts in grow_on_samples(samples, sorted_data, settings, run.until(self.trees, first=1)):
            yield Step(stop, FittedForest(parts, stop, samples), status_at(stop, self.trees))

    def timeline(self, shape: Shape) -> range:
        return range(1, self.trees + 1)

    def cost(self, shape: Shape) -> Cost:
        size = partial(tree_bytes, outputs=shape.outputs, max_depth=self.max_depth)
        kept = self.trees * size(DRAWN_SHARE * shape.rows) + points_bytes(shape)
        return Cost(
            self.trees * growing_seconds(shape.rows, shape.inputs, self.max_depth),
            self.trees * predicting_seconds(shape.rows, shape.outputs, self.max_depth),
            kept + batch_size(self.trees, shape.rows, shape.inputs, self.max_depth) * size(shape.rows),
            additive=True,
            kept=kept,
        )


@dataclass(frozen=True)
class ForestDetails:
    trees: int
    leaves: int
    """In all the trees together."""
    out_of_bag_error: float | None
    """Each training point, judged by the trees that did not draw it. Null with augmentation."""
    kind: Literal["forest"] = "forest"


class FittedForest(BootstrapTrees):
    def details(self) -> ForestDetails:
        return ForestDetails(self.count, sum(part.leaves() for part in self.parts), self.out_of_bag_error())

    def views(self) -> list[View]:
        details = self.details()
        facts = {"Trees": f"{self.count:,}", "Mean leaves in a tree": f"{details.leaves / self.count:,.0f}"}
        return [Facts(facts | out_of_bag_fact(details.out_of_bag_error, self.samples.data.classes))]
