"""What browsers may do: the pages load nothing from another host, and another site's pages may use the API only if
the command line names that site. Programs are not browsers, send no `Origin`, and are not held back."""

from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from server.answers import Problem
from server.errors import refused

# Plotly and Swagger UI write styles into the page. There is no frame-ancestors, since any course may embed it.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; font-src 'self'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'"
)
FOREIGN = Problem([], "Another site's page may use this server only if --allow-origin names that site.", "http_403")


class Origins:
    def __init__(self, app: ASGIApp, allowed: Sequence[str]) -> None:
        self.allowed = allowed
        self.app = CORSMiddleware(
            app, allowed, allow_methods=["GET", "POST"], expose_headers=["Retry-After"], allow_private_network=True
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = POLICY
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        # CORS alone would only hide the answer: a browser sends some POSTs without asking first.
        unwelcome = scope["type"] == "http" and not self._welcome(Headers(scope=scope))
        await (refused(403, [FOREIGN]) if unwelcome else self.app)(scope, receive, send_with_policy)

    def _welcome(self, headers: Headers) -> bool:
        origin = headers.get("origin")
        if origin is None or origin in self.allowed:
            return True
        if site := headers.get("sec-fetch-site"):  # Browsers send it only over HTTPS and to their own machine.
            return site == "same-origin"
        return origin.partition("://")[2] == headers.get("host")
