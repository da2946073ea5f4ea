"""POST /api/elbow: how well the points cluster, for each number of clusters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from core.data import AnyDataset
from core.data.unlabelled import Groups
from core.evaluation.clusters import silhouette, silhouette_seconds
from core.models.fitted import Status
from core.models.outcomes import Outcomes
from core.models.unsupervised import MOST_CLUSTERS, Coder
from core.models.unsupervised.gaussian_mixture import GaussianMixture, Mixture
from core.models.unsupervised.kmeans import KMeans
from core.spec import Int, Spec, seed_setting
from server.api.answers import Answer
from server.endpoints.endpoint import Endpoint
from server.limits import check_work


class ElbowRequest(Spec):
    data: AnyDataset = Groups()
    model: Annotated[KMeans | GaussianMixture, Field(discriminator="kind")] = Field(
        KMeans(), description="Its `k`, `centers` and `keep` are not used."
    )
    seed: Int = seed_setting("Fixes the starts.")
    largest_k: Int = Field(10, ge=1, le=MOST_CLUSTERS, description="k runs from 1 to this, or to the points' number.")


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


@dataclass(frozen=True)
class ElbowFrame(Answer):
    status: Status
    warnings: list[str]
    rows: list[ElbowRow]


def frames(request: ElbowRequest, streaming: bool) -> Iterator[ElbowFrame]:
    train = request.model.splits_of(request.data).train
    request.model.with_clusters(1).admit(train.shape)
    models = [request.model.with_clusters(k) for k in range(1, min(request.largest_k, len(train)) + 1)]
    seconds = sum(model.cost(train.shape).fit + silhouette_seconds(*train.x.shape) for model in models)
    check_work(seconds, models[-1].cost(train.shape).memory, "Use a lower `largest_k` or fewer points.", "largest_k")
    rows, outcomes, whole = [], Outcomes(), None
    for model in models:
        fitted = model.fit(train, request.seed)
        outcomes.add(fitted.status, fitted.step.warnings)
        coder, bic = Coder.of(fitted), None
        if isinstance(mixture := fitted.predictor, Mixture):
            whole = whole or mixture
            bic = None if mixture.overfits(whole) else fitted.details().bic
        inertia = coder.metrics(train).error * len(train)
        shape = silhouette(coder.scaled(train.x), fitted.predict(train.x))
        rows.append(ElbowRow(model.k, inertia, shape, bic))
        if streaming or model is models[-1]:
            yield ElbowFrame(outcomes.status(model is models[-1]), outcomes.warnings(), rows.copy())


ENDPOINT = Endpoint(
    "elbow",
    "Measure a clustering for each number of clusters",
    ElbowRequest,
    ElbowFrame,
    frames,
    {"Three round groups": {"data": {"kind": "groups", "n": 60}, "model": {"kind": "kmeans"}, "largest_k": 5}},
)
