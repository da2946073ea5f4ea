"""Identical requests share one computation, and recent answers are stored; never those about the user's own data."""

import asyncio
import contextvars
import itertools
import json
import queue
import threading
from contextlib import ExitStack, closing

import httpx
import pytest
from sklearn.dummy import DummyClassifier
from starlette.testclient import TestClient

from core.models.adapter import adapt
from core.runtime import cancellation
from core.spec import InvalidSettings, Spec
from server import limits
from server.endpoints import ENDPOINTS
from server.lessons.goals import Task
from server.lessons.library import COURSE, read_folders
from server.own_models.model import from_object
from server.scheduling import computations, sharing
from server.scheduling.computations import Computations, Reader, Work
from server.scheduling.memory import Claim, Full, Memory
from tests.server.test_process import until

REQUESTS = {endpoint.path: endpoint.request for endpoint in ENDPOINTS}
OWN = {"kind": "points", "x": [[0], [1]], "y": [0, 1]}


class Lab:
    """Computations whose frames are handed to them by the test."""

    def __init__(self, stack):
        self.stack, self.all, self.memory = stack, Computations(), Memory()
        self.frames, self.runs, self.stopped = queue.Queue(), 0, threading.Event()

    def handed(self):
        self.runs += 1
        try:
            while True:
                cancellation.pause()
                if self.frames.empty():
                    self.stopped.wait(0.001)
                elif isinstance(frame := self.frames.get(), Exception):
                    raise frame
                elif frame is None:
                    return
                else:
                    yield frame
        finally:
            self.stopped.set()

    def counting(self, count):
        def frames():
            self.runs += 1
            yield from range(count)

        return frames

    def reader(self, frames=None, key=b"same", **more):
        woken, claim = threading.Semaphore(0), self.stack.enter_context(Claim(self.memory, pytest.fail))
        work = Work(frames or self.handed, streaming=True, key=lambda: key, **more)
        reader = self.stack.enter_context(closing(Reader(self.all, work, claim, woken.release)))

        def numbers():
            while (lines := reader.take()) != b"":
                assert lines or woken.acquire(timeout=60)
                yield from map(int, (lines or b"").split())

        reader.numbers = numbers()
        return reader


@pytest.fixture
def lab():
    with ExitStack() as stack:
        yield Lab(stack)


def test_a_late_request_gets_the_lines_so_far_and_the_work_outlives_the_first(lab):
    first = lab.reader()
    lab.frames.put(1)
    assert next(first.numbers) == 1
    late = lab.reader()
    first.close()
    for frame in (2, 3, None):
        lab.frames.put(frame)
    assert list(late.numbers) == [1, 2, 3]
    later = lab.reader()
    assert (list(later.numbers), late.source, later.source, lab.runs) == ([1, 2, 3], "joined", "stored", 1)
    lab.stack.close()
    assert (lab.memory.claims, lab.all.scheduler.open, lab.all.under_way) == (set(), 0, {})


def test_work_stops_when_the_last_reader_leaves_and_half_an_answer_is_not_stored(lab):
    readers = [lab.reader(), lab.reader()]
    lab.frames.put(1)
    assert [next(reader.numbers) for reader in readers] == [1, 1]
    for reader in readers:
        reader.close()
    assert lab.stopped.wait(60)
    assert list(lab.reader(lab.counting(2)).numbers) == [0, 1]


def test_a_refusal_reaches_every_reader_and_is_not_stored(lab):
    readers = [lab.reader(), lab.reader()]
    lab.frames.put(InvalidSettings("No."))
    assert [(list(reader.numbers), reader.computation.problem.msg) for reader in readers] == [([], "No.")] * 2
    assert not lab.all.stored


def test_a_stalled_reader_holds_nobody_up_and_loses_nothing(lab, monkeypatch):
    monkeypatch.setattr(computations, "AHEAD_BYTES", 10)
    monkeypatch.setattr(limits, "STORED_ANSWER_BYTES", 50)
    stalled, quick = lab.reader(lab.counting(100)), lab.reader(lab.counting(100))
    assert next(stalled.numbers) == 0
    assert (list(quick.numbers), lab.runs) == (list(range(100)), 1)
    assert (len(b"".join(quick.computation.lines)) < 70, lab.all.stored) == (True, {})
    assert (list(stalled.numbers), lab.runs) == (list(range(1, 100)), 2)


