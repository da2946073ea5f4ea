"""A full hall on this machine, over loopback: one page for all, changes by all, looping programs, and the memory that
is left afterwards. Only the first of these can share an answer. HALL_SECONDS sets the length of the second."""

import asyncio
import itertools
import math
import os
import random
import time
from collections.abc import Awaitable, Iterator

import psutil

from benchmarks.serving import Server
from benchmarks.students import GRID, MODELS, RUN, STUDY, Body, Browser, Record, Student, any_data
from benchmarks.timing import ms, print_table

STUDENTS, PERIOD, SECONDS = 100, 10, int(os.environ.get("HALL_SECONDS", 40))
NO_STORE = "Cache-Control: no-store\r\n"
FIRST_PAGE = {"data": {"kind": "moons"}, "model": {"kind": "mlp"}}
LOOPS: dict[str, tuple[str, Body] | None] = {
    "nothing": None,
    "small fits": ("fit", {"model": {"kind": "knn"}}),
    "slow fits": ("fit", {"data": {"kind": "spirals", "n": 2000}, "model": {"kind": "mlp", "hidden": [32, 32]}}),
    "streams": ("fit/stream", FIRST_PAGE | RUN),
    "studies": ("bias-variance", {"model": {"kind": "tree"}}),
}
LOOP_SECONDS, RESTING_SECONDS = 2.5, 8


def percentile(times: list[float], share: float, count: int = 0) -> float:
    """Of `count` waits, of which those that are not in `times` never ended."""
    place = math.ceil(share * max(count, len(times))) - 1
    return sorted(times)[place] if 0 <= place < len(times) else math.inf


def megabytes(server: Server) -> int:
    return round(psutil.Process(server.process.pid).memory_info().rss / 1e6)


async def watched(server: Server, load: Awaitable[object]) -> list[object]:
    """The server's most memory, and its processor time."""
    process, peak, running = psutil.Process(server.process.pid), 0, asyncio.ensure_future(load)
    before = sum(process.cpu_times()[:2])
    while not running.done():
        await asyncio.wait([running], timeout=0.25)
        peak = max(peak, megabytes(server))
    running.result()
    return [peak, f"{sum(process.cpu_times()[:2]) - before:.1f}"]


async def same_page(server: Server) -> None:
    """They open it within one second, and each plays the run, as on a first visit."""
    record = Record()

    async def visit(delay: float) -> None:
        await asyncio.sleep(delay)
        await (student := Student(server.url, record)).look_at(FIRST_PAGE, run=RUN)
        student.close()

    cost = await watched(server, asyncio.gather(*(visit(i / STUDENTS) for i in range(STUDENTS))))
    waits = [f"{percentile(record.seconds[what], 1, STUDENTS):.1f}" for what in ("plot", "first estimate", "study")]
    columns = ["last plot, s", "last first estimate, s", "last finished study, s", "lost", "told to retry"]
    print_table(
        ["one page", *columns, "most MB", "core-seconds"],
        [[f"{STUDENTS} students", *waits, record.counts["lost"], record.counts["told to retry"], *cost]],
    )


async def plots_alone(server: Server, count: int, rest: float = 0.02) -> list[float]:
    """The waits of one student, for the same kinds of change as in the hall."""
    student, draws, times = Browser(server.url, Record(), NO_STORE), random.Random(count), []
    for index in range(count):
        if new_data := index % 2 == 0:
            data = any_data(draws)
        began, spec = time.perf_counter(), {"data": data, "grid": GRID}
        points = [student.ask("data", spec)] if new_data else []
        await asyncio.gather(*points, student.ask("fit", spec | {"model": {"kind": MODELS[index % len(MODELS)]}}))
        times.append(time.perf_counter() - began)
        await asyncio.sleep(rest)
    student.close()
    return times


