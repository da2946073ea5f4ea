"""A linear model's settings, which of them go together, what they cost, and the features and loss they choose."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import model_validator

from core.arrays import Floats
from core.data.features import POLYNOMIAL, RADIAL, SINE, FeatureMap, Products, RandomRamps, bounds, count_features
from core.data.sample import Shape
from core.gradient import newton
from core.gradient.forecasts import descent_cost
from core.gradient.losses import HINGE, KINDS, LOGISTIC, SOFTMAX, SQUARED, Loss
from core.gradient.network import LINEAR, Network
from core.gradient.training import Training, l1_setting, l2_setting
from core.models.class_weights import ClassWeighted
from core.models.contract import Cost, widening
from core.models.linear.search import TRIES, WHY_SEARCH
from core.randomness import Purpose, key_for
from core.spec import Int, InvalidSettings, Real, setting
from core.wording import counted

MOST_FEATURES = 2000
LOSSES = {"logistic": "Logistic", "hinge": "Hinge", "squared": "Squared", "perceptron": "Perceptron", "zero_one": "0-1"}
FEATURES = {"polynomial": POLYNOMIAL, "sine": SINE, "radial": RADIAL}


class LinearSettings(ClassWeighted):
    kind: Literal["linear"] = "linear"
    features: Literal["polynomial", "sine", "radial", "random"] = setting(
        "polynomial",
        "Feature map",
        "The functions of the inputs that get a weight: powers, waves, bumps on a grid, or ramps at random.",
        labels={"polynomial": "Polynomial", "sine": "Sine", "radial": "Radial (RBF)", "random": "Random"},
    )
    degree: Int = setting(
        1,
        "Degree",
        "The highest power, or the fastest wave. 0 is a constant.",
        within=(0, 30),
        slider=(0, 15),
        primary=True,
        when={"features": ["polynomial", "sine"]},
        effect="capacity",
    )
    bumps: Int = setting(
        5,
        "RBF centres",
        "How many radial basis functions (bumps) lie along each input.",
        within=(2, 100),
        slider=(2, 15),
        primary=True,
        when={"features": ["radial"]},
        effect="capacity",
    )
    ramps: Int = setting(
        20,
        "Random features",
        "How many random features there are. Without regularization, squared error peaks at about one a point.",
        within=(1, MOST_FEATURES),
        slider=(1, 1000),
        log=True,
        peak=True,
        primary=True,
        when={"features": ["random"]},
        effect="capacity",
    )
    loss: Literal["logistic", "hinge", "squared", "perceptron", "zero_one"] | None = setting(
        None,
        "Loss",
        "What a wrong prediction costs. By default, logistic for classes and squared for values.",
        null="Default",
        labels=LOSSES,
        tasks=["classification"],
        implies={"perceptron": {"solver": "gradient"}},
    )
    multiclass: Literal["softmax", "one_vs_rest"] = setting(
        "softmax",
        "Multiclass",
        "With three or more: fit them together, or each against the rest. The other losses always do the latter.",
        labels={"softmax": "Softmax", "one_vs_rest": "One-vs-rest"},
        tasks=["classification"],
        when={"loss": [None, "logistic"]},
    )
    l2: Real | None = l2_setting(
        "Automatic is none, unless the exact logistic fit to standardized points separates the classes, "
        "or has categories among its inputs. Then it is 1 / (2 × points)."
    )
    l1: Real = l1_setting()
    solver: Literal["exact", "gradient"] = setting(
        "exact",
        "Solver",
        "Go straight to the best weights, or descend the gradient.",
        labels={"exact": "Exact", "gradient": "Gradient descent"},
        when={"loss": [None, "logistic", "hinge", "squared"]},
    )
    training: Training = setting(
        Training(), "Training", "How to descend.", when={"solver": ["gradient"], "loss": [None, *KINDS]}
    )

    @model_validator(mode="before")
    @classmethod
    def _perceptron_descends(cls, given: Any) -> Any:
        is_perceptron = isinstance(given, dict) and given.get("loss") == "perceptron"
        return {"solver": "gradient"} | given if is_perceptron else given

    @property
    def resumable(self) -> bool:
        return self.solver == "gradient"

    @property
    def counts(self) -> str:
        return "epoch" if self.resumable else "step"

    @property
    def needs_validation(self) -> bool:
        return self.resumable and self.training.early_stopping

    def timeline(self, shape: Shape) -> Sequence[int]:
        return range(self.training.epochs + 1) if self.resumable else widening(newton.MOST_STEPS)

    def check(self, shape: Shape) -> None:
        if not shape.classes and self.loss not in (None, "squared"):
            raise InvalidSettings(
                f"The {self.loss} loss is for classes. Regression uses the squared loss.", "model", "loss"
            )
        if self.loss == "perceptron" and not self.resumable:
            message = "The perceptron's loss is least with all weights at zero, so it needs the gradient solver."
            raise InvalidSettings(message, "model", "solver")
        if self.loss == "zero_one" and self.resumable:
            raise InvalidSettings(f"{WHY_SEARCH} Leave out `solver`, and it is minimised by search.", "model", "solver")
        if (count := self.feature_count(shape)) > MOST_FEATURES:
            message = (
                f"On {counted(shape.inputs, 'input')} this makes {count:.6g} features; the limit is {MOST_FEATURES:,}."
            )
            raise InvalidSettings(message, "model", "bumps" if self.features == "radial" else "degree")
        if self.resumable:
            self.training.check(shape)

    def cost(self, shape: Shape) -> Cost:
        size, loss = min(self.feature_count(shape), MOST_FEATURES) + 1, self.loss_for(shape.classes)
        point, memory = 2e-9 * (size + shape.inputs) + 2e-10 * size * loss.outputs, 32.0 * size * shape.rows
        features = 8 * size * (shape.inputs + 4)  # bytes, to say what each is
        if self.resumable:
            network = Network(np.array([size - 1, loss.outputs]), LINEAR)
            seconds, training, kept = descent_cost(network, self.training, shape)
            return Cost(seconds, point, memory + training, kept=kept + features + 16 * network.size)
        rank = min(size, shape.rows)
        seconds = 3e-5 + shape.rows * size * (1e-8 + 2e-10 * rank)
        if self.loss == "zero_one":
            seconds += TRIES * (6e-5 + shape.rows * (4e-8 + 5e-10 * rank * loss.outputs))
        if loss.kind != SQUARED or self.l1:
            joint, rank = loss.outputs if loss.kind == SOFTMAX else 1, size if self.l1 else rank
            step = 1e-5 + shape.rows * joint * (1e-8 * min(joint, 8) + 5e-11 * joint * rank**2)
            step += 2e-11 * (joint * rank) ** 3
            # Curves can often part some of many classes from the rest, and then those weights grow for long.
            unbounded = joint > 2 and size > shape.inputs + 1 and not self.l2
            seconds += (100 if unbounded else 60 if self.l1 or loss.kind == HINGE else 15) * step * loss.outputs / joint
            memory += 16 * (joint * rank) ** 2 + 40 * min(shape.rows, newton.PIECE) * joint * rank
        kept = features + 16 * size * loss.outputs + 6000
        return Cost(seconds, point, memory + 24 * size * rank + 64 * shape.rows * loss.outputs + 2 * kept, kept=kept)

    def feature_map(self, x: Floats, seed: int, l2: float) -> FeatureMap:
        if self.features == "random":
            return RandomRamps.of(self.ramps, x, key_for(seed, Purpose.WEIGHTS))
        if self.features != "polynomial":
            return Products.sine(self.degree, x) if self.features == "sine" else Products.radial(self.bumps, x)
        centre = np.zeros(x.shape[1])
        if self.degree > 1 and not (l2 or self.l1 or self.resumable):
            # Powers of 2020 to 2026 are too alike to tell apart. Those of x - 2023 make the same curves.
            for j, (low, high) in enumerate(zip(*(ends.tolist() for ends in bounds(x)), strict=True)):
                centre[j] = (low + high) / 2 if abs(low + high) > 8 * (high - low) > 0 else 0
        return Products.polynomial(self.degree, centre)

    def feature_count(self, shape: Shape) -> int:
        if self.features == "random":
            return self.ramps
        order = self.bumps if self.features == "radial" else self.degree
        return count_features(FEATURES[self.features], order, shape.inputs)

    def loss_for(self, classes: int) -> Loss:
        if self.loss and self.loss not in ("logistic", "zero_one"):
            return Loss(KINDS[self.loss], classes)
        separately = classes and self.multiclass == "one_vs_rest" and self.loss != "zero_one"
        return Loss(LOGISTIC, classes) if separately else Loss.for_task(classes)
