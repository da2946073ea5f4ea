"""The elbow method: how well the points cluster, for each number of clusters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.data.sample import Data
from core.evaluation.clusters import silhouette
from core.models.fitted import Fitted
from core.models.unsupervised import Clustering, Coder
from core.models.unsupervised.gaussian_mixture import FittedMixture


@dataclass(frozen=True)
class ElbowRow:
    k: int
    inertia: float
    """The sum of the squared distances from the training points to their clusters' centres."""
    silhouette: float | None
    """From -1 to 1: how much nearer the points are to their own cluster than to the next. Null for one cluster."""
    bic: float | None
    """For a mixture: the Bayesian information criterion. Less is better. Null where a Gaussian has collapsed, or
    rests on too few points: its likelihood would be high by accident."""


def elbow(models: Sequence[Clustering], data: Data, seed: int) -> Iterator[tuple[Fitted, ElbowRow]]:
    """`models` have k = 1, 2 and so on."""
    one_gaussian = None
    for model in models:
        fitted = model.fit(data, seed)
        coder, bic = Coder.of(fitted), None
        if isinstance(mixture := fitted.predictor, FittedMixture):
            one_gaussian = one_gaussian or mixture
            bic = None if mixture.overfits(one_gaussian) else fitted.details().bic
        inertia = coder.metrics(data).error * len(data)
        yield fitted, ElbowRow(model.k, inertia, silhouette(coder.scaled(data.x), fitted.predict(data.x)), bic)
