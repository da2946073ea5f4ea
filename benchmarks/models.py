"""Fit plus a 128 x 128 grid of predictions, and a network's training alone, against scikit-learn."""

from functools import partial

from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from benchmarks.serving import Server
from benchmarks.timing import Race, print_ratios
from core import models
from core.data import Blobs, Moons, Ripple
from core.data.grid import Grid
from core.data.sample import Data

L2 = 1e-3


def polynomial(degree, estimator):
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), estimator)


def network(epochs):
    settings = {
        "alpha": 0,
        "batch_size": 10,
        "learning_rate_init": 0.03,
        "max_iter": epochs,
        "n_iter_no_change": epochs,
    }
    theirs = neural_network.MLPClassifier((8, 8, 8), "tanh", **settings)
    return (
        Moons,
        models.MLP(hidden=(8, 8, 8), l2=0, training={"epochs": epochs, "learning_rate": 0.03}),
        lambda n: theirs,
    )


def voters(n):
    members = [
        linear_model.LogisticRegression(C=1 / (2 * L2 * n)),
        neighbors.KNeighborsClassifier(),
        tree.DecisionTreeClassifier(max_depth=5),
    ]
    return ensemble.VotingClassifier(list(zip("abc", members, strict=True)))


# The dataset, our model, and scikit-learn's same model for n points.
PAIRS = {
    "ridge, degree 5": (Ripple, models.Linear(degree=5, l2=L2), lambda n: polynomial(5, linear_model.Ridge(L2 * n))),
    "logistic, degree 3": (
        Moons,
        models.Linear(degree=3, l2=L2),
        lambda n: polynomial(3, linear_model.LogisticRegression(C=1 / (2 * L2 * n))),
    ),
    "softmax, degree 1": (Blobs, models.Linear(l2=L2), lambda n: linear_model.LogisticRegression(C=1 / (2 * L2 * n))),
    "SVM, RBF": (Moons, models.SVM(gamma=1), lambda n: svm.SVC(gamma=1)),
    "SVM, linear": (Moons, models.SVM(kernel="linear"), lambda n: svm.SVC(kernel="linear")),
    "SVM regression, RBF": (Ripple, models.SVM(c=1, gamma=5, epsilon=0.1), lambda n: svm.SVR(gamma=5)),
    "15 neighbours": (Moons, models.KNN(k=15), lambda n: neighbors.KNeighborsClassifier(15)),
    "tree, depth 8": (Moons, models.Tree(max_depth=8), lambda n: tree.DecisionTreeClassifier(max_depth=8)),
    "forest of 100": (Moons, models.Forest(), lambda n: ensemble.RandomForestClassifier()),
    "network (8, 8, 8), 20 epochs": network(20),
}
MORE_PAIRS = {
    "naive Bayes": (Blobs, models.NaiveBayes(), lambda n: naive_bayes.GaussianNB()),
    "LDA": (Blobs, models.LDA(), lambda n: discriminant_analysis.LinearDiscriminantAnalysis()),
    "QDA": (Blobs, models.QDA(), lambda n: discriminant_analysis.QuadraticDiscriminantAnalysis()),
    "Gaussian process": (
        Ripple,
        models.GaussianProcess(length_scale=0.3),
        lambda n: GaussianProcessRegressor(RBF(0.3), alpha=0.04, optimizer=None),
    ),
    "vote of 3": (Moons, models.Voting(models=(models.Linear(l2=L2), models.KNN(), models.Tree())), voters),
    "bag of 50 trees": (Moons, models.Bagging(), lambda n: ensemble.BaggingClassifier(n_estimators=50)),
    "AdaBoost, 50 stumps": (Moons, models.AdaBoost(), lambda n: ensemble.AdaBoostClassifier()),
    "gradient boosting, 100": (Moons, models.GradientBoosting(), lambda n: ensemble.GradientBoostingClassifier()),
}


def race(dataset, ours, make_theirs, n: int, grid: bool = True) -> Race:
    train, theirs = dataset(n=n).splits().train, make_theirs(n)
    x, y = train.x, train.y
    edges = list(zip(x.min(axis=0), x.max(axis=0), strict=True))
    points = Grid.over(*edges, 128).points
    if not grid:
        return lambda: ours.fit(Data.of(x, y, train.classes)), lambda: theirs.fit(x, y)
    return (
        lambda: ours.fit(Data.of(x, y, train.classes)).predict(Grid.over(*edges, 128)),
        lambda: theirs.fit(x, y).predict(points),
    )


def measure(server: Server) -> None:
    for title, pairs in (("fit and grid", PAIRS), ("fit and grid: ensembles and Gaussian models", MORE_PAIRS)):
        print_ratios(title, "scikit-learn", {name: partial(race, *pair) for name, pair in pairs.items()})
    print_ratios(
        "training alone", "scikit-learn", {"network (8, 8, 8), batch 10": partial(race, *network(30), grid=False)}
    )
