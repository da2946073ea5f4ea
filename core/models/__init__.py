"""Models. These unions are the only list of them."""

from typing import Annotated

from pydantic import Field

from core.models.adaboost import AdaBoost, AdaBoostDetails
from core.models.bagging import Bagging, BaggingDetails
from core.models.discriminant import LDA, QDA, GaussianDetails, NaiveBayes
from core.models.forest import Forest, ForestDetails
from core.models.gaussian_mixture import GaussianMixture, MixtureDetails
from core.models.gaussian_process import GaussianProcess, GaussianProcessDetails
from core.models.gradient_boosting import GradientBoosting, GradientBoostingDetails
from core.models.kmeans import KMeans, KMeansDetails
from core.models.knn import KNN, KNNDetails
from core.models.label_spreading import LabelSpreading, SpreadingDetails
from core.models.linear import Linear, LinearDetails
from core.models.mlp import MLP, NetworkDetails
from core.models.pca import PCA, PCADetails
from core.models.positive_unlabelled import PositiveUnlabelled, PositiveUnlabelledDetails
from core.models.self_training import SelfTraining, SelfTrainingDetails
from core.models.svm import SVM, SVMDetails
from core.models.tree import Tree, TreeDetails
from core.models.voting import Voting, VotingDetails

_Single = Linear | SVM | KNN | Tree | MLP | NaiveBayes | LDA | QDA | GaussianProcess
_OfTrees = Forest | AdaBoost | GradientBoosting
_OfModels = Bagging | Voting
_FewLabels = LabelSpreading | SelfTraining | PositiveUnlabelled
_NoLabels = KMeans | GaussianMixture | PCA

# What a model that holds others may hold. Its own file cannot name these until they are all defined.
SingleModel = Annotated[_Single, Field(discriminator="kind")]
VotingMember = Annotated[_Single | _OfTrees, Field(discriminator="kind")]
BaseLearner = Annotated[_Single | _OfTrees | _OfModels, Field(discriminator="kind")]
Bagging.model_rebuild()
Voting.model_rebuild()
SelfTraining.model_rebuild()
PositiveUnlabelled.model_rebuild()

AnyModel = Annotated[_Single | _OfTrees | _OfModels | _FewLabels | _NoLabels, Field(discriminator="kind")]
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
    | SpreadingDetails
    | SelfTrainingDetails
    | PositiveUnlabelledDetails
    | KMeansDetails
    | MixtureDetails
    | PCADetails
)
