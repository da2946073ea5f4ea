"""Our models as scikit-learn estimators, for its pipelines and searches.

search = GridSearchCV(Classifier(bl.SVM()), {"model__c": [0.1, 1, 10]})
"""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("boundarylab.sklearn needs scikit-learn 1.6 or later: pip install scikit-learn") from error

from core.arrays import Floats
from core.checks import check_instance
from core.models import PositiveUnlabelled
from core.models.contract import Model
from core.spec import InvalidSettings, Spec, Task

__all__ = ["Classifier", "Regressor"]


class _Estimator(BaseEstimator):  # type: ignore[misc]
    _task: ClassVar[Task]

    def __init__(self, model: Model, *, standardize: bool = True, random_state: Any = 0) -> None:
        self.model, self.standardize, self.random_state = model, standardize, random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The model's settings are parameters too, such as `model__c` and `model__training__epochs`."""
        own = super().get_params(deep=False)
        return own | _settings(self.model, "model__") if deep and isinstance(self.model, Spec) else own

    def set_params(self, **params: Any) -> Self:
        """A model never changes, so new settings make a new one."""
        settings = {
            name.removeprefix("model__"): params.pop(name) for name in list(params) if name.startswith("model__")
        }
        super().set_params(**params)
        if settings:
            self.model = _changed(self.model, settings)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`fitted_` is then what the model's own `fit` returned."""
        check_instance("model", self.model, Model)
        X, y = validate_data(self, X, y, y_numeric=self._task == "regression")
        if self._task == "classification":
            check_classification_targets(y)
            if not self.__sklearn_tags__().classifier_tags.multi_class and len(np.unique(y)) > 2:
                raise ValueError(f"Only binary classification is supported. {self.model.title} is for two classes.")
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        options = {"sample_weight": sample_weight, "seed": int(seed), "standardize": self.standardize}
        try:
            self.fitted_ = self.model.fit(X, y, task=self._task, **options)
        except InvalidSettings as error:  # In a search, this may be one fold of the user's rows.
            raise ValueError(f"With n_samples={len(X)}: {error}") from None
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        return self.fitted_.predict(validate_data(self, X, reset=False))


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """`Classifier(bl.SVM())`. With `standardize`, the model scales each column first."""

    _task = "classification"

    @property
    def classes_(self) -> NDArray[Any] | None:
        return self.fitted_.classes

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.fitted_.predict_proba(validate_data(self, X, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not isinstance(self.model, PositiveUnlabelled)
        return tags


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """`Regressor(bl.Forest())`. With `standardize`, the model scales each column first."""

    _task = "regression"


def _settings(spec: Spec, prefix: str) -> dict[str, Any]:
    found = {}
    for name, value in spec:
        if name != "kind":
            found[prefix + name] = value
            found |= _settings(value, f"{prefix}{name}__") if isinstance(value, Spec) else {}
    return found


def _changed(spec: Any, settings: dict[str, Any]) -> Any:
    """All at once, since some settings are valid only together."""
    values = {name: value for name, value in settings.items() if "__" not in name}
    for part in {name.partition("__")[0] for name in settings.keys() - values.keys()}:
        if not isinstance(inner := values.get(part, getattr(spec, part, None)), Spec):
            raise ValueError(f"{type(spec).__name__} has no group of settings called {part!r}.")
        prefix = f"{part}__"
        own = {name.removeprefix(prefix): value for name, value in settings.items() if name.startswith(prefix)}
        values[part] = _changed(inner, own)
    return spec.with_values(
        {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}
    )