def test_unread_work_waits_without_a_turn(lab, monkeypatch):
    monkeypatch.setattr(computations, "AHEAD_BYTES", 10)
    stalled = [lab.reader(itertools.count, key=None) for _ in range(3 * lab.all.scheduler.turns)]
    assert [next(reader.numbers) for reader in stalled] == [0] * len(stalled)
    assert list(lab.reader(lab.counting(50)).numbers) == list(range(50))
    assert max(len(reader.computation.lines) for reader in stalled) <= 5


def test_the_store_forgets_what_has_been_unread_longest(lab, monkeypatch):
    monkeypatch.setattr(limits, "STORE_BYTES", 12_000)  # for two small answers
    for key in (b"a", b"b", b"a", b"c"):
        assert list(lab.reader(lab.counting(1), key).numbers) == [0]
    assert (list(lab.all.stored), lab.runs, lab.all.stored_bytes <= 12_000) == ([b"a", b"c"], 3, True)


def test_a_full_server_still_lets_requests_join_and_plots_in(lab, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_WORK", 1)
    lab.reader()
    with pytest.raises(Full):
        lab.reader(key=b"other")
    assert lab.reader().source == "joined"
    assert list(lab.reader(lab.counting(1), None, interactive=True).numbers) == [0]


def test_short_of_memory_a_study_is_postponed_after_its_first_frame_and_later_starts_again(lab, monkeypatch):
    monkeypatch.setattr(limits, "SHARED_BYTES", 70e6)
    monkeypatch.setattr(limits, "REPEATED_SECONDS", 1000)
    lab.all.scheduler.turns, runs, go_on = 1, [], threading.Event()

    def study(name):
        def frames():
            limits.check_work(1, 20e6, "")
            runs.append(name)
            yield 0
            while not go_on.wait(0.001):
                cancellation.pause()
            yield 1

        while True:  # The one that has the turn cannot be postponed.
            reader = lab.reader(frames, None, gradual=True, repeatable=True)
            if next(reader.numbers, None) == 0:
                return reader

    readers = [study(name) for name in "abcdef"]
    assert (runs, lab.memory.claimed <= 70e6) == (list("abcdef"), True)
    readers.pop().close()
    go_on.set()
    assert [list(reader.numbers) for reader in readers] == [[1]] * 5
    assert len(runs) >= 8
    lab.stack.close()
    until(lambda: not lab.memory.claims and not lab.all.postponed)


def test_a_study_with_a_rough_estimate_keeps_its_memory_before_a_shorter_one_that_has_more(lab):
    def study(seconds, count):
        def frames():
            limits.check_work(seconds, 2e6, "")
            yield from range(count)
            yield from lab.handed()

        reader = lab.reader(frames, None, gradual=True)
        return reader.computation.claim

    enough = computations.ROUGH_FRAMES
    claims = [study(10, enough - 1), study(1, enough), study(15, enough)]
    until(lambda: lab.runs == 3)
    assert claims[0].rank() < claims[1].rank() < claims[2].rank()


def key(path, streaming=False, **body):
    return sharing.key_of(path, streaming, REQUESTS[path].model_validate(body))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("fit", {"data": OWN}),
        ("data", {"data": OWN}),
        ("bias-variance", {"data": OWN, "query": [[0]]}),
        ("bias-variance", {"data": {"kind": "iris"}, "query": [[1, 2, 3, 4]]}),
        ("bias-variance", {"query": [[1, 2], [3, 4]]}),
        ("fit", {"data": {"kind": "iris"}, "query": [[1, 2, 3, 4]]}),
        ("fit", {"model": {"kind": "hand_line"}}),
        ("fit", {"model": {"kind": "kmeans", "k": 1, "centers": [[0, 0]]}}),
        ("language", {"source": {"kind": "text", "text": "my own words " * 9}}),
        ("language", {"prompt": "my own words"}),
        ("next-token", {}),
        ("hall", {"fits": [{"model": {"kind": "knn"}}]}),
        ("code", {}),
        ("compare", {}),
        ("cost", {}),
    ],
)
def test_what_may_be_the_users_own_or_holds_a_time_is_not_shared(path, body):
    assert sharing.key_of(path, False, REQUESTS[path].model_validate(body)) is None


