"""What browsers may do: the pages load nothing from another host, and another site's pages may use the API only if
the command line names that site. Programs are not browsers, send no `Origin`, and are not held back.

A site can also point its own name at 127.0.0.1, and so become the same origin (DNS rebinding). So a server that
listens on loopback answers only to names that no stranger controls.
"""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from server.api.answers import Problem
from server.api.errors import refused

# Plotly and Swagger UI write styles into the page. There is no frame-ancestors, since any course may embed it.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; font-src 'self'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'"
)
FOREIGN = Problem([], "Another site's page may use this server only if --allow-origin names that site.", "http_403")
UNKNOWN_HOST = Problem(
    [], "Open this server as localhost or 127.0.0.1, or name this address with --allow-origin.", "http_403"
)
LOCAL_NAME = re.compile(r"([a-z0-9-]+\.)*localhost\.?|[0-9.]+|\[[0-9a-f:.]+\]")  # or an IP address


class Origins:
    def __init__(self, app: ASGIApp, allowed: Sequence[str], loopback: str | None) -> None:
        """`loopback` is the host that the server listens on, if only this machine can reach it."""
        self.allowed = allowed
        self.names = {loopback.lower(), *(urlsplit(origin).hostname for origin in allowed)} if loopback else None
        self.app = CORSMiddleware(
            app,
            allowed,
            allow_methods=["GET", "POST", "PUT"],
            allow_headers=["Authorization", "Cache-Control"],
            expose_headers=["Retry-After", "Cache-Status"],
            allow_private_network=True,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = POLICY
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        # CORS alone would only hide the answer: a browser sends some POSTs without asking first.
        problem = self._problem(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refused(403, [problem]) if problem else self.app)(scope, receive, send_with_policy)

    def _problem(self, headers: Headers) -> Problem | None:
        if not self._known_host(headers):
            return UNKNOWN_HOST
        return None if self._welcome(headers) else FOREIGN

    def _known_host(self, headers: Headers) -> bool:
        if self.names is None or "via" in headers:  # A proxy may set Via, and a page's script may not.
            return True
        name = re.sub(r":[0-9]*$", "", headers.get("host", "localhost").lower())
        return name in self.names or bool(LOCAL_NAME.fullmatch(name))

    def _welcome(self, headers: Headers) -> bool:
        origin = headers.get("origin")
        if origin is None or origin in self.allowed:
            return True
        if site := headers.get("sec-fetch-site"):  # Browsers send it only over HTTPS and to their own machine.
            return site == "same-origin"
        return origin.partition("://")[2] == headers.get("host")
