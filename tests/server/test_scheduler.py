"""The order of work, on a clock of the test's own and with no threads."""

import itertools
import threading
from types import SimpleNamespace

import pytest

from core.runtime import threads
from core.runtime.cancellation import SLICE
from server.scheduling import jobs
from server.scheduling.computations import _JointClaim
from server.scheduling.memory import Memory
from server.scheduling.scheduler import OVERDUE, ROUGH_HEAD_START, Scheduler, Task


class Machine:
    """Two cores, on which every task that has a turn computes for a slice and then pauses."""

    def __init__(self, turns=2):
        self.now, self.left, self.done_at, self.afterwards = 0.0, {}, {}, {}
        self.scheduler = Scheduler(turns, lambda: self.now)
        self.scheduler.threads = SimpleNamespace(submit=lambda work: None)

    def add(self, queue, seconds, then=None, rested=False):
        task = Task(self.scheduler, getattr(self.scheduler, queue), print, rested)
        self.left[task], self.afterwards[task] = round(seconds / SLICE), then
        task.start()
        return task

    def loop(self, queue, seconds):
        """A program that asks again as soon as it has its answer."""
        self.add(queue, seconds, then=lambda: self.loop(queue, seconds))

    def run(self, seconds):
        for _ in range(round(seconds / SLICE)):
            running = [task for task in self.left if task in self.scheduler.running]
            self.now += SLICE
            for task in running:
                self.left[task] -= 1
                if self.left[task]:
                    task.needs = task.had + self.left[task] * SLICE
                    task.give_way()
                    continue
                task.end()
                del self.left[task]
                self.done_at[task] = self.now
                if then := self.afterwards[task]:
                    then()


@pytest.fixture
def machine():
    return Machine()


def test_a_plot_starts_at_once_beside_a_hundred_studies_and_is_not_interrupted(machine):
    for queue in ("first_frames", "later_frames", "results") * 33:
        machine.add(queue, 100)
    machine.run(1)
    plot = machine.add("plots", 0.2)
    assert plot in machine.scheduler.running
    machine.run(0.2)
    assert (plot in machine.done_at, len(machine.scheduler.running)) == (True, 2)


def test_first_estimates_are_not_held_up_by_advice_or_by_long_studies(machine):
    waits = []
    for _ in range(100):  # Ten students a second change something.
        asked = machine.now

        def estimated(asked=asked):
            waits.append(machine.now - asked)
            machine.add("later_frames", 8)

        machine.add("plots", 0.02)
        machine.add("results", 1)
        machine.add("first_frames", 0.1, then=estimated)
        machine.run(0.1)
    assert (len(waits) > 90, max(waits) < 1) == (True, True)


def test_whoever_has_had_least_goes_first(machine):
    early = [machine.add("later_frames", 100) for _ in range(10)]
    machine.run(5)
    assert [task.had for task in early] == pytest.approx([1] * 10, abs=2 * SLICE)
    assert [task.seconds for task in machine.scheduler.running] == pytest.approx([1, 1], abs=2 * SLICE)
    late = machine.add("later_frames", 100)
    machine.run(0.4)
    assert late.had == pytest.approx(0.4, abs=2 * SLICE)


def test_studies_with_a_rough_estimate_go_ahead_but_only_for_their_head_start(machine):
    better = [machine.add("later_frames", 100) for _ in range(4)]
    rough = [machine.add("first_frames", 100) for _ in range(4)]
    for task in rough:
        task.rough = True
        task.move_to(machine.scheduler.later_frames)
    machine.run(2)
    leads = [one.had - other.had for one, other in zip(rough, better, strict=True)]
    assert leads == pytest.approx([ROUGH_HEAD_START] * 4, abs=2 * SLICE)


@pytest.mark.parametrize(("first_frame_seconds", "freed"), [(0.1, 10e6), (2, 0)])
def test_a_study_is_postponed_only_if_it_loses_little_with_its_first_frame(machine, first_frame_seconds, freed):
    task = machine.add("first_frames", 100)
    machine.run(first_frame_seconds)
    for _ in range(3):
        machine.add("plots", 1)
    task.move_to(machine.scheduler.later_frames)
    claim = _JointClaim(Memory(), task, repeatable=True)
    claim.reserved = 10e6
    assert (task in task.queue.waiting, claim.could_free()) == (True, freed)


