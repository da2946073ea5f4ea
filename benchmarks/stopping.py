"""How soon the server is still after a client hangs up on long work: the worst of several moments to do so."""

import json
import select
import socket
import time

import psutil

from benchmarks.serving import JSON, Server, connect
from benchmarks.timing import ms, print_table

MOMENTS = (0.15, 0.22, 0.3, 0.37, 0.45)  # seconds after the request
TICK, WINDOW = 0.005, 60  # The server is still once it has done no work through so many looks, this far apart.

MANY = {"kind": "spirals", "n": 10_000, "flip": 0.2}
WIDE = {"kind": "blobs", "n": 10_000, "classes": 20, "irrelevant": 48}
LARGEST_NETWORK = {"kind": "mlp", "hidden": [64] * 10, "training": {"epochs": 30}}
SQUARES = {"kind": "linear", "degree": 2, "l2": 1e-3, "loss": "squared"}
RAMPS = {"kind": "linear", "features": "random", "ramps": 1000}
WORK = {
    "bias and variance": ("bias-variance/stream", {"replicates": 1000}),
    "a sweep": ("sweep/stream", {}),
    "leave one out": ("cross-validate/stream", {"folds": 250}),
    "the image networks": ("convolution/stream", {"training": {"updates": 10_000}}),
    "the largest network": ("fit", {"data": WIDE, "model": LARGEST_NETWORK}),
    "an SVM on 10,000 points": ("fit", {"data": MANY, "model": {"kind": "svm", "c": 100}}),
    "a forest on 50 inputs": ("fit", {"data": WIDE, "model": {"kind": "forest"}}),
    "boosting, 20 classes, 50 inputs": ("fit", {"data": WIDE, "model": {"kind": "gradient_boosting", "rounds": 20}}),
    "1,325 polynomial features": ("fit", {"data": WIDE, "model": SQUARES, "grid": None}),
    "1,000 ramps on 2,000 points, singular": ("fit", {"data": {"kind": "sine", "n": 2000}, "model": RAMPS}),
}


def stopping(server: Server, path: str, body: object, moment: float) -> float:
    process, connection = psutil.Process(server.process.pid), connect(server.url)
    connection.request("POST", f"/api/{path}", json.dumps(body), JSON)
    time.sleep(moment)
    answered = select.select([connection.sock], [], [], 0)[0]
    if answered and ((answer := connection.getresponse()).status != 200 or not path.endswith("stream")):
        raise RuntimeError(f"There was no work left to abandon: {answer.read(300)!r}")
    connection.sock.shutdown(socket.SHUT_RDWR)
    connection.close()
    left, looks = time.perf_counter(), []
    while len(looks) <= WINDOW or looks[-1][1] - looks[-WINDOW][1] > 0.015:
        looks.append((time.perf_counter(), sum(process.cpu_times()[:2])))
        time.sleep(TICK)
    return next(when for when, used in looks if used == looks[-WINDOW][1]) - left + 0.01  # Time is told in 10 ms steps.


def measure(server: Server) -> None:
    print_table(
        ["abandoned", "still after, ms"],
        ([name, ms(max(stopping(server, *work, moment) for moment in MOMENTS))] for name, work in WORK.items()),
    )
