"""The command, and a real server's life."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import anyio
import httpx
import psutil
import pytest

from benchmarks.serving import Server, connect
from core import __version__
from core.runtime import cancellation
from server.logs import logger
from server.scheduling.computations import Work
from server.scheduling.jobs import Job
from server.scheduling.memory import Claim, Memory

ROOT = Path(__file__).parents[2]


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True, check=False)


def scope():
    return {"type": "http", "headers": [], "claim": Claim(Memory(), pytest.fail)}


def test_version():
    assert python("-m", "server", "--version").stdout == f"boundarylab {__version__}\n"


def test_a_taken_port_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = python("-m", "server", "--no-browser", "--port", str(port))
    assert result.returncode == 1
    assert result.stderr == f"Port {port} is already in use. Stop what is using it, or choose another with --port.\n"


def until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_first_start_serves_the_page_while_compiling_and_ends_leaving_nothing(ending, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("BOUNDARYLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("BOUNDARYLAB_THREADS", "1")
    server = Server()
    try:
        assert server.url.startswith("http://127.0.0.1:")
        assert "Boundary Lab" in server.http.get("").text
        until(psutil.Process(server.process.pid).children)
        compilers = psutil.Process(server.process.pid).children(recursive=True)
        health = server.http.get("api/health").json()
        assert health["ready"] is False
        until(lambda: server.http.get("api/health").json()["compiling"])
        if ending == "SIGINT":  # A request need not wait for the rest.
            assert server.http.post("api/data", json={"data": {"kind": "sine"}, "grid": None}).status_code == 200
            assert server.http.get("api/health").json()["ready"] is False
        server.process.send_signal(signal.Signals[ending])
        assert server.process.wait(60) == (-9 if ending == "SIGKILL" else 0)
        until(lambda: all(map(ended, compilers)))
        assert list(tmp_path.glob("kernels/core.labs.*")) == []  # They did not finish their work first.
    finally:
        server.stop()
    assert [line for line in capfd.readouterr().err.splitlines() if not line.startswith("INFO")] == []


def test_ctrl_c_in_mid_study_hangs_up_and_the_log_holds_nothing_that_was_sent(capfd):
    server = Server(warm_up=False)
    try:
        server.http.get("api/lessons/SECRET?SECRET")
        server.http.post("api/fit", json={"data": {"kind": "SECRET"}})
        server.http.post("api/tables", content="SECRET,b\n1,2\n3,4\n")
        with server.http.stream("POST", "api/bias-variance/stream", json={"replicates": 1000}) as response:
            lines = response.iter_lines()
            assert json.loads(next(lines))["status"] == "running"
            server.process.send_signal(signal.SIGINT)
            with pytest.raises(httpx.TransportError):
                list(lines)
        assert server.process.wait(60) == 0
        log = server.process.stdout.read() + capfd.readouterr().err
    finally:
        server.stop()
    assert "Finished server process" in log
    assert [line for line in log.splitlines() if not line.startswith("INFO") or "SECRET" in line] == []


def test_the_command_takes_a_hall_under_a_low_limit_on_files_and_checks_the_host():
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, usual[1]))
        try:
            server = Server(warm_up=False)
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual[0], 1024), usual[1]))
        stack.callback(server.stop)
        connections = [connect(server.url) for _ in range(300)]
        for connection in connections * 2:  # The second time shows that each was kept open.
            stack.callback(connection.close)
            connection.request("GET", "/api/health")
            assert b"version" in connection.getresponse().read()
        assert server.http.get("").status_code == 200
        assert server.http.get("", headers={"host": "other.example"}).status_code == 403


def test_a_compiler_works_with_its_standard_input_on_the_null_device():
    script = """
