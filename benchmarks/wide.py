"""Every supervised model on settings that were not tuned to, as the user's own standardized points, in odd units:
fit plus a 128 x 128 grid with its probabilities, from Python and over HTTP."""

import json
import socket
import subprocess
import sys
from functools import partial

import httpx
from pydantic import TypeAdapter

from benchmarks.peer import CASES, grid_of
from benchmarks.serving import Server
from benchmarks.timing import Race, print_ratios
from core.data import AnyDataset
from core.data.lattice import Lattice
from core.data.sample import Data
from core.models import AnyModel

SIZES = (250, 2500)
LARGEST = 10_000
JSON = {"content-type": "application/json"}


def points(case: str, n: int) -> Data:
    train = TypeAdapter(AnyDataset).validate_python(CASES[case][0] | {"n": n, "seed": 11}).splits().train
    return Data.of((train.x * [1000, 0.01] + [5e4, 3]).round(6), train.y, train.classes, standardize=True)


def in_python(case: str, n: int) -> Race:
    data, model = points(case, n), TypeAdapter(AnyModel).validate_python(CASES[case][1])

    def ours():
        scores = model.fit(data).scores(Lattice.over(*zip(data.x.min(axis=0), data.x.max(axis=0), strict=True), 128))
        return scores.predicted, scores.probability

    return ours, lambda: grid_of(case, data.x, data.y)


def over_http(server: Server, peer: httpx.Client, case: str, n: int) -> Race:
    data = points(case, n)
    rows = {"x": data.x.tolist(), "y": data.y.tolist()}
    ours = json.dumps({"data": {"kind": "points", "task": data.task, **rows}, "model": CASES[case][1]})
    theirs = json.dumps({"case": case, **rows})
    return (
        lambda: server.http.post("api/fit", content=ours, headers=JSON).raise_for_status(),
        lambda: peer.post("/fit", content=theirs, headers=JSON).raise_for_status(),
    )


def measure(server: Server) -> None:
    print_ratios("from Python", "scikit-learn", {case: partial(in_python, case) for case in CASES}, SIZES)
    large = {case: partial(in_python, case) for case in CASES if case != "Gaussian process"}
    print_ratios("from Python, at the limit", "scikit-learn", large, (LARGEST,))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        command = ["-m", "uvicorn", "--factory", "benchmarks.peer:create_app", "--log-level", "error"]
        command += ["--fd", str(listener.fileno())]
        process = subprocess.Popen([sys.executable, *command], pass_fds=[listener.fileno()])
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False, timeout=300
            ) as peer:
                peer.get("/openapi.json")
                races = {case: partial(over_http, server, peer, case) for case in CASES}
                print_ratios("over HTTP", "peer", races, SIZES)
        finally:
            process.terminate()
            process.wait()
