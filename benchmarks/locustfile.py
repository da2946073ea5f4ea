"""A hall, for Locust: students who each change a setting every two seconds, and two people who run long studies."""

import random
import time

from locust import FastHttpUser, constant_pacing, task

GRID = {"size": 128, "encoding": "base64", "probability": False, "lines": True}
MODELS = [
    "linear",
    "svm",
    "knn",
    "tree",
    "forest",
    "mlp",
    "lda",
    "qda",
    "adaboost",
    "gradient_boosting",
    "bagging",
    "voting",
]
DATASETS = ["moons", "circles", "xor", "spirals", "blobs"]


class Student(FastHttpUser):
    wait_time = constant_pacing(2)

    def on_start(self):
        time.sleep(2 * random.random())

    @task
    def change(self):
        data = {"kind": random.choice(DATASETS), "seed": random.randrange(10**6)}
        self.client.post("/api/fit", json={"data": data, "model": {"kind": random.choice(MODELS)}, "grid": GRID})


class Researcher(FastHttpUser):
    fixed_count = 2
    network_timeout = 300

    @task
    def study(self):
        with self.client.post(
            "/api/bias-variance/stream", json={"seed": random.randrange(10**6)}, catch_response=True
        ) as sent:
            if not (sent.text or "").splitlines()[-1].startswith('{"status":"done"'):
                sent.failure("The study did not finish.")
