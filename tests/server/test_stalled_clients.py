"""Clients that stall or ask for too much, over real sockets, and the memory that they are given."""

import asyncio
import math
import socket
import threading
import time
from contextlib import ExitStack, suppress
from http.client import HTTPResponse
from types import SimpleNamespace

import anyio
import httpx
import pytest
import uvicorn

from benchmarks.greedy import LONG_STREAM, MB, SMALL, request
from benchmarks.serving import NO_STORE
from server import limits
from server.scheduling import transfers
from server.scheduling.connections import Connection, Server
from server.scheduling.memory import Claim, Full, Memory
from tests.server.test_process import until


@pytest.fixture
def lab(api):
    """The application on a thread of this process, so that a test can change its limits."""
    server = Server(uvicorn.Config(api.app, http=Connection, lifespan="off", log_config=None))
    memory = api.app.state.memory

    def connect(sent):
        client = stack.enter_context(socket.create_connection(address, timeout=60))
        client.sendall(sent)
        return client

    def waiting():
        with memory.lock:
            return sum(claim.waiting_since < time.monotonic() - 0.1 for claim in memory.claims)

    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        address = listener.getsockname()
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        http = httpx.Client(
            base_url=f"http://127.0.0.1:{address[1]}/api/", headers=NO_STORE, trust_env=False, timeout=60
        )
        yield SimpleNamespace(
            connect=connect,
            waiting=waiting,
            memory=memory,
            http=stack.enter_context(http),
            connections=server.server_state.connections,
        )
    until(lambda: not memory.claims)


def answer(client):
    response = HTTPResponse(client)
    response.begin()
    return response


STALLED = {
    "unread stream": request("fit/stream", LONG_STREAM),
    "padded body": request("fit/stream", LONG_STREAM, 3 * MB),
    "unread answer": request("fit", {"data": {"kind": "blobs"}, "model": {"kind": "lda"}, "grid": {"size": 512}}),
    "upload": request("tables", b"", 3 * MB)[:-1],
    "chunked upload": b"POST /api/tables HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n400000\r\n"
    + bytes(3 * MB),
}


@pytest.mark.parametrize("sent", STALLED.values(), ids=STALLED)
def test_a_stalled_client_keeps_no_fit_out_and_loses_its_memory_to_a_study(lab, monkeypatch, sent):
    monkeypatch.setattr(limits, "SHARED_BYTES", 0)
    monkeypatch.setattr(limits, "SPARE_BYTES", 20e6)
    monkeypatch.setattr(limits, "STALLED_SECONDS", 1000)
    lab.connect(sent)
    until(lambda: lab.waiting() and lab.memory.claimed > 10e6)
    study = SMALL | {"replicates": 2}
    assert lab.http.post("fit", json=SMALL).status_code == 200
    assert lab.http.post("fit/stream", json=SMALL).status_code == 200
    assert lab.http.post("bias-variance", json=study).status_code == 503
    monkeypatch.setattr(limits, "STALLED_SECONDS", 0.05)
    until(lab.waiting)
    assert lab.http.post("bias-variance", json=study).status_code == 200
    until(lambda: not lab.memory.claims)


def test_an_unread_stream_is_hung_up_on(lab, monkeypatch, caplog):
    monkeypatch.setattr(limits, "GIVE_UP_SECONDS", 0.2)
    assert answer(lab.connect(STALLED["unread stream"])).status == 200
    until(lambda: not lab.connections and not lab.memory.claims)
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


def test_an_upload_that_only_drips_is_told_why_it_was_given_up_on(lab, monkeypatch):
    monkeypatch.setattr(limits, "GIVE_UP_SECONDS", 0.2)
    client = lab.connect(request("tables", b"", MB)[:-MB])
    until(lambda: lab.connections)
    with suppress(OSError):
        until(lambda: client.send(b" ") and not lab.connections)
    assert answer(client).status == 408


def test_an_upload_with_no_room_is_told_to_come_back_before_it_is_read(lab):
    for count in (1, 2):
        lab.connect(request("tables", b"", 9 * MB)[: -9 * MB])
        until(lambda count=count: len(lab.memory.claims) == count)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "STALLED_SECONDS", 1000)
        response = answer(lab.connect(request("tables", b"", 9 * MB)[: -9 * MB]))
    assert (response.status, response.headers["retry-after"]) == (503, "1")


def test_idle_connections_make_room_for_a_new_one_and_a_stream_is_kept(lab, monkeypatch):
    monkeypatch.setattr(Connection, "most", 5)
    monkeypatch.setattr(limits, "STALLED_SECONDS", 0)
    assert answer(lab.connect(STALLED["unread stream"])).status == 200
    (streaming,) = lab.connections
    for _ in range(20):
        lab.connect(b"GET / HT")
    assert lab.http.get("health").status_code == 200
    assert (len(lab.connections), streaming in lab.connections) == (5, True)


def test_a_large_body_waits_as_long_as_the_last_one_took_to_parse(monkeypatch):
    clock, parsing, began = SimpleNamespace(now=0), transfers.Parsing(), []
    monkeypatch.setattr(transfers, "time", SimpleNamespace(monotonic=lambda: clock.now))

    async def parse():
        await parsing.turn()
        began.append(clock.now)
        clock.now += 10

    async def main():
        async with asyncio.timeout(20), anyio.create_task_group() as tasks:
            tasks.start_soon(parse)
            tasks.start_soon(parse)
            await anyio.sleep(0.01)
            assert began == [0]
            clock.now += 10

    anyio.run(main)
    assert began == [0, 20]


@pytest.mark.parametrize(
    ("held", "stalled", "asked", "evicts_above", "evicted"),
    [
        ([200, 100], [], 100, math.inf, []),
        ([200, 150], [], 100, math.inf, None),
        ([200, 150], [150], 100, math.inf, [150]),
        ([200, 150], [150, 200], 100, math.inf, [200]),
        ([350, 20], [20], 100, math.inf, None),  # That would not make room, so nobody is evicted.
        ([10], [], 600, math.inf, []),
        ([600], [], 5, math.inf, None),
        ([600], [], 5, 0, []),
        ([300, 100, 48], [], 5, 0, [300]),
        ([300, 100, 48], [48], 5, 0, [48]),
        ([300, 100, 48], [], 60, 0, None),  # not small
        ([45] * 10, [], 45, 45e6, None),  # Equal bodies do not evict each other, or none would ever arrive.
    ],
)
def test_who_gets_memory(held, stalled, asked, evicts_above, evicted):
    """In megabytes. Where `evicted` is None, the request is refused."""
    memory, gone = Memory(), []
    with ExitStack() as stack:
        for size in held:
            other = stack.enter_context(Claim(memory, lambda size=size: gone.append(size)))
            other.size, other.waiting_since = size * 1e6, -math.inf if size in stalled else math.inf
        claim = stack.enter_context(Claim(memory, pytest.fail))
        with pytest.raises(Full) if evicted is None else ExitStack():
            claim.grow(asked * 1e6, evicts_above)
        assert gone == (evicted or [])
        assert memory.claimed == (sum(held) - sum(gone) + (0 if evicted is None else asked)) * 1e6
    assert memory.claimed == 0