import os, sys
from server.startup import compiler
compiler._prepare = lambda: print(os.path.samestat(os.fstat(0), os.stat(os.devnull)), file=sys.stderr, flush=True)
compiler.Compiler().listen()
"""
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, text=True, **pipes) as process:
        assert process.stderr.readline() == "True\n"


@pytest.mark.parametrize("ready", [True, False])
def test_the_images_health_check_ignores_a_proxy(ready):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps({"ready": ready}).encode())

    (check,) = [line for line in (ROOT / "Dockerfile").read_text().splitlines() if line.startswith("HEALTHCHECK")]
    handler = type("Handler", (BaseHTTPRequestHandler,), {"do_GET": answer})
    with HTTPServer(("127.0.0.1", 0), handler) as lab, socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        threading.Thread(target=lab.handle_request, daemon=True).start()
        script = shlex.split(check)[-1].replace("8000", str(lab.server_port))
        proxy = {"http_proxy": f"http://127.0.0.1:{dead.getsockname()[1]}", "no_proxy": "", "NO_PROXY": ""}
        result = subprocess.run(
            [sys.executable, "-c", script], env=os.environ | proxy, capture_output=True, check=False
        )
    assert (result.returncode, result.stderr) == (int(not ready), b"")


def test_a_fault_is_logged_without_its_message(api, caplog, monkeypatch):
    def failing(text):
        yield float(text)

    monkeypatch.setattr(logger, "handlers", [caplog.handler])
    secret = "SECRET"
    with pytest.raises(RuntimeError):
        api.app.state.jobs.lines_of(Work(lambda: failing(secret), streaming=False), scope())
    assert "in failing" in caplog.text
    assert "ValueError" in caplog.text
    assert "SECRET" not in caplog.text


def test_nothing_compiles_after_the_warm_up():
    """Or a user's request would wait for the compiler after `ready`."""
    script = """
import gc, json, numba
from server.startup.batches import batches, run_batch
for batch in batches(): run_batch(batch)
kernels = [k for k in gc.get_objects() if issubclass(type(k), numba.core.registry.CPUDispatcher) and k.stats.cache_path]
from core.models import MODELS
from core.spec import variants
from server.endpoints import ENDPOINTS
fit = next(i for i, endpoint in enumerate(ENDPOINTS) if endpoint.path == "fit")
before = {k: len(k.signatures) for k in kernels}
one = {"kind": "points", "x": [[0], [1], [2], [3], [4], [5]], "y": [0, 1, None, 2, 0, 1], "standardize": False}
datasets = [{"kind": "xor", "n": 20, "irrelevant": 2, "augment": {"copies": 1}}, {"kind": "saddle", "n": 20}, one]
models = [variant for model in MODELS for variant in variants(model)] + [{"kind": "linear", "l1": 0.1, "degree": 0}]
shown = {"frames": 2, "grid": {"size": 5}, "query": []}
run_batch((fit, [{"data": d, "model": m, **shown} for d in datasets for m in models]))
print(json.dumps([k.__name__ for k in kernels if len(k.signatures) > before[k]]))
"""
    result = python("-c", script)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == []


def test_an_abandoned_stream_lets_go_of_its_work_at_once(api):
    closed, gone = [], anyio.Event()

    def endless():
        try:
            while True:
                yield {}
        finally:
            closed.append(True)

    async def leave():
        await gone.wait()
        return {"type": "http.disconnect"}

    async def send(message):
        gone.set()
        await anyio.sleep_forever()

    job = Job(api.app.state.jobs, Work(endless, streaming=True))  # It outlives the request, as it may in a cycle.
    anyio.run(job, scope(), leave, send)
    until(lambda: closed)


@pytest.mark.parametrize("streaming", [False, True])
def test_a_client_that_leaves_stops_its_work(api, streaming):
    started, stopped = threading.Event(), threading.Event()

    def endless():
        try:
            started.set()
            while not stopped.wait(0.001):
                cancellation.pause()
            yield {}
        finally:
            stopped.set()

    async def leave():
        await anyio.to_thread.run_sync(started.wait)
        return {"type": "http.disconnect"}

    async def send(message):
        await anyio.sleep(0)

    anyio.run(Job(api.app.state.jobs, Work(endless, streaming)), scope(), leave, send)
    in_time = stopped.wait(30)
    stopped.set()
    assert (in_time, api.app.state.jobs.computations.scheduler.open) == (True, 0)
