import threading
from contextlib import ExitStack
from types import SimpleNamespace

import anyio
import pytest

from core.runtime import cancellation
from server import limits
from server.scheduling import scheduler
from server.scheduling.jobs import Job, Jobs
from server.scheduling.memory import Claim, Full, Memory
from server.scheduling.scheduler import BACKGROUND, INTERACTIVE, STREAM, Scheduler, Task


@pytest.fixture
def claim():
    with Claim(Memory(), pytest.fail) as claim:
        yield claim


def waiting_for_turn(task):
    thread = threading.Thread(target=task.wait_for_turn, daemon=True)
    thread.start()
    return thread


def test_frames_and_studies_wait_for_a_fit_and_never_the_other_way(monkeypatch):
    monkeypatch.setattr(scheduler, "LONGEST_WAIT", 1000)
    shared = Scheduler()
    fit, frames, study = (Task(shared, priority) for priority in (INTERACTIVE, STREAM, BACKGROUND))
    with study.busy(), frames.busy():
        fit.wait_for_turn()
        with fit.busy():
            waiting = [waiting_for_turn(frames), waiting_for_turn(study)]
            waiting[0].join(0.15)
            assert [thread.is_alive() for thread in waiting] == [True, True]
        for thread in waiting:
            thread.join(60)
            assert not thread.is_alive()
    assert shared.busy == [0, 0, 0]


def test_frames_and_studies_take_turns_only_while_both_have_work(monkeypatch):
    shared, held = Scheduler(), []
    with Task(shared, BACKGROUND).busy(), monkeypatch.context() as patch:
        for turn in (0.5, 1.5):
            patch.setattr(scheduler.time, "monotonic", lambda turn=turn: turn * scheduler.TURN)
            assert not shared.must_wait(BACKGROUND)
            with Task(shared, STREAM).busy():
                held.append((shared.must_wait(STREAM), shared.must_wait(BACKGROUND)))
    assert sorted(held) == [(False, True), (True, False)]


def test_a_study_that_has_waited_gets_a_whole_turn_even_if_the_fits_never_end(monkeypatch):
    shared, clock, pauses = Scheduler(), SimpleNamespace(now=0.0), 0

    def wait(seconds):
        clock.now += seconds + 1e-6

    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(shared.changed, "wait", wait)
    study = Task(shared, BACKGROUND)
    with Task(shared, INTERACTIVE).busy(), study.busy():
        while clock.now < 60:
            study.wait_for_turn()
            clock.now, pauses = clock.now + cancellation.SLICE, pauses + 1
    assert pauses * cancellation.SLICE / 60 == pytest.approx(1 / 6, abs=0.02)  # 0.2 s after each second of waiting


def test_refusals_are_held_back_only_in_a_flood(monkeypatch):
    shared, clock = Scheduler(), SimpleNamespace(now=0.0)
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: clock.now))
    delays = [shared.refusal_delay() for _ in range(1000)]
    assert (max(delays[:39]), delays[79], delays[-1]) == pytest.approx((0, 1, 5))
    clock.now = 6
    assert shared.refusal_delay() == 0


def test_a_fit_that_turns_out_long_loses_its_rank(monkeypatch):
    monkeypatch.setattr(scheduler, "DEMOTE_AFTER", (-1, -1, 1000))
    shared = Scheduler()
    fit = Task(shared, INTERACTIVE)
    with fit.busy(), fit.timed():
        for expected in ([0, 1, 0], [0, 0, 1], [0, 0, 1]):
            fit.wait_for_turn()
            assert shared.busy == expected


def test_in_a_long_queue_only_small_fits_keep_their_rank(claim):
    shared = Scheduler()

    def priority_of(seconds):
        task = Task(shared, INTERACTIVE)
        task.admit()
        with task.busy():
            task.reserve(claim, seconds, 0)
        return task.priority

    assert priority_of(0.5) == priority_of(50) == INTERACTIVE
    shared.busy[INTERACTIVE] = 1000
    assert (priority_of(0.01), priority_of(0.5)) == (INTERACTIVE, BACKGROUND)
    shared.busy[BACKGROUND] = 1000
    assert priority_of(0.01) == INTERACTIVE
    with pytest.raises(Full):
        priority_of(0.5)


@pytest.mark.parametrize("priority", [STREAM, BACKGROUND])
def test_only_work_that_is_being_done_takes_up_room(priority, claim):
    shared = Scheduler()

    def admit(priority, seconds=10):
        task = Task(shared, priority)
        task.admit()
        with task.busy():
            task.reserve(claim, seconds, 0)
        return task

    with ExitStack() as stack:
        stalled = [admit(priority) for _ in range(3 * limits.AT_WORK * scheduler.THREADS)]
        for task in stalled[: limits.AT_WORK * scheduler.THREADS]:
            stack.enter_context(task.busy())
        with pytest.raises(Full):
            admit(priority)
        admit(INTERACTIVE)
        admit(BACKGROUND, 0.001)
    assert shared.busy == [0, 0, 0]


def test_with_no_room_for_heavy_work_light_work_still_runs(api, monkeypatch):
    monkeypatch.setattr(limits, "AT_WORK", 0)
    response = api.http.post("/api/bias-variance/stream", json={})
    assert (response.status_code, response.headers["retry-after"]) == (503, "2")
    assert api.ask("fit", grid=None)["status"] == "done"
    shared = api.app.state.jobs.scheduler
    assert (shared.busy, api.app.state.memory.claims) == ([0, 0, 0], set())


def endless():
    while True:
        cancellation.pause()
        yield {}


def slow():
    while not threading.Event().wait(0.001):
        cancellation.pause()
    yield {}


@pytest.mark.parametrize(("frames", "streaming"), [(endless, True), (slow, True), (slow, False)])
def test_stalled_readers_and_long_fits_leave_the_slots_free(api, monkeypatch, claim, frames, streaming):
    monkeypatch.setattr(scheduler, "SLOTS", (1, 1, 1))
    monkeypatch.setattr(scheduler, "DEMOTE_AFTER", (0.01, 0.02, 1000))
    jobs, sent, gone = Jobs(api.app.state.jobs.warm_up), [], anyio.Event()

    async def leave():
        await gone.wait()
        return {"type": "http.disconnect"}

    async def stall(message):
        await anyio.sleep_forever()

    async def note(message):
        sent.append(message.get("body", b""))

    async def main():
        async with anyio.create_task_group() as others:
            for _ in range(3):
                others.start_soon(
                    Job(jobs, frames(), streaming, interactive=True), {"type": "http", "claim": claim}, leave, stall
                )
            await anyio.lowlevel.checkpoint()
            with anyio.move_on_after(30):
                await Job(jobs, iter([{"n": 1}]), streaming, interactive=True)(
                    {"type": "http", "claim": claim}, leave, note
                )
            gone.set()

    anyio.run(main)
    assert b"".join(sent) == b'{"n":1}\n'
    assert (jobs.scheduler.busy, [slot.value for slot in jobs.scheduler.slots]) == ([0, 0, 0], [1, 1, 1])
