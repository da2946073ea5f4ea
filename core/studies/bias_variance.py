"""The bias and variance of a learner: train it on many fresh draws, and see how its fits miss and scatter."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, get_args

import numpy as np

from core.arrays import Floats
from core.checks import check_instance, check_int
from core.data.dataset import Dataset
from core.data.grid import Inputs
from core.models.contract import Cost, Model
from core.models.fitted import Fitted, Status, checked_points
from core.models.outcomes import Outcomes
from core.runtime.blas import on_one_blas_thread
from core.runtime.threads import in_order
from core.scores import Scores
from core.spec import InvalidSettings
from core.studies.decomposition import BIAS, DISAGREEMENT, GROUPS, VARIANCE, Loss, Tally, Terms, noise_at
from core.studies.draws import Draws, replicate_name

SKETCHES = 24
NO_PROBABILITIES = "This model gives no probabilities, so its Brier loss takes each prediction as certain."


def chosen_loss(loss: Loss | None, classes: int) -> Loss:
    if loss not in (None, *get_args(Loss)):
        raise InvalidSettings(f"The loss must be `zero_one`, `brier` or `squared`, not {loss!r}.", "loss")
    if loss and (loss == "squared") != (classes == 0):
        fitting = "Classes take `zero_one` or `brier`" if classes else "Regression takes `squared`"
        raise InvalidSettings(f"{fitting}, not `{loss}`.", "loss")
    return loss or ("zero_one" if classes else "squared")


def predictions(scores: Scores, loss: Loss) -> Floats:
    """(outputs, points): what the loss is taken of."""
    if loss == "squared":
        return scores.values
    return probability if loss == "brier" and (probability := scores.probability) is not None else scores.votes


def overall_noise(draws: Draws, loss: Loss) -> float | None:
    if not draws.distribution:
        return None
    return float(noise_at(loss, draws.truth, 0).mean()) if loss == "brier" else draws.distribution.bayes_error


@dataclass(frozen=True)
class PointTerms:
    """The terms at chosen points. Those that need the truth are None on the user's own data."""

    main: Floats  # (outputs, points): the mean value, probability or vote
    truth: Floats | None
    noise: Floats | None
    bias: Floats | None
    variance: Floats | None
    disagreement: Floats | None


class Watch:
    """Chosen points at which to follow the terms, such as the cells of a plot."""

    def __init__(self, where: Inputs, draws: Draws, loss: Loss) -> None:
        where = checked_points(where, draws.x.shape[1], gaps=draws.splits.train.columns is not None)
        self.where, self._distribution = where, draws.distribution
        if draws.distribution:
            truth = draws.distribution.truth(where)
        else:
            truth = np.full((len(draws.truth), len(where)), draws.truth.mean())
        self.tally = Tally(loss, truth)

    def terms(self) -> PointTerms:
        tally, terms = self.tally, self.tally.at_points()
        zero_one = tally.loss == "zero_one"
        disagreement = terms[DISAGREEMENT] if zero_one else None
        if not self._distribution:
            return PointTerms(tally.mean(), None, None, None, None if zero_one else terms[VARIANCE], disagreement)
        noise = noise_at(tally.loss, tally.truth, self._distribution.bayes_error)
        return PointTerms(tally.mean(), tally.truth, noise, terms[BIAS], terms[VARIANCE], disagreement)


@dataclass(frozen=True)
class Estimate:
    status: Status
    warnings: list[str]
    replicates: int
    diverged: int
    not_converged: int
    terms: Terms
    cells: PointTerms | None
    query: PointTerms | None
    darts: list[Floats]  # each replicate's (outputs, points) at the query
    sketches: list[Any]


class _Replicate(NamedTuple):
    status: Status
    warnings: tuple[str, ...]
    judged: Floats | None
    predictions: list[Floats]  # at the judging points, then at each watch
    sketch: Any


@dataclass
class BiasVariance:
    dataset: Dataset
    model: Model
    replicates: int = 200
    seed: int = 0
    loss: Loss | None = None
    sealed: bool = False
    draws: Draws = field(init=False)

    def __post_init__(self) -> None:
        check_instance("model", self.model, Model)
        self.replicates = check_int("replicates", self.replicates, 2)
        self.draws = Draws.of(self.dataset, self.seed, self.model.needs_validation, self.sealed)
        self.shape = self.draws.splits.train.shape
        self.model.admit(self.shape)
        self.chosen = chosen_loss(self.loss, self.shape.classes)

    def cost(self, more_points: int = 0) -> Cost:
        """Of one replicate, with the memory of the whole study."""
        cost, points, rows = (self.model.cost(self.shape), len(self.draws.x) + more_points, self.shape.outputs + 2)
        seconds = 5e-5 + 1e-7 * self.shape.rows + cost.fit + points * (cost.point + 2e-9 * rows)
        memory = cost.memory + self.draws.prepared_bytes
        return Cost(seconds, 0, memory + 8 * rows * (GROUPS * len(self.draws.x) + 8 * points))

    def result(self) -> Terms:
        (last,) = self.estimates()
        return last.terms

    @on_one_blas_thread
    def estimates(
        self,
        stops: Sequence[int] = (),
        cells: Inputs | None = None,
        query: Floats | None = None,
        sketch: Callable[[Fitted, Scores], Any] | None = None,
    ) -> Iterator[Estimate]:
        """After each of `stops` replicates, and after all. `sketch` is given the first few fits and their scores
        at `cells`, and what it returns is kept."""
        draws, loss = self.draws, self.chosen
        on_cells, on_query = (None if where is None else Watch(where, draws, loss) for where in (cells, query))
        watches = [watch for watch in (on_cells, on_query) if watch]

        def replicate(index: int) -> _Replicate:
            data = draws.data(index)
            fitted = self.model.fit(data, draws.learner_seed(index))
            scores = [fitted.scores(draws.x), *(fitted.scores(watch.where) for watch in watches)]
            drawn = sketch(fitted, scores[1]) if sketch and on_cells and index < SKETCHES else None
            warnings = fitted.step.warnings
            if loss == "brier" and scores[0].scale == "margin":
                warnings += (NO_PROBABILITIES,)
            return _Replicate(
                fitted.status, warnings, draws.judged(data), [predictions(s, loss) for s in scores], drawn
            )

        tally, outcomes, noise = Tally(loss, draws.truth, GROUPS), Outcomes(), overall_noise(draws, loss)
        darts, sketches = [], []
        seconds = self.cost(sum(len(watch.where) for watch in watches)).fit
        name = partial(replicate_name, replicates=self.replicates)
        results = in_order(replicate, self.replicates, seconds, self.cost().memory, self.model.thread_safe, name)
        for done, result in enumerate(results, start=1):
            outcomes.add(result.status, result.warnings)
            tally.add(result.predictions[0], result.judged)
            for watch, seen in zip(watches, result.predictions[1:], strict=True):
                watch.tally.add(seen)
            if on_query:
                darts.append(result.predictions[-1])
            if result.sketch is not None:
                sketches.append(result.sketch)
            finished = done == self.replicates
            if (finished or done in stops) and (terms := tally.overall(noise)):
                yield Estimate(
                    outcomes.status(finished),
                    outcomes.warnings(),
                    done,
                    outcomes.statuses["diverged"],
                    outcomes.statuses["not_converged"],
                    terms,
                    on_cells.terms() if on_cells else None,
                    on_query.terms() if on_query else None,
                    darts.copy(),
                    sketches.copy(),
                )
            elif finished:
                raise InvalidSettings(
                    "No point was left out of two resamples. Use more replicates, or give `test`.", "replicates"
                )