def test_a_checkpoint_and_a_users_own_model_are_not_shared(api):
    model = {"kind": "mlp", "training": {"epochs": 1}}
    assert key("fit", model=model, checkpoint=api.ask("fit", model=model, grid=None)["checkpoint"]) is None
    own = from_object(adapt(DummyClassifier()), "Mine", "classification")()
    assert sharing.key_of("fit", False, REQUESTS["fit"].model_construct(model=own)) is None


def test_an_answered_request_is_not_left_in_the_context_that_its_connection_keeps(api):
    async def left():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(api.app), base_url="http://localhost") as http:
            assert (await http.post("/api/data", json={"data": OWN})).status_code == 200
        return [value for value in contextvars.copy_context().values() if isinstance(value, Spec)]

    assert asyncio.run(left()) == []


def test_no_shared_answer_has_a_measured_time():
    shared = [endpoint.answer for endpoint in ENDPOINTS if endpoint.path in sharing.ENDPOINTS]
    assert len(shared) == len(sharing.ENDPOINTS)

    def fields(answer, seen):
        if answer in seen:
            return
        seen.add(answer)
        for name, field in getattr(answer, "__dataclass_fields__", {}).items():
            yield name
            yield from fields(field.type, seen)
        for part in getattr(answer, "__args__", ()):
            yield from fields(part, seen)

    timed = {endpoint.path for endpoint in ENDPOINTS if "seconds" in fields(endpoint.answer, set())}
    assert ("compare" in timed, timed & sharing.ENDPOINTS) == (True, set())


def test_only_requests_that_say_the_same_have_the_same_key():
    voting = {"kind": "voting", "models": [{"kind": "knn"}, {"kind": "mlp", "hidden": [2]}]}
    keys = [
        key("fit"),
        key("fit", True),
        key("advise"),
        key("fit", seed=1),
        key("fit", grid=None),
        key("fit", model=voting),
        key("fit", model={"kind": "lda"}),
        key("fit", model={"kind": "qda"}),
        key("fit", data={"kind": "penguins", "columns": ["sex"]}),
        key("bias-variance", query=[[0, 0]]),
        key("bias-variance", query=[[0, 1]]),
        key("language", source={"kind": "recall"}),
    ]
    assert len(set(keys) - {None}) == len(keys)
    assert key("fit", seed=1, frames=2) == key("fit", frames=2, seed=1.0)


def test_over_http_a_stored_answer_is_the_same_and_can_be_declined(api):
    http, body = TestClient(api.app), {"model": {"kind": "lda"}, "seed": 987, "replicates": 6, "grid": None}

    def ask(control=None, body=body):
        headers = {"cache-control": control} if control else {}
        response = http.post("/api/bias-variance/stream", json=body, headers=headers)
        assert json.loads(response.text.splitlines()[-1])["status"] == "done"
        return response.headers.get("cache-status"), response.content

    statuses, answers = zip(ask("no-store"), ask(), ask(), ask("max-age=0, No-Cache"), strict=True)
    assert (statuses, len(set(answers))) == ((None, None, "boundarylab; hit", None), 1)
    stored = len(api.app.state.jobs.computations.stored)
    own = body | {"data": {"kind": "points", "x": [[i] for i in range(12)], "y": [0, 1] * 6}}
    assert (ask(body=own)[0], ask(body=own)[0], len(api.app.state.jobs.computations.stored)) == (None, None, stored)


def test_a_rooms_checks_of_a_goal_share_their_fit(api):
    name, lesson, page = next(
        (name, lesson, page)
        for name, lesson in ((name, loaded.source) for name, loaded in read_folders([COURSE])[0].items())
        for page in lesson.pages
        if page.goal and list(Task.on_page(lesson, page.number).runs()) == ["fit"]
        if lesson.states[page.number].get("model", {}).get("kind") == "knn"
    )
    body = {"lesson": name, "page": page.number, "state": lesson.states[page.number]}
    http, stored = TestClient(api.app), api.app.state.jobs.computations.stored
    alone, before = api.ask("goal", **body), len(stored)
    assert [http.post("/api/goal", json=body).json() for _ in range(2)] == [alone] * 2
    assert (alone["problem"], len(stored)) == (None, before + 1)