def test_results_are_finished_one_after_another_and_the_shortest_first(machine):
    tasks = [machine.add("results", seconds) for seconds in (2, 1, 1, 0.5, 0.5, 2)]
    machine.run(4)
    assert [machine.done_at[task] for task in tasks] == pytest.approx([3.5, 1.5, 1.5, 0.5, 0.5, 3.5], abs=0.1)


def test_work_that_many_wait_for_is_charged_to_them_all():
    machine = Machine(turns=1)
    shared, alone = machine.add("later_frames", 100), machine.add("later_frames", 100)
    shared.listeners = 9
    machine.run(10)
    assert (shared.had, alone.had) == pytest.approx((9, 1), abs=0.05)


@pytest.mark.parametrize("queue", ["plots", "first_frames", "later_frames", "results"])
@pytest.mark.parametrize(("programs", "seconds"), [(3, 0.01), (3, 2), (200, 0.01)])
def test_programs_that_loop_on_fits_leave_others_an_equal_share(machine, queue, programs, seconds):
    for _ in range(programs):
        machine.loop("plots", seconds)
    machine.run(2)
    equal_share = 2 / (programs + 1)
    task = machine.add(queue, max(SLICE, 8 * equal_share))
    machine.run(10)
    assert task in machine.done_at


@pytest.mark.parametrize("queue", ["first_frames", "later_frames", "results"])
def test_programs_that_loop_on_short_work_do_not_starve_long_work_or_a_plot(machine, queue):
    for _ in range(3):
        machine.loop(queue, 0.02)
    long = machine.add(queue, 2)
    machine.run(10)
    plot = machine.add("plots", 0.1)
    machine.run(0.1)
    assert {long, plot} <= machine.done_at.keys()


def test_a_small_plot_does_not_wait_for_the_end_of_slow_fits(machine):
    for _ in range(3):
        machine.loop("plots", 1.5)
    for _ in range(50):
        plot = machine.add("plots", 0.02)
        machine.run(0.06)
        assert plot in machine.done_at
        machine.run(0.1)


def test_a_client_that_has_rested_goes_ahead_of_those_that_ask_again_at_once(machine):
    for _ in range(200):
        machine.loop("plots", 0.01)
    machine.run(2)
    rested, hasty = machine.add("plots", 0.04, rested=True), machine.add("plots", 0.01)
    machine.run(0.06)
    assert (rested in machine.done_at, hasty.begun) == (True, False)


def test_work_that_does_not_pause_loses_its_turn():
    """It may be waiting for a lock whose holder waits for a turn. This one is on the real clock."""
    scheduler, ran = Scheduler(1), threading.Event()
    stuck = Task(scheduler, scheduler.results, lambda: ran.wait(60))
    stuck.start()
    Task(scheduler, scheduler.results, ran.set).start()
    assert ran.wait(60)


def test_no_more_run_than_there_are_turns_until_one_is_overdue_or_stands_aside(machine):
    first, second, third, fourth = (machine.add("results", 1) for _ in range(4))
    assert machine.scheduler.running == {first, second}
    with first.aside():
        assert machine.scheduler.running == {second, third}
        first.end()
    machine.now += SLICE + OVERDUE
    third.give_way()
    assert machine.scheduler.running == {second, third, fourth}


def test_a_study_uses_every_core_only_while_nobody_else_needs_one(machine):
    study, used = machine.add("later_frames", 1), []
    token = threads.helpers.set(study.helpers)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(threads, "THREADS", 2)
            results = threads.in_order(lambda index: (index, threading.get_ident()), 20, 1.0)
            used += itertools.islice(results, 5)
            assert study.width == 2
            machine.add("results", 1)
            used += results
    finally:
        threads.helpers.reset(token)
        study.end_helpers()
    assert [index for index, _ in used] == list(range(20))
    assert ([thread == threading.get_ident() for _, thread in used], study.width) == ([False] * 9 + [True] * 11, 1)


def test_refusals_are_held_back_only_in_a_flood(monkeypatch):
    shared, clock = jobs.Jobs(), SimpleNamespace(now=0.0)
    monkeypatch.setattr(jobs, "time", SimpleNamespace(monotonic=lambda: clock.now))
    delays = [shared.refusal_delay() for _ in range(1000)]
    assert (max(delays[:39]), delays[79], delays[-1]) == pytest.approx((0, 1, 5))
    clock.now = 6
    assert shared.refusal_delay() == 0
