"""Models. These unions are the only list of them."""

from typing import Annotated

from pydantic import Field

from core.models.adaboost import AdaBoost, AdaBoostDetails
from core.models.bagging import Bagging, BaggingDetails
from core.models.discriminant import LDA, QDA, GaussianDetails, NaiveBayes
from core.models.forest import Forest, ForestDetails
from core.models.gaussian_process import GaussianProcess, GaussianProcessDetails
from core.models.gradient_boosting import GradientBoosting, GradientBoostingDetails
from core.models.knn import KNN, KNNDetails
from core.models.linear import Linear, LinearDetails
from core.models.mlp import MLP, NetworkDetails
from core.models.svm import SVM, SVMDetails
from core.models.tree import Tree, TreeDetails
from core.models.voting import Voting, VotingDetails

_Single = Linear | SVM | KNN | Tree | MLP | NaiveBayes | LDA | QDA | GaussianProcess
_OfTrees = Forest | AdaBoost | GradientBoosting
_OfModels = Bagging | Voting

# What a model that holds others may hold. Its own file cannot name these until they are all defined.
SingleModel = Annotated[_Single, Field(discriminator="kind")]
VotingMember = Annotated[_Single | _OfTrees, Field(discriminator="kind")]
Bagging.model_rebuild()
Voting.model_rebuild()

AnyModel = Annotated[_Single | _OfTrees | _OfModels, Field(discriminator="kind")]
AnyDetails = (
    LinearDetails
    | SVMDetails
    | KNNDetails
    | TreeDetails
    | NetworkDetails
    | GaussianDetails
    | GaussianProcessDetails
    | ForestDetails
    | AdaBoostDetails
    | GradientBoostingDetails
    | BaggingDetails
    | VotingDetails
)
