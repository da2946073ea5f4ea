"""Every model on every dataset. On one dataset all models get the same draws, so their differences are their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from core.checks import check_instance, check_int
from core.data.dataset import Dataset
from core.models.contract import Cost, Model
from core.models.fitted import Status
from core.models.outcomes import Outcomes
from core.pausing import pause
from core.spec import Refusal
from core.studies.average import Average
from core.studies.blas import BLAS
from core.studies.draws import Draws
from core.studies.parallel import in_order
from core.studies.scoring import losses, weighted_mean


@dataclass
class Standing:
    """One model on one dataset, over the replicates so far."""

    error: Average = field(default_factory=Average)
    train_error: Average = field(default_factory=Average)
    seconds: float = float("inf")  # of the quickest fit: the one least delayed by other work
    diverged: int = 0


class _Trial(NamedTuple):
    status: Status
    warnings: tuple[str, ...]
    error: float | None
    train_error: float | None
    seconds: float


class Comparison:
    def __init__(
        self, datasets: Sequence[Dataset], models: Sequence[Model], replicates: int = 10, seed: int = 0
    ) -> None:
        if not (datasets and models):
            raise ValueError("A comparison needs at least one dataset and one model.")
        for model in models:
            check_instance("Each of models", model, Model)
        self.models, self.replicates = models, check_int("replicates", replicates, 1)
        self.draws = [self._admitted(i, dataset, seed) for i, dataset in enumerate(datasets)]
        self.table = [[Standing() for _ in models] for _ in datasets]
        self.outcomes = Outcomes()

    def _admitted(self, i: int, dataset: Dataset, seed: int) -> Draws:
        pause()
        try:
            draws = Draws.of(dataset, seed, any(model.needs_validation for model in self.models))
        except Refusal as refusal:
            raise Refusal(str(refusal), "datasets", i, *refusal.path[1:]) from None
        for j, model in enumerate(self.models):
            try:
                model.admit(draws.shape)
            except Refusal as refusal:
                message = f"On dataset {i} ({dataset.title}): {refusal}"
                raise Refusal(message, "models", j, *refusal.path[1:]) from None
        return draws

    def cost(self) -> Cost:
        """Of one replicate, and of one more point to predict at, over the whole table."""
        costs = [(model.cost(draws.shape), draws) for draws in self.draws for model in self.models]
        seconds = sum(1e-4 + cost.fit + (len(draws.x) + draws.shape.rows) * cost.point for cost, draws in costs)
        held = sum(draws.x.nbytes + draws.truth.nbytes + draws.splits.points.nbytes for draws in self.draws)
        return Cost(seconds, sum(cost.point for cost, _ in costs), held + max(cost.memory for cost, _ in costs))

    def result(self) -> list[list[Standing]]:
        with BLAS:
            for _ in self.run():
                pass
        return self.table

    def run(self) -> Iterator[int]:
        """Fills `table`, the whole of it once for each replicate. Yields the number of fits made."""
        width, cells = len(self.models), len(self.draws) * len(self.models)

        def trial(task: int) -> _Trial:
            index, (i, j) = task // cells, divmod(task % cells, width)
            draws = self.draws[i]
            data, start = draws.data(index), perf_counter()
            fitted = self.models[j].fit(data, draws.learner_seed(index))
            seconds, seen = perf_counter() - start, data.usable()
            train_error = weighted_mean(losses(fitted.scores(seen.x), seen.y), seen.weights)
            return _Trial(fitted.status, fitted.step.warnings, draws.error(fitted, data), train_error, seconds)

        for task, result in enumerate(in_order(trial, cells * self.replicates, self.cost().fit / cells)):
            i, j = divmod(task % cells, width)
            standing = self.table[i][j]
            standing.error.add(result.error)
            standing.train_error.add(result.train_error)
            standing.seconds = min(standing.seconds, result.seconds)
            standing.diverged += result.status == "diverged"
            self.outcomes.add(result.status, result.warnings)
            if task // cells == self.replicates - 1 and not standing.error.count:
                raise Refusal("No resample left a point out. Use more replicates, or give `test`.", "replicates")
            yield task + 1
