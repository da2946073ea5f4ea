"""Every supervised model on settings that were not tuned to, as the user's own standardized points, in odd units:
fit plus a 128 x 128 grid with its probabilities, from Python and over HTTP in base64; then bias and variance."""

import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import httpx
import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from pydantic import TypeAdapter

from benchmarks.peer import CASES, edges_of, grid_of, pipeline
from benchmarks.serving import Server, posting
from benchmarks.timing import Race, print_ratios
from core.data import AnyDataset, Points
from core.data.grid import Grid
from core.data.sample import Data
from core.models import AnyModel
from core.studies.bias_variance import BiasVariance

SIZES = (250, 2500)
LARGEST = 10_000
REPLICATES, TEST_POINTS = 50, 2000


def points(case: str, n: int) -> Data:
    train = TypeAdapter(AnyDataset).validate_python(CASES[case][0] | {"n": n, "seed": 11}).splits().train
    return Data.of((train.x * [1000, 0.01] + [5e4, 3]).round(6), train.y, train.classes, standardize=True)


def in_python(case: str, n: int) -> Race:
    data, model = points(case, n), TypeAdapter(AnyModel).validate_python(CASES[case][1])
    edges = edges_of(data.x)

    def ours():
        scores = model.fit(data).scores(Grid.over(*edges, 128))
        return scores.predicted, scores.probability

    return ours, lambda: grid_of(case, data.x, data.y, edges)


def own_points(data: Data) -> dict[str, object]:
    return {"kind": "points", "task": data.task, "x": data.x.tolist(), "y": data.y.tolist()}


def over_http(server: Server, peer: str, case: str, n: int) -> Race:
    rows = own_points(points(case, n))
    ours = posting(f"{server.url}api/fit", {"data": rows, "model": CASES[case][1], "grid": {"encoding": "base64"}})
    return ours, posting(f"{peer}fit", {"case": case, "x": rows["x"], "y": rows["y"]})


def studied(case: str, n: int, held_out: int) -> tuple[dict[str, object], Callable[[], object]]:
    """The points as we take them, and mlxtend's study of them."""
    both = points(case, n + held_out)
    train, test = both.take(np.arange(n)), both.take(np.arange(n, n + held_out))
    theirs, loss = pipeline(case, n), "0-1_loss" if train.classes else "mse"
    return (
        own_points(train) | {"test": {"x": test.x.tolist(), "y": test.y.tolist()}},
        lambda: bias_variance_decomp(theirs, train.x, train.y, test.x, test.y, loss, REPLICATES, random_seed=0),
    )


def study_in_python(case: str, n: int) -> Race:
    rows, theirs = studied(case, n, n)
    dataset, model = Points.model_validate(rows), TypeAdapter(AnyModel).validate_python(CASES[case][1])
    return lambda: BiasVariance(dataset, model, REPLICATES).result(), theirs


def study_over_http(server: Server, case: str, n: int) -> Race:
    """mlxtend runs in this process, and pays for no request."""
    rows, theirs = studied(case, n, TEST_POINTS)
    body = {"data": rows, "model": CASES[case][1], "replicates": REPLICATES, "grid": None}
    return posting(f"{server.url}api/bias-variance", body), theirs


@contextmanager
def serving_peer() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        command = ["-m", "uvicorn", "--factory", "benchmarks.peer:create_app", "--log-level", "error"]
        command += ["--fd", str(listener.fileno()), "--timeout-keep-alive", "600"]
        process = subprocess.Popen([sys.executable, *command], pass_fds=[listener.fileno()])
        try:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
            httpx.get(f"{url}openapi.json", trust_env=False, timeout=300)
            yield url
        finally:
            process.terminate()
            process.wait()


def measure(server: Server) -> None:
    print_ratios("from Python", "scikit-learn", {case: partial(in_python, case) for case in CASES}, SIZES)
    with serving_peer() as peer:
        print_ratios("over HTTP", "peer", {case: partial(over_http, server, peer, case) for case in CASES}, SIZES)
    scalable = [case for case in CASES if case != "Gaussian process"]
    print_ratios("at the limit", "scikit-learn", {case: partial(in_python, case) for case in scalable}, (LARGEST,))
    print_ratios("bias and variance", "mlxtend", {case: partial(study_in_python, case) for case in scalable}, SIZES)
    studies = {case: partial(study_over_http, server, case) for case in scalable}
    print_ratios(f"the same over HTTP, with {TEST_POINTS:,} test points", "mlxtend", studies, (330,))
