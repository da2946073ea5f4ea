"""What a browser may do with the server."""

import argparse

import pytest
from starlette.testclient import TestClient

from server.app import create_app
from server.command import _origin

NAMED, OTHER = "https://course.example", "https://other.example"


@pytest.fixture(scope="module")
def http():
    return TestClient(create_app(origins=[NAMED]))


@pytest.mark.parametrize("path", ["/", "/?embed", "/docs", "/static/index.html", "/static/icon.svg", "/nowhere"])
def test_every_page_has_the_policy(http, path):
    policy = dict(part.split(" ", 1) for part in http.get(path).headers["content-security-policy"].split("; "))
    assert (policy["default-src"], policy["script-src"], policy["connect-src"]) == ("'none'", "'self'", "'self'")
    assert set(" ".join(policy.values()).split()) <= {"'none'", "'self'", "'unsafe-inline'", "data:", "blob:"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"origin": NAMED, "sec-fetch-site": "cross-site"}, 200),
        ({"origin": "http://testserver"}, 200),
        ({"origin": "https://proxy.example", "sec-fetch-site": "same-origin"}, 200),
        ({"origin": OTHER}, 403),
        ({"origin": NAMED + ".other.example"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://testserver:81"}, 403),
        ({"origin": "https://testserver", "sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_who_is_answered(http, headers, status):
    response = http.post("/api/qr", json={"text": "a"}, headers=headers)
    assert response.status_code == status
    assert response.headers.get("access-control-allow-origin") == (NAMED if headers.get("origin") == NAMED else None)
    assert ("--allow-origin" in response.text) == (status == 403)


def test_on_loopback_only_names_that_no_stranger_controls_are_answered(http):
    local = TestClient(create_app(origins=[NAMED], loopback="my-laptop"))

    def status(client, host, **more):
        return client.get("/api/health", headers={"host": host} | more).status_code

    known = ["localhost", "LOCALHOST:8000", "lab.localhost:1", "127.0.0.1:8000", "[::1]:8000", "[::1]", "my-laptop:80"]
    assert {status(local, host) for host in [*known, "course.example"]} == {200}
    strange = ["other.example:8000", "localhost.other.example", "127.0.0.1.other.example", "notlocalhost", ""]
    assert {status(local, host) for host in strange} == {403}
    assert status(local, "other.example", **{"x-forwarded-for": "127.0.0.1"}) == 403  # A script may set that.
    assert status(local, "other.example", via="1.1 nginx") == status(http, "other.example") == 200


def test_no_other_site_is_answered_by_default(api):
    assert api.http.post("/api/tables", content="a,b\n1,2", headers={"origin": NAMED}).status_code == 403


def test_a_named_site_may_post_json_and_read_when_to_retry(http):
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "content-type"}
    assert http.options("/api/fit", headers={"origin": NAMED} | asking).status_code == 200
    exposed = http.get("/api/health", headers={"origin": NAMED}).headers["access-control-expose-headers"]
    assert exposed == "Retry-After, Cache-Status"


def test_origins_are_written_as_browsers_write_them():
    given = ["HTTPS://Course.Example:443/", "http://a:80", "http://a:8080", "https://a:80", "http://[::1]:3000"]
    assert list(map(_origin, given)) == [NAMED, "http://a", "http://a:8080", "https://a:80", "http://[::1]:3000"]
    for wrong in ["*", "null", "course.example", "https://course.example/page", "https://*.example"]:
        with pytest.raises(argparse.ArgumentTypeError):
            _origin(wrong)
