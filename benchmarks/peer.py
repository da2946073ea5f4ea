"""scikit-learn behind a minimal FastAPI endpoint that answers with the same grid as /api/fit."""

import warnings

import numpy as np
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.base import is_regressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

# Other datasets and settings than those of models.py, which the code was tuned on.
# A dataset, our model's settings, and the steps of scikit-learn's same model for n points.
CASES = {
    "least squares, degree 7": (
        {"kind": "saddle"},
        {"kind": "linear", "degree": 7},
        lambda n: [PolynomialFeatures(7, include_bias=False), linear_model.LinearRegression()],
    ),
    "softmax, degree 2": (
        {"kind": "mixture", "classes": 4},
        {"kind": "linear", "degree": 2, "l2": 1e-4},
        lambda n: [
            PolynomialFeatures(2, include_bias=False),
            linear_model.LogisticRegression(C=5000 / n, max_iter=1000),
        ],
    ),
    "SVM, RBF, C 10": (
        {"kind": "checkerboard"},
        {"kind": "svm", "c": 10, "gamma": 3},
        lambda n: [svm.SVC(C=10, gamma=3)],
    ),
    "SVM, cubic, 5 classes": (
        {"kind": "blobs", "classes": 5},
        {"kind": "svm", "kernel": "poly", "gamma": 1, "coef0": 1},
        lambda n: [svm.SVC(kernel="poly", gamma=1, coef0=1)],
    ),
    "3 neighbours": ({"kind": "spirals"}, {"kind": "knn", "k": 3}, lambda n: [neighbors.KNeighborsClassifier(3)]),
    "40 neighbours, values": (
        {"kind": "ripple"},
        {"kind": "knn", "k": 40, "weights": "distance"},
        lambda n: [neighbors.KNeighborsRegressor(40, weights="distance")],
    ),
    "tree, no limit": (
        {"kind": "xor", "flip": 0.1},
        {"kind": "tree", "max_depth": None},
        lambda n: [tree.DecisionTreeClassifier()],
    ),
    "forest of 40, values": (
        {"kind": "saddle"},
        {"kind": "forest", "trees": 40},
        lambda n: [ensemble.RandomForestRegressor(40)],
    ),
    "network (32, 16), 10 epochs": (
        {"kind": "circles"},
        {
            "kind": "mlp",
            "hidden": [32, 16],
            "activation": "relu",
            "l2": 0,
            "training": {"epochs": 10, "batch_size": 32, "learning_rate": 0.03},
        },
        lambda n: [
            neural_network.MLPClassifier((32, 16), alpha=0, batch_size=32, learning_rate_init=0.03, max_iter=10)
        ],
    ),
    "naive Bayes": ({"kind": "imbalanced"}, {"kind": "naive_bayes"}, lambda n: [naive_bayes.GaussianNB()]),
    "LDA": ({"kind": "gaussians"}, {"kind": "lda"}, lambda n: [discriminant_analysis.LinearDiscriminantAnalysis()]),
    "QDA, 8 classes": (
        {"kind": "blobs", "classes": 8},
        {"kind": "qda"},
        lambda n: [discriminant_analysis.QuadraticDiscriminantAnalysis()],
    ),
    "Gaussian process": (
        {"kind": "saddle"},
        {"kind": "gaussian_process", "length_scale": 1},
        lambda n: [GaussianProcessRegressor(RBF(1), alpha=0.04, optimizer=None, normalize_y=True)],
    ),
    "vote of 2": (
        {"kind": "spirals"},
        {"kind": "voting", "voting": "soft", "models": [{"kind": "qda"}, {"kind": "tree"}]},
        lambda n: [
            ensemble.VotingClassifier(
                [
                    ("a", discriminant_analysis.QuadraticDiscriminantAnalysis()),
                    ("b", tree.DecisionTreeClassifier(max_depth=5)),
                ],
                voting="soft",
            )
        ],
    ),
    "bag of 10 5-NN": (
        {"kind": "circles"},
        {"kind": "bagging", "members": 10, "base": {"kind": "knn"}},
        lambda n: [ensemble.BaggingClassifier(neighbors.KNeighborsClassifier(), 10)],
    ),
    "AdaBoost, 30 of depth 3": (
        {"kind": "checkerboard", "flip": 0.05},
        {"kind": "adaboost", "rounds": 30, "max_depth": 3},
        lambda n: [ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(max_depth=3), n_estimators=30)],
    ),
    "gradient boosting, 30, 3 classes": (
        {"kind": "mixture", "classes": 3},
        {"kind": "gradient_boosting", "rounds": 30},
        lambda n: [ensemble.GradientBoostingClassifier(n_estimators=30)],
    ),
}


def pipeline(case: str, n: int) -> Pipeline:
    return make_pipeline(StandardScaler(), *CASES[case][2](n))


def grid_of(case: str, x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    model = pipeline(case, len(x)).fit(x, y)
    low, high = x.min(axis=0), x.max(axis=0)
    cells = np.stack(np.meshgrid(*np.linspace(low, high, 128).T), axis=-1).reshape(-1, 2)
    if not hasattr(model, "predict_proba"):
        return {"value" if is_regressor(model) else "class_index": model.predict(cells).reshape(128, 128)}
    probability = model.predict_proba(cells).T.reshape(-1, 128, 128)
    return {"class_index": probability.argmax(axis=0), "probability": probability}


class Points(BaseModel):
    case: str
    x: list[list[float]]
    y: list[float]


def create_app() -> FastAPI:
    threadpool_limits(1)
    warnings.filterwarnings("ignore", module="sklearn")
    app = FastAPI()

    @app.post("/fit")
    def fit(points: Points) -> JSONResponse:  # Given a response, FastAPI skips its slow conversion of each number.
        maps = grid_of(points.case, np.array(points.x), np.array(points.y))
        return JSONResponse({name: values.tolist() for name, values in maps.items()})

    return app
