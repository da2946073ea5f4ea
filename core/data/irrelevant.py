"""Irrelevant inputs: more columns, of noise that has nothing to do with the answer. The best possible error stays
the same, but a learner does not know which columns to ignore."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Answers, Floats
from core.data.distributions import Distribution, Probes
from core.data.grid import Grid, Inputs, check_inputs, points_of
from core.data.sample import Data
from core.randomness import Purpose, key_for, subkey, uniforms


@dataclass(frozen=True)
class Padded(Distribution):
    real: Distribution
    extra: int

    def sample(self, count: int, key: int) -> Data:
        return self.real.sample(count, key).mapped(lambda x: self._padded(x, key))

    def truth(self, x: Inputs) -> Floats:
        x = check_inputs("x", x, self.real.probes.x.shape[1] + self.extra)
        if isinstance(x, Grid) and max(x.across, x.up) < len(x.held) - self.extra:
            return self.real.truth(replace(x, held=x.held[: -self.extra]))
        return self.real.truth(points_of(x)[:, : -self.extra])

    @cached_property
    def probes(self) -> Probes:
        return Probes(self._padded(self.real.probes.x, 0), self.real.probes.truth)

    @property
    def bayes_error(self) -> float:
        return self.real.bayes_error

    def true_error(self, predicted: Answers) -> float:
        return self.real.true_error(predicted)

    @cached_property
    def _reach(self) -> float:
        """Uniform noise out to this, either side of zero, has the mean variance of the real inputs."""
        return float(np.sqrt(3 * self.real.probes.x.var(axis=0).mean()))

    def _padded(self, x: Floats, key: int) -> Floats:
        """Each column has its own key, so adding one leaves the others as they were."""
        key = key_for(key, Purpose.IRRELEVANT)
        columns = [self._reach * (2 * uniforms(subkey(key, j), len(x)) - 1) for j in range(self.extra)]
        return np.vstack([x.T, *columns]).T.copy()
