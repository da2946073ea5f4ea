"""An answer that never changes while the server runs."""

import threading
from collections.abc import Callable
from functools import cache

from fastapi import Request, Response

from server.api.encoding import to_json
from server.web.files import File


def constant(make: Callable[[], object]) -> Callable[[Request], Response]:
    """It is made, written and compressed once, at the first request, even if a whole class asks at that moment."""
    turn, file = threading.Lock(), cache(lambda: File("answer.json", to_json(make())))

    def answer(request: Request) -> Response:
        with turn:
            return file().response(request, {})

    return answer
