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
from server.scheduling.scheduler import BRIEF, LONG, PROMPT, Crowd, Ticket


@pytest.fixture
def claim():
    with Claim(Memory(), pytest.fail) as claim:
        yield claim


def giving_way(ticket):
    thread = threading.Thread(target=ticket.give_way, daemon=True)
    thread.start()
    return thread


def test_frames_and_studies_wait_for_a_fit_and_never_the_other_way(monkeypatch):
    monkeypatch.setattr(scheduler, "LONGEST_WAIT", 1000)
    hall = Crowd()
    fit, frames, study = (Ticket(hall, rank) for rank in (PROMPT, BRIEF, LONG))
    with study.busy(), frames.busy():
        fit.give_way()
        with fit.busy():
            waiting = [giving_way(frames), giving_way(study)]
            waiting[0].join(0.15)
            assert [thread.is_alive() for thread in waiting] == [True, True]
        for thread in waiting:
            thread.join(60)
            assert not thread.is_alive()
    assert hall.busy == [0, 0, 0]


def test_frames_and_studies_take_turns_only_while_both_have_work(monkeypatch):
    hall, held = Crowd(), []
    with Ticket(hall, LONG).busy(), monkeypatch.context() as patch:
        for turn in (0.5, 1.5):
            patch.setattr(scheduler.time, "monotonic", lambda turn=turn: turn * scheduler.TURN)
            assert not hall.holds_back(LONG)
            with Ticket(hall, BRIEF).busy():
                held.append((hall.holds_back(BRIEF), hall.holds_back(LONG)))
    assert sorted(held) == [(False, True), (True, False)]


def test_a_study_that_has_waited_gets_a_whole_turn_even_if_the_fits_never_end(monkeypatch):
    hall, clock, pauses = Crowd(), SimpleNamespace(now=0.0), 0

    def wait(seconds):
        clock.now += seconds + 1e-6

    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(hall.changed, "wait", wait)
    study = Ticket(hall, LONG)
    with Ticket(hall, PROMPT).busy(), study.busy():
        while clock.now < 60:
            study.give_way()
            clock.now, pauses = clock.now + cancellation.SLICE, pauses + 1
    assert pauses * cancellation.SLICE / 60 == pytest.approx(1 / 6, abs=0.02)  # 0.2 s after each second of waiting


def test_refusals_are_held_back_only_in_a_flood(monkeypatch):
    hall, clock = Crowd(), SimpleNamespace(now=0.0)
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: clock.now))
    delays = [hall.refusal_delay() for _ in range(1000)]
    assert (max(delays[:39]), delays[79], delays[-1]) == pytest.approx((0, 1, 5))
    clock.now = 6
    assert hall.refusal_delay() == 0


def test_a_fit_that_turns_out_long_loses_its_rank(monkeypatch):
    monkeypatch.setattr(scheduler, "KEEPS_RANK", (-1, -1, 1000))
    hall = Crowd()
    fit = Ticket(hall, PROMPT)
    with fit.busy(), fit.timed():
        for expected in ([0, 1, 0], [0, 0, 1], [0, 0, 1]):
            fit.give_way()
            assert hall.busy == expected


def test_in_a_long_queue_only_small_fits_keep_their_rank(claim):
    hall = Crowd()

    def rank_of(seconds):
        ticket = Ticket(hall, PROMPT)
        ticket.admit()
        with ticket.busy():
            ticket.reserve(claim, seconds, 0)
        return ticket.rank

    assert rank_of(0.5) == rank_of(50) == PROMPT
    hall.busy[PROMPT] = 1000
    assert (rank_of(0.01), rank_of(0.5)) == (PROMPT, LONG)
    hall.busy[LONG] = 1000
    assert rank_of(0.01) == PROMPT
    with pytest.raises(Full):
        rank_of(0.5)


@pytest.mark.parametrize("rank", [BRIEF, LONG])
def test_only_work_that_is_being_done_takes_up_room(rank, claim):
    hall = Crowd()

    def admit(rank, seconds=10):
        ticket = Ticket(hall, rank)
        ticket.admit()
        with ticket.busy():
            ticket.reserve(claim, seconds, 0)
        return ticket

    with ExitStack() as stack:
        stalled = [admit(rank) for _ in range(3 * limits.AT_WORK * scheduler.THREADS)]
        for ticket in stalled[: limits.AT_WORK * scheduler.THREADS]:
            stack.enter_context(ticket.busy())
        with pytest.raises(Full):
            admit(rank)
        admit(PROMPT)
        admit(LONG, 0.001)
    assert hall.busy == [0, 0, 0]


def test_with_no_room_for_heavy_work_light_work_still_runs(api, monkeypatch):
    monkeypatch.setattr(limits, "AT_WORK", 0)
    response = api.http.post("/api/bias-variance/stream", json={})
    assert (response.status_code, response.headers["retry-after"]) == (503, "2")
    assert api.ask("fit", grid=None)["status"] == "done"
    hall = api.app.state.jobs.crowd
    assert (hall.busy, api.app.state.memory.claims) == ([0, 0, 0], set())


def endless():
    while True:
        cancellation.pause()
        yield {}


def slow():
    while not threading.Event().wait(0.001):
        cancellation.pause()
    yield {}


@pytest.mark.parametrize(("frames", "streaming"), [(endless, True), (slow, True), (slow, False)])
def test_stalled_readers_and_long_fits_leave_the_seats_free(api, monkeypatch, claim, frames, streaming):
    monkeypatch.setattr(scheduler, "SEATS", (1, 1, 1))
    monkeypatch.setattr(scheduler, "KEEPS_RANK", (0.01, 0.02, 1000))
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
                    Job(jobs, frames(), streaming, prompt=True), {"type": "http", "claim": claim}, leave, stall
                )
            await anyio.lowlevel.checkpoint()
            with anyio.move_on_after(30):
                await Job(jobs, iter([{"n": 1}]), streaming, prompt=True)({"type": "http", "claim": claim}, leave, note)
            gone.set()

    anyio.run(main)
    assert b"".join(sent) == b'{"n":1}\n'
    assert (jobs.crowd.busy, [seat.value for seat in jobs.crowd.seats]) == ([0, 0, 0], [1, 1, 1])
