"""The command, and a real server's life."""

import json
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import anyio
import pytest

from benchmarks.serving import Server
from core import __version__, pausing
from core.compiled import fingerprint
from server.jobs import Job

ROOT = Path(__file__).parents[2]


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True, check=False)


def test_version():
    assert python("-m", "server", "--version").stdout == f"boundarylab {__version__}\n"


def test_a_taken_port_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = python("-m", "server", "--no-browser", "--port", str(port))
    assert result.returncode == 1
    assert result.stderr == f"Port {port} is already in use. Stop what is using it, or choose another with --port.\n"


def test_a_first_start_serves_the_page_while_compiling_and_ctrl_c_ends_it(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("BOUNDARYLAB_CACHE", str(tmp_path))
    server = Server()
    try:
        assert server.url.startswith("http://127.0.0.1:")
        assert "Boundary Lab" in server.http.get("").text
        health = server.http.get("api/health").json()
        assert (health["ready"], health["compiling"]) == (False, True)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    finally:
        server.stop()
    assert "Traceback" not in capfd.readouterr().err


def test_nothing_compiles_after_the_rehearsal():
    """Or a user's request would wait for the compiler after `ready`."""
    script = """
import gc, json, numba
from server.warmup import acts, rehearse
for act in acts(): rehearse(act)
kernels = [k for k in gc.get_objects() if type(k) is numba.core.registry.CPUDispatcher and k.stats.cache_path]
from server.catalog import MODELS, variants
from server.endpoints import ENDPOINTS
fit = next(i for i, endpoint in enumerate(ENDPOINTS) if endpoint.path == "fit")
before = {k: len(k.signatures) for k in kernels}
one = {"kind": "points", "x": [[0], [1], [2], [3], [4], [5]], "y": [0, 1, None, 2, 0, 1], "standardize": False}
datasets = [{"kind": "xor", "n": 20, "irrelevant": 2, "augment": {"copies": 1}}, {"kind": "saddle", "n": 20}, one]
models = [variant for model in MODELS for variant in variants(model)] + [{"kind": "linear", "l1": 0.1, "degree": 0}]
shown = {"frames": 2, "grid": {"size": 5}, "query": []}
rehearse((fit, [{"data": d, "model": m, **shown} for d in datasets for m in models]))
print(json.dumps([k.__name__ for k in kernels if len(k.signatures) > before[k]]))
"""
    result = python("-c", script)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == []


def test_a_kernels_cache_follows_the_kernels_that_it_calls(monkeypatch):
    from core import compiled

    before, source = {name: fingerprint(name) for name in ("core.gradient.epoch", "core.models.knn")}, compiled._source
    monkeypatch.setattr(compiled, "_source", lambda name: source(name) + "#" * (name == "core.gradient.matrices"))
    fingerprint.cache_clear()
    changed = [name for name in before if fingerprint(name) != before[name]]
    fingerprint.cache_clear()
    assert changed == ["core.gradient.epoch"]


@pytest.mark.parametrize("streaming", [False, True])
def test_a_client_that_leaves_stops_its_work(api, streaming):
    started, stopped = threading.Event(), threading.Event()

    def endless():
        try:
            started.set()
            while not stopped.wait(0.001):
                pausing.pause()
            yield {}
        finally:
            stopped.set()

    async def leave():
        await anyio.to_thread.run_sync(started.wait)
        return {"type": "http.disconnect"}

    async def send(message):
        await anyio.sleep(0)

    rescued = []
    rescue = threading.Timer(30, lambda: (rescued.append(True), stopped.set()))
    rescue.start()
    anyio.run(Job(api.app.state.jobs, endless(), streaming), {"type": "http", "headers": []}, leave, send)
    rescue.cancel()
    assert (stopped.is_set(), rescued, api.app.state.jobs.crowd.open) == (True, [], 0)
