"""Which answers are compressed, and that a stream's frames do not wait for it."""

import zlib

import anyio
import pytest
from starlette.testclient import TestClient

from server.web.compression import Compression

BODY = {"model": {"kind": "tree"}, "grid": {"size": 16}}
BROWSER = {"sec-fetch-site": "same-origin"}


@pytest.mark.parametrize(
    ("host", "headers", "compressed"),
    [
        ("192.0.2.7", {}, True),
        ("192.0.2.7", {"accept-encoding": "identity"}, False),
        ("127.0.0.1", BROWSER, True),
        ("127.0.0.1", {"origin": "http://testserver"}, True),  # a browser behind a proxy, over plain HTTP
        ("127.0.0.1", {}, False),
    ],
)
def test_only_a_client_that_gains_gets_gzip_of_the_same_answer(api, host, headers, compressed):
    client = TestClient(api.app, client=(host, 1), headers=headers)  # The host is only a label: nothing is sent to it.
    plain, streamed = (client.post(path, json=BODY) for path in ("/api/fit", "/api/fit/stream"))
    assert plain.json() == api.ask("fit", **BODY)
    assert streamed.content.endswith(plain.content)
    for answer in (plain, streamed):
        assert answer.headers.get("content-encoding") == ("gzip" if compressed else None)
    assert (int(plain.headers["content-length"]) < len(plain.content) / 2) == compressed


@pytest.mark.parametrize("path", ["/api/fit/stream", "/api/rooms/ABCD/stream"])
def test_each_piece_can_be_read_before_the_next_is_made(path):
    pieces, received, reader = [b"first\n", b"0123456789" * 20_000, b"last\n"], [], zlib.decompressobj(31)

    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})
        for count, piece in enumerate(pieces, 1):
            await send({"type": "http.response.body", "body": piece, "more_body": count < len(pieces)})
            assert received == pieces[:count]

    async def keep(message):
        if body := message.get("body"):
            received.append(body if "rooms" in path else reader.decompress(body))

    anyio.run(Compression(app), {"type": "http", "path": path, "headers": [(b"accept-encoding", b"gzip")]}, None, keep)
    assert received == pieces
    assert reader.eof == ("rooms" not in path)
