"""Update rules and learning-rate schedules. A rule knows no model: it moves a flat vector against a gradient."""

from typing import Any, Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.runtime.compiling import jit, scalar_jit
from core.spec import Int, Real, Spec, setting

TITLES = {"sgd": "Plain (SGD)", "momentum": "Momentum", "adagrad": "AdaGrad", "rmsprop": "RMSProp", "adam": "Adam"}
SGD, MOMENTUM, ADAGRAD, RMSPROP, ADAM = range(5)
Schedule = Literal["constant", "step", "exponential", "cosine"]


class Rule(NamedTuple):
    kind: int
    b1: float  # the share of mu that is kept at each update
    b2: float  # and of nu
    epsilon: float


class OptimizerState(NamedTuple):
    """The weights, and what the rule remembers. An update changes all of these arrays in place."""

    weights: Floats
    count: Ints  # type: ignore[assignment]  # one number: the updates so far
    mu: Floats  # momentum's velocity, or Adam's mean gradient
    nu: Floats  # the sum (AdaGrad) or mean (RMSProp, Adam) of the squared gradients

    @classmethod
    def at(cls, weights: Floats) -> "OptimizerState":
        return cls(weights.copy(), np.zeros(1, np.int64), np.zeros(len(weights)), np.zeros(len(weights)))

    def copy(self) -> "OptimizerState":
        return OptimizerState(self.weights.copy(), self.count.copy(), self.mu.copy(), self.nu.copy())


@jit
def update(rule: Rule, state: OptimizerState, gradient: Floats, rate: float) -> None:
    """One step against the gradient."""
    (kind, b1, b2, epsilon), (weights, count, mu, nu) = rule, state
    count[0] += 1
    if kind == SGD:
        for i in range(len(weights)):
            weights[i] = _flushed(weights[i] - rate * gradient[i])
    elif kind == MOMENTUM:  # Polyak, 1964
        for i in range(len(weights)):
            mu[i] = _flushed(b1 * mu[i] + gradient[i])
            weights[i] = _flushed(weights[i] - rate * mu[i])
    elif kind != ADAM:  # AdaGrad: Duchi, Hazan and Singer, 2011. RMSProp: Tieleman and Hinton, 2012
        kept, added = (1.0, 1.0) if kind == ADAGRAD else (b2, 1 - b2)
        for i in range(len(weights)):
            nu[i] = _flushed(kept * nu[i] + added * gradient[i] ** 2)
            weights[i] = _flushed(weights[i] - rate * gradient[i] / (np.sqrt(nu[i]) + epsilon))
    else:  # Adam: Kingma and Ba, 2015. Both means start at zero, and the bias correction makes up for that.
        mu_correction, nu_correction = 1 / (1 - b1 ** float(count[0])), 1 / (1 - b2 ** float(count[0]))
        for i in range(len(weights)):
            mu[i] = _flushed(b1 * mu[i] + (1 - b1) * gradient[i])
            nu[i] = _flushed((1 - b2) * gradient[i] ** 2 + b2 * nu[i])  # The order decides the last digit.
            mu_hat, nu_hat = mu_correction * mu[i], nu_correction * nu[i]
            weights[i] = _flushed(weights[i] - rate * (mu_hat / (np.sqrt(nu_hat) + epsilon)))


@scalar_jit
def _flushed(x: float) -> float:
    """Numbers that decay for ever become subnormal, and arithmetic on those is a hundred times slower."""
    return 0.0 if abs(x) < 1e-150 else x


def _decay(default: float, title: str, of: str, optimizer: str) -> Any:
    description = f"The share of the {of} that is kept at each update."
    return setting(default, title, description, within=(0, 0.9999), slider=(0, 0.999), when={"optimizer": [optimizer]})


def rate_setting(default: float, fine: bool = False) -> Any:
    description = (
        "Scales each step of gradient descent. Too small learns slowly; too large overshoots, and may diverge."
    )
    return setting(
        default,
        "Learning rate",
        description,
        within=(0, 1000),
        slider=(1e-4, 10),
        log=True,
        fine=fine,
        primary=True,
        effect="other",
    )


def schedule_setting(default: Schedule) -> Any:
    return setting(
        default,
        "Learning rate schedule",
        "How the learning rate falls: by halves, smoothly, or along a cosine that reaches zero at the end.",
        labels={"constant": "Constant", "step": "Step", "exponential": "Exponential", "cosine": "Cosine"},
    )


def half_life_setting(unit: str) -> Any:
    description, when = f"The rate halves in this many {unit}.", {"schedule": ["step", "exponential"]}
    return setting(100, "Half-life", description, within=(1, 100_000), slider=(1, 1000), log=True, when=when)


class Optimizer(Spec):
    optimizer: Literal["sgd", "momentum", "adagrad", "rmsprop", "adam"] = setting(
        "adam", "Optimizer", "The rule that turns each gradient into a step.", labels=TITLES
    )
    learning_rate: Real = rate_setting(0.03)
    momentum: Real = _decay(0.9, "Momentum", "velocity", "momentum")
    decay: Real = _decay(0.9, "Decay rate", "mean squared gradient", "rmsprop")
    beta1: Real = _decay(0.9, "β₁", "mean gradient", "adam")
    beta2: Real = _decay(0.999, "β₂", "mean squared gradient", "adam")
    epsilon: Real = setting(
        1e-8, "Epsilon", "Added outside the root, against division by zero.", within=(1e-30, 1), hidden=True
    )
    schedule: Schedule = schedule_setting("constant")
    half_life: Int = half_life_setting("epochs")

    @property
    def rule(self) -> Rule:
        kind = list(TITLES).index(self.optimizer)
        decays = (self.beta1, self.beta2) if kind == ADAM else (self.momentum, self.decay)
        return Rule(kind, *decays, self.epsilon)

    def factors(self, count: int) -> Floats:
        """What the schedule multiplies the rate by, in each of `count` epochs."""
        done = np.arange(count, dtype=np.float64)
        match self.schedule:
            case "constant":
                return np.ones(count)
            case "step":
                return np.exp2(-(done // self.half_life))
            case "exponential":
                return np.exp2(-done / self.half_life)
            case "cosine":
                return (1 + np.cos(np.pi * done / count)) / 2
