"""Starting with a kernel cache that is empty, full, damaged or out of reach. One small request stands for all."""

import json
import os
import subprocess
import sys
from contextvars import Context
from pathlib import Path
from unittest.mock import Mock

import numba

from core.data import Moons
from core.gradient import newton
from core.models import Linear
from core.runtime import cache
from server.startup import warmup
from server.startup.batches import run_batch, training_of
from server.startup.compiler import BATCH, GO_ON, KERNEL, STOP
from server.startup.compilers import Plan, Task

SCRIPT = """
import json
from core.randomness import uniforms
from server.startup import compilers, warmup
from server.endpoints import ENDPOINTS

data = [endpoint.path for endpoint in ENDPOINTS].index("data")
warmup.batches = lambda: [(data, [{"data": {"kind": "sine"}, "grid": None}])]
warm_up = warmup.WarmUp(compilers.Compilers())
"""
WARM_UP = """
warm_up.run()
print(json.dumps({"ready": warm_up.ready, "loaded": bool(uniforms.stats.cache_hits)}))
"""


def start(cache, script=WARM_UP):
    environment = os.environ | {"BOUNDARYLAB_CACHE": str(cache), "BOUNDARYLAB_THREADS": "1"}
    command, root = [sys.executable, "-c", SCRIPT + script], Path(__file__).parents[2]
    result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, check=True)
    return json.loads(result.stdout), result.stderr


def test_a_damaged_kernel_is_compiled_again_elsewhere_while_its_caller_holds_no_turn_and_no_lock(tmp_path):
    assert start(tmp_path) == ({"ready": True, "loaded": True}, "")
    (file,) = tmp_path.glob("kernels/*.uniforms-*")
    file.write_bytes(b"damaged")
    request = """
import contextlib
from concurrent.futures import ThreadPoolExecutor
from core.randomness import subkey
from core.runtime import cache, cancellation
seen = {}
@contextlib.contextmanager
def aside():
    ThreadPoolExecutor().submit(subkey, 1, 2).result(timeout=60)  # Another request loads its kernel meanwhile.
    seen["other loaded"] = bool(subkey.stats.cache_hits)
    yield
    seen["waiting"] = warm_up.waiting
cache.supplier = warm_up._supply
cancellation.aside.set(aside)
uniforms(1, 3)
print(json.dumps(seen | {"loaded": bool(uniforms.stats.cache_hits)}))
"""
    assert start(tmp_path, request) == ({"other loaded": True, "waiting": True, "loaded": True}, "")


def test_a_thread_that_gets_the_number_of_the_ended_warm_ups_may_compile(monkeypatch):
    monkeypatch.setattr(cache, "supplier", None)
    monkeypatch.setattr(cache, "is_empty", lambda: False)
    monkeypatch.setattr(warmup, "batches", list)
    monkeypatch.setattr(warmup, "gc", Mock())
    kernel, compilers, read = cache.Missing("core.lab", "late", (), "file"), Mock(), []
    warm_up = warmup.WarmUp(compilers, afterwards=lambda: read.append(cache.supplier(kernel)))
    Context().run(warm_up.run)
    Context().run(cache.supplier, kernel)
    assert (len(read), compilers.compile.call_count) == (1, 2)


def test_with_nowhere_to_write_it_compiles_in_memory_and_says_so(tmp_path):
    (tmp_path / "file").touch()
    state, log = start(tmp_path / "file", "compilers._start_process = None" + WARM_UP)
    assert state == {"ready": True, "loaded": False}
    assert "Set BOUNDARYLAB_CACHE" in log


def test_if_its_compilers_die_it_compiles_by_itself(tmp_path):
    dying = """
def dying(start=compilers._start_process):
    (process := start()).kill()
    return process
compilers._start_process = dying
"""
    assert start(tmp_path, dying + WARM_UP) == ({"ready": True, "loaded": False}, "")


def test_the_batch_for_newtons_method_calls_the_kernels_that_a_linear_fit_does(monkeypatch):
    kernels = {name: Mock(wraps=getattr(newton, name)) for name in ("_newton_steps", "_has_no_optimum")}
    for name, kernel in kernels.items():
        monkeypatch.setattr(newton, name, kernel)
    signatures = []
    for batch in training_of(Mock(model=Linear(), data=Moons())):
        run_batch(batch)
        signatures.append([numba.typeof(kernel.call_args.args) for kernel in kernels.values()])
        for kernel in kernels.values():
            kernel.reset_mock()
    alone, in_a_fit = signatures
    assert alone == in_a_fit


def at_work():
    """Two processes, each in the middle of a batch and of a kernel, and a third batch that waits."""
    plan = Plan()
    plan.tasks = first, second, third = [Task(BATCH, b"", rank) for rank in range(3)]
    first.running = second.running = True
    assert (plan.answer("one", first, "network"), plan.answer("two", second, "tree")) == (GO_ON, GO_ON)
    return plan, first, second, third


def want(plan, file):
    plan.tasks.append(task := Task(KERNEL, b"", -1, file, waiters=1))
    return task


def test_a_kernel_that_a_request_waits_for_stops_one_batch_and_goes_next():
    plan, first, second, _ = at_work()
    wanted = want(plan, "svm")
    assert plan.answer("two", second, "split") == STOP
    plan.ended("two", second, stopped=True)
    assert plan.next_task() is wanted
    wanted.running = True
    assert (plan.answer("one", first, "forward"), plan.answer("two", wanted, "svm")) == (GO_ON, GO_ON)
    plan.saved("svm")
    assert plan.wanted("svm") is None
    assert plan.next_task() is second


def test_a_batch_that_is_at_work_on_a_wanted_kernel_is_left_to_finish_it():
    plan, first, _, third = at_work()
    want(plan, "network")
    assert plan.next_task() is third
    want(plan, "svm")
    assert plan.answer("one", first, "forward") == GO_ON


def test_no_two_processes_compile_one_kernel():
    plan, _, second, third = at_work()
    assert plan.answer("two", second, "network") == STOP
    plan.ended("two", second, stopped=True)
    assert plan.next_task() is third
    assert plan.answer("two", want(plan, "perceptron"), "network") == STOP
    assert plan.next_task() is third
    plan.saved("network")
    assert plan.next_task() is plan.wanted("perceptron")


def test_a_task_that_fails_is_not_tried_again_and_frees_its_kernels():
    plan, first, second, _ = at_work()
    plan.ended("one", first, stopped=False)
    assert first not in plan.tasks
    assert plan.answer("two", second, "network") == GO_ON


def test_a_process_may_try_again_at_a_kernel_that_it_has_failed_at():
    """Numba does, when it is the callee of another. Stopping the task there would start it again without end."""
    plan, first, _, _ = at_work()
    assert plan.answer("one", first, "network") == GO_ON
