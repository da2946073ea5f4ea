"""scikit-learn behind a minimal FastAPI endpoint that answers with the same grid as /api/fit."""

import base64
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

# Datasets and settings that the code was not tuned on. Whoever tunes it on these should then replace them.
# A dataset, our model's settings, and the steps of scikit-learn's same model for n points.
CASES = {
    "least squares, degree 6": (
        {"kind": "ripple"},
        {"kind": "linear", "degree": 6},
        lambda n: [PolynomialFeatures(6, include_bias=False), linear_model.LinearRegression()],
    ),
    "softmax, degree 2": (
        {"kind": "mixture", "classes": 4},
        {"kind": "linear", "degree": 2, "l2": 2e-4},
        lambda n: [
            PolynomialFeatures(2, include_bias=False),
            linear_model.LogisticRegression(C=2500 / n, max_iter=1000),
        ],
    ),
    "SVM, RBF, C 5": ({"kind": "spirals"}, {"kind": "svm", "c": 5, "gamma": 2}, lambda n: [svm.SVC(C=5, gamma=2)]),
    "SVM, quadratic, 4 classes": (
        {"kind": "blobs", "classes": 4},
        {"kind": "svm", "kernel": "poly", "degree": 2, "c": 2, "gamma": 0.5, "coef0": 1},
        lambda n: [svm.SVC(C=2, kernel="poly", degree=2, gamma=0.5, coef0=1)],
    ),
    "7 neighbours": ({"kind": "xor"}, {"kind": "knn", "k": 7}, lambda n: [neighbors.KNeighborsClassifier(7)]),
    "25 neighbours, values": (
        {"kind": "saddle"},
        {"kind": "knn", "k": 25, "weights": "distance"},
        lambda n: [neighbors.KNeighborsRegressor(25, weights="distance")],
    ),
    "tree, depth 12": (
        {"kind": "circles", "flip": 0.08},
        {"kind": "tree", "max_depth": 12},
        lambda n: [tree.DecisionTreeClassifier(max_depth=12)],
    ),
    "forest of 30, values": (
        {"kind": "ripple"},
        {"kind": "forest", "trees": 30},
        lambda n: [ensemble.RandomForestRegressor(30)],
    ),
    "network (24, 12), 12 epochs": (
        {"kind": "xor"},
        {
            "kind": "mlp",
            "hidden": [24, 12],
            "activation": "relu",
            "l2": 0,
            "training": {"epochs": 12, "batch_size": 25, "learning_rate": 0.02},
        },
        lambda n: [
            neural_network.MLPClassifier((24, 12), alpha=0, batch_size=25, learning_rate_init=0.02, max_iter=12)
        ],
    ),
    "naive Bayes": ({"kind": "mixture", "classes": 3}, {"kind": "naive_bayes"}, lambda n: [naive_bayes.GaussianNB()]),
    "LDA": ({"kind": "imbalanced"}, {"kind": "lda"}, lambda n: [discriminant_analysis.LinearDiscriminantAnalysis()]),
    "QDA, 6 classes": (
        {"kind": "blobs", "classes": 6},
        {"kind": "qda"},
        lambda n: [discriminant_analysis.QuadraticDiscriminantAnalysis()],
    ),
    "Gaussian process": (
        {"kind": "ripple"},
        {"kind": "gaussian_process", "length_scale": 0.6},
        lambda n: [GaussianProcessRegressor(RBF(0.6), alpha=0.04, optimizer=None, normalize_y=True)],
    ),
    "vote of 2": (
        {"kind": "checkerboard"},
        {"kind": "voting", "voting": "soft", "models": [{"kind": "naive_bayes"}, {"kind": "tree", "max_depth": 7}]},
        lambda n: [
            ensemble.VotingClassifier(
                [("a", naive_bayes.GaussianNB()), ("b", tree.DecisionTreeClassifier(max_depth=7))], voting="soft"
            )
        ],
    ),
    "bag of 12 3-NN": (
        {"kind": "xor"},
        {"kind": "bagging", "members": 12, "base": {"kind": "knn", "k": 3}},
        lambda n: [ensemble.BaggingClassifier(neighbors.KNeighborsClassifier(3), 12)],
    ),
    "AdaBoost, 25 of depth 2": (
        {"kind": "circles", "flip": 0.05},
        {"kind": "adaboost", "rounds": 25, "max_depth": 2},
        lambda n: [ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(max_depth=2), n_estimators=25)],
    ),
    "gradient boosting, 20, 4 classes": (
        {"kind": "blobs", "classes": 4},
        {"kind": "gradient_boosting", "rounds": 20},
        lambda n: [ensemble.GradientBoostingClassifier(n_estimators=20)],
    ),
}


def pipeline(case: str, n: int) -> Pipeline:
    return make_pipeline(StandardScaler(), *CASES[case][2](n))


def edges_of(x: np.ndarray) -> list[tuple[float, float]]:
    return [(column.min(), column.max()) for column in x.T]


def grid_of(case: str, x: np.ndarray, y: np.ndarray, edges: list[tuple[float, float]]) -> dict[str, np.ndarray]:
    model = pipeline(case, len(x)).fit(x, y)
    cells = np.stack(np.meshgrid(*(np.linspace(*ends, 128) for ends in edges)), axis=-1).reshape(-1, 2)
    if not hasattr(model, "predict_proba"):
        return {"value" if is_regressor(model) else "class_index": model.predict(cells).reshape(128, 128)}
    probability = model.predict_proba(cells).T.reshape(-1, 128, 128)
    return {"class_index": probability.argmax(axis=0), "probability": probability}


def in_base64(name: str, values: np.ndarray) -> str:
    return base64.b64encode(values.astype("u1" if name == "class_index" else "<f4").tobytes()).decode()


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
        x = np.array(points.x)
        maps = grid_of(points.case, x, np.array(points.y), edges_of(x))
        return JSONResponse({name: in_base64(name, values) for name, values in maps.items()})

    return app
