import gc
import json

import pytest
from hypothesis import HealthCheck, settings
from starlette.testclient import TestClient

from core.runtime.threads import one_blas_thread
from server.app import create_app

# Seeded, and with no clock: the first example of a test may have to compile its kernels.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
one_blas_thread()


def pytest_collection_finish():
    """What has been imported stays for good, and searching it for garbage again and again would slow every test."""
    gc.freeze()
    gc.set_threshold(10_000)


def _no_constant(name):
    raise AssertionError(f"The answer holds {name}.")


class Api:
    """The application, in this process."""

    def __init__(self, **options):
        self.app = create_app(**options)
        self.http = TestClient(self.app, headers={"cache-control": "no-store"})  # A test may ask twice, to compare.

    def ask(self, path, **body):
        response = self.http.post(f"/api/{path}", json=body)
        assert response.status_code == 200, response.text
        return json.loads(response.text, parse_constant=_no_constant)

    def stream(self, path, **body):
        response = self.http.post(f"/api/{path}/stream", json=body)
        assert response.status_code == 200, response.text
        return [json.loads(line, parse_constant=_no_constant) for line in response.text.splitlines()]

    def refusal(self, path, **body):
        """The field at fault, such as "model.k", and the message."""
        response = self.http.post(f"/api/{path}", json=body)
        assert response.status_code == 422, response.text[:500]
        problem = response.json()["detail"][0]
        return ".".join(map(str, problem["loc"][1:])), problem["msg"]

    def fit_points(self, x, y, model, query=None, task="classification", standardize=True, **more):
        """Fits the user's own points. Plain numbers stand for rows with one input."""

        def rows(points):
            return [point if isinstance(point, list) else [point] for point in points]

        data = {"kind": "points", "task": task, "x": rows(x), "y": y, "standardize": standardize}
        return self.ask("fit", **{"data": data, "model": model, "query": rows(query or x), "grid": None} | more)


@pytest.fixture(scope="session")
def api():
    return Api()