async def changes(server: Server) -> None:
    idle, record = await plots_alone(server, 6 * len(MODELS)), Record()

    async def student(seed: int) -> None:
        draws = random.Random(seed)
        await asyncio.sleep(PERIOD * draws.random())
        await Student(server.url, record, NO_STORE).keep_changing(draws, PERIOD, SECONDS // PERIOD)

    cost = await watched(server, asyncio.gather(*map(student, range(STUDENTS))))
    count = record.counts["changes"]

    def row(name: str, times: list[float], count: int) -> list[object]:
        waits = (percentile(times, share, count) for share in (0.5, 0.95))
        return [name, f"{len(times)} of {count}", *("never" if wait == math.inf else ms(wait) for wait in waits)]

    stages = ("plot", "first estimate", "20 replicates", "study", "advice")
    print_table(
        ["from a change until", "before the next change", "median, ms", "95th percentile, ms"],
        [row("plot, on an idle server", idle, len(idle)), *(row(s, record.seconds[s], count) for s in stages)],
    )
    print_table(
        ["load", "lost", "told to retry", "most MB", "core-seconds"],
        [[f"{count} changes", record.counts["lost"], record.counts["told to retry"], *cost]],
    )


async def frames_a_second(server: Server, path: str, body: Body) -> str:
    student, counts = Browser(server.url, Record(), NO_STORE), [0]

    def on_frames(count: int) -> None:
        counts[-1] = count

    async def read() -> None:
        while True:
            await student.ask(path, body, on_frames)
            counts.append(0)

    await asyncio.wait([reading := asyncio.create_task(read())], timeout=LOOP_SECONDS)
    reading.cancel()
    student.close()
    return f"{sum(counts) / LOOP_SECONDS:.0f}"


async def beside_loops(server: Server, name: str) -> list[object]:
    async def loop(path: str, body: Body) -> None:
        program = Browser(server.url, Record(), NO_STORE)
        while True:
            await program.ask(path, body)

    loops = [asyncio.create_task(loop(*request)) for request in [LOOPS[name]] * 3 if request]
    await asyncio.sleep(0.5)
    each_replicate = STUDY | {"grid": None, "frames": 200, "replicates": 203}
    run = await frames_a_second(server, "fit/stream", FIRST_PAGE | RUN)
    study = await frames_a_second(server, "bias-variance/stream", FIRST_PAGE | each_replicate)
    plots = await plots_alone(server, len(MODELS), rest=0.15)
    for task in loops:
        task.cancel()
    await asyncio.gather(*loops, return_exceptions=True)
    return [name, run, study, ms(percentile(plots, 0.5)), ms(max(plots))]


def loops(server: Server) -> None:
    print_table(
        ["three programs loop on", "a run's frames a second", "replicates a second", "median plot, ms", "slowest, ms"],
        (asyncio.run(beside_loops(server, name)) for name in LOOPS),
    )


def heavy_requests() -> Iterator[tuple[str, Body]]:
    """Each needs much memory, or leaves something in a cache."""
    for seed, kind in enumerate(itertools.islice(itertools.cycle(["forest", "knn", "lda", "tree"]), 20)):
        data = {"kind": "blobs", "n": 3000, "classes": 20, "irrelevant": 48, "noise": 0.1 + seed / 100}
        yield "fit", {"data": data, "model": {"kind": kind}, "grid": GRID | {"size": 256}}
    for seed in range(130):
        yield "data", {"data": {"kind": "blobs", "classes": 20, "noise": 0.1 + seed / 1000}, "grid": GRID}
    yield "fit", {"data": {"kind": "sine", "n": 3000}, "model": {"kind": "gaussian_process"}}
    yield "fit/stream", FIRST_PAGE | {"grid": {"size": 512}, "frames": 10}


async def memory(server: Server, fresh: int) -> None:
    requests = heavy_requests()

    async def program() -> None:
        browser = Browser(server.url, Record())
        for path, body in requests:
            await browser.ask(path, body)
        browser.close()

    peak, _ = await watched(server, asyncio.gather(*(program() for _ in range(4))))
    await asyncio.sleep(RESTING_SECONDS)
    columns = ["at the start", "at most, in large requests", f"{RESTING_SECONDS} s after all this"]
    print_table(["memory", *columns], [["MB", fresh, peak, megabytes(server)]])


def measure(_: Server) -> None:
    """On a server of its own, since the one that the benchmarks share stores no answers."""
    server = Server(store=True)
    try:
        server.wait_until_ready()
        fresh = megabytes(server)
        asyncio.run(same_page(server))
        asyncio.run(changes(server))
        loops(server)
        asyncio.run(memory(server, fresh))
    finally:
        server.stop()
