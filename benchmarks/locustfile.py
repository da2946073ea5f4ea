"""A hall, for Locust: students who each change a setting every two seconds, and two people who run long studies.

A student asks for what the page asks for. A change of data needs new points and a fit, and a change of model just the
fit: that is the *wait*. Then come the run's curves and its study, until the next change abandons them.
"""

import random
import time
from contextlib import contextmanager

import gevent
import orjson
from locust import FastHttpUser, constant, task

PERIOD, SETTLING = 2, 0.2  # seconds
GRID = {"size": 128, "encoding": "base64", "probability": False, "lines": True}
QUIET = 10  # seconds after a refusal in which the page asks for no advice
STUDY = {"replicates": 200, "sealed": True, "grid": GRID | {"size": 80}, "query": [[0, 0]]}
SINGLE = ["linear", "svm", "knn", "tree", "mlp", "naive_bayes", "lda", "qda"]
MODELS = [*SINGLE, "forest", "adaboost", "gradient_boosting", "bagging", "voting"]
DATASETS = ["moons", "circles", "xor", "spirals", "blobs"]


def any_data():
    return {"kind": random.choice(DATASETS), "noise": random.uniform(0.1, 0.3), "seed": random.randrange(10**6)}


class Person(FastHttpUser):
    abstract = True
    network_timeout = 300

    quiet_from = 0.0

    def ask(self, path, body):
        """The last frame. As on the page, a 503 is waited out; anything else but a finished answer is a loss."""
        while True:
            with self.client.post(f"/api/{path}", json=body, catch_response=True) as answer:
                if answer.status_code == 503:
                    answer.success()
                    answer.request_meta["name"] = "503"
                    self.quiet_from = time.monotonic() + QUIET
                elif answer.status_code != 200:
                    return None
                else:
                    last = orjson.loads(answer.content[:-1].rpartition(b"\n")[2])
                    if last["status"] in ("running", "error"):
                        answer.failure("It did not finish.")
                    return last
            time.sleep(float(answer.headers["retry-after"]) + random.random())

    @contextmanager
    def timing(self, name):
        start = time.perf_counter()
        yield
        taken = 1000 * (time.perf_counter() - start)
        self.environment.events.request.fire(request_type="", name=name, response_time=taken, response_length=0)


class Changer(Person):
    abstract = True

    def on_start(self):
        self.data = any_data()

    def change(self):
        with self.timing("wait"):
            drawing = []
            if random.random() < 0.5:
                self.data = any_data()
                drawing = [gevent.spawn(self.ask, "data", {"data": self.data, "grid": GRID})]
            spec = {"data": self.data, "model": {"kind": random.choice(MODELS)}}
            fit = self.ask("fit", spec | {"grid": GRID})
            gevent.joinall(drawing, raise_error=True)
        return spec, fit


class Alone(Changer):
    """One change after another on an idle server."""

    wait_time = constant(0.02)

    @task
    def look(self):
        self.change()


class Student(Changer):
    def on_start(self):
        super().on_start()
        time.sleep(PERIOD * random.random())

    @task
    def look(self):
        next_change = time.perf_counter() + PERIOD
        spec, fit = self.change()
        following = gevent.spawn(self.follow, spec, fit)
        try:
            time.sleep(max(0, next_change - time.perf_counter()))
        finally:
            following.kill()

    def follow(self, spec, fit):
        time.sleep(SETTLING)
        if fit and fit["step"]:
            self.ask("fit/stream", spec | {"grid": None, "frames": 50})
        time.sleep(SETTLING)
        if time.monotonic() < self.quiet_from:
            self.ask("bias-variance/stream", spec | STUDY)
            return
        advice = gevent.spawn(self.ask, "advise/stream", spec)
        try:
            self.ask("bias-variance/stream", spec | STUDY)
            advice.join()
        finally:
            advice.kill()


class Glancer(Student):
    """Asks for the plot alone."""

    def follow(self, spec, fit):
        pass


class Researcher(Person):
    fixed_count = 2

    @task
    def study(self):
        with self.timing("long study"):
            self.ask("bias-variance/stream", {"seed": random.randrange(10**6), **STUDY})
