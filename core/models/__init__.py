"""Models. These unions are the only list of them."""

from typing import Annotated

from pydantic import Field

from core.models.forest import Forest, ForestDetails
from core.models.knn import KNN, KNNDetails
from core.models.linear import Linear, LinearDetails
from core.models.mlp import MLP, NetworkDetails
from core.models.svm import SVM, SVMDetails
from core.models.tree import Tree, TreeDetails

AnyModel = Annotated[Linear | SVM | KNN | Tree | Forest | MLP, Field(discriminator="kind")]
AnyDetails = LinearDetails | SVMDetails | KNNDetails | TreeDetails | ForestDetails | NetworkDetails
