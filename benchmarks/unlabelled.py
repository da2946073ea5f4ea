"""Few labels, none, and rewards: fit plus a 128 x 128 grid against scikit-learn, memory, HTTP and the page."""

import statistics
import tracemalloc
from functools import partial

import numpy as np
from playwright.sync_api import sync_playwright
from sklearn import cluster, decomposition, linear_model, mixture, model_selection, semi_supervised
from sklearn.preprocessing import PolynomialFeatures

from benchmarks import page as paints
from benchmarks.serving import Server, chromium_path
from benchmarks.timing import Race, ms, print_ratios, print_table, seconds
from core import models
from core.data import Moons
from core.data.grid import Grid
from core.data.unlabelled import Correlated, Groups, Stretched

L2 = 1e-3
FEW = partial(Moons, noise=0.1, labels="few")
MEMORY_SIZES = (2500, 5000, 10_000)


def predicting(make):
    return lambda x, y, cells: make(len(x)).fit(x, y).predict(cells)


def probabilities(make):
    return lambda x, y, cells: make(len(x)).fit(x, y).predict_proba(cells)


def logistic(rows):
    return linear_model.LogisticRegression(C=1 / (2 * L2 * rows))


def elkan_noto(x, y, cells):
    """scikit-learn has no such model, so this builds it from the same parts: cubic features, and three folds."""
    features, marks = PolynomialFeatures(3, include_bias=False).fit(x), y == 1
    held = model_selection.cross_val_predict(
        logistic(len(x)), features.transform(x), marks, cv=3, method="predict_proba"
    )
    naive = logistic(len(x)).fit(features.transform(x), marks)
    return np.minimum(naive.predict_proba(features.transform(cells))[:, 1] / held[marks, 1].mean(), 1)


def self_trained(rows):
    """As many points a round as ours can label, for as many rounds."""
    return semi_supervised.SelfTrainingClassifier(
        logistic(rows), criterion="k_best", k_best=rows * 6 // 100, max_iter=30
    )


# The dataset, our model, and scikit-learn's fit and prediction. Its label spreading keeps its own defaults, which
# stop after 30 rounds at most, while ours solves for the limit.
PAIRS = {
    "k-means, k = 5, 10 starts": (
        partial(Groups, groups=5, noise=0.4),
        models.KMeans(k=5),
        predicting(lambda n: cluster.KMeans(5, n_init=10)),
    ),
    "k-means, k = 20, 10 starts": (
        partial(Groups, groups=20),
        models.KMeans(k=20),
        predicting(lambda n: cluster.KMeans(20, n_init=10)),
    ),
    "mixture, k = 3, 8 starts": (
        Stretched,
        models.GaussianMixture(),
        probabilities(lambda n: mixture.GaussianMixture(3, n_init=8, random_state=0)),
    ),
    "mixture, k = 3, 1 start": (
        Stretched,
        models.GaussianMixture(starts=1),
        probabilities(lambda n: mixture.GaussianMixture(3, tol=1e-4, random_state=0)),
    ),
    "PCA": (Correlated, models.PCA(), lambda x, y, cells: decomposition.PCA(1).fit(x).transform(cells)),
    "label spreading, 10 neighbours": (
        FEW,
        models.LabelSpreading(),
        probabilities(lambda n: semi_supervised.LabelSpreading("knn", n_neighbors=10)),
    ),
    "label spreading, RBF": (
        FEW,
        models.LabelSpreading(graph="rbf"),
        probabilities(lambda n: semi_supervised.LabelSpreading()),
    ),
    "self-training": (FEW, models.SelfTraining(), probabilities(self_trained)),
    "positive-unlabelled": (partial(Moons, labels="positive"), models.PositiveUnlabelled(), elkan_noto),
}


def our_work(dataset, model, rows):
    splits = dataset(n=rows).splits()
    cells = Grid.over(*splits.square(), 128)
    return splits.train, cells, lambda: model.fit(splits.train).scores(cells).predicted


def race(dataset, model, theirs, rows) -> Race:
    train, cells, ours = our_work(dataset, model, rows)
    return ours, partial(theirs, train.x, train.y if train.classes else None, cells.points)


def memory_row(name):
    """NumPy and Numba both report their arrays to tracemalloc."""
    dataset, model, _ = PAIRS[name]
    peaks = []
    for rows in MEMORY_SIZES:
        # A large RBF graph recomputes its links in every round. Their number does not change the peak.
        quick = model.model_copy(update={"alpha": 0.001}) if "RBF" in name else model
        work = our_work(dataset, quick, rows)[2]
        tracemalloc.start()
        work()
        peaks.append(f"{tracemalloc.get_traced_memory()[1] / 1e6:.1f}")
        tracemalloc.stop()
    return [name, *peaks]


def episodes_row(server, method):
    body = {"world": {"kind": "cliff"}, "method": method, "episodes": 1000}
    posts = [partial(server.http.post, path, json=body) for path in ("api/reinforce", "api/reinforce/stream")]
    return [method, *(ms(seconds(lambda post=post: post().raise_for_status(), 0.3)) for post in posts)]


def page_rows(server):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.goto(server.url)
        page.get_by_role("button", name="Show all controls").click()
        page.evaluate(paints.WATCH_PAINTS)
        screens = [
            *(("Classify", kind, "data.noise") for kind in ("label_spreading", "self_training", "positive_unlabelled")),
            *(("Cluster", kind, "data.noise") for kind in ("kmeans", "gaussian_mixture", "pca")),
            ("Reinforce", None, "exploration"),
        ]
        for tab, kind, setting in screens:
            if tab == "Reinforce":
                page.locator("#labs").click()
            page.locator(f'#tabs [value="{tab.lower()}"]').click()
            if kind:
                page.locator('[data-part="model"] .model-picker').first.select_option(kind)
            times = [final for _, final in paints.presses(page, setting, paints.PAUSES_MS[2000])]
            yield [f"{tab}: {kind or 'the cliff'}", f"{statistics.median(times):.0f}", f"{max(times):.0f}"]
        browser.close()


def measure(server: Server) -> None:
    print_ratios("fit and grid", "scikit-learn", {name: partial(race, *pair) for name, pair in PAIRS.items()})
    print_table(["peak memory, MB", *(f"{rows:,} points" for rows in MEMORY_SIZES)], map(memory_row, PAIRS))
    rows = (episodes_row(server, method) for method in ("q_learning", "sarsa"))
    print_table(["1,000 cliff episodes over HTTP", "answer, ms", "stream of 60 frames, ms"], rows)
    print_table(["change to paint", "median, ms", "worst, ms"], page_rows(server))
