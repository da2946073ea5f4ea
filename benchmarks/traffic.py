"""What Chromium's network log says of each request of a page. Sizes are bytes on the wire, headers included."""

import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Page


@dataclass
class Transfer:
    path: str
    posted: bool
    size: int = 0
    ended: bool = False


class Traffic:
    def __init__(self, page: Page, network: dict[str, float] | None = None) -> None:
        """`network` slows the connection."""
        self.page, self.latest = page, 0.0
        self.transfers: dict[str, Transfer] = {}
        session = page.context.new_cdp_session(page)
        session.on("Network.requestWillBeSent", self._sent)
        session.on("Network.dataReceived", self._received)
        for name in ("Network.loadingFinished", "Network.loadingFailed"):
            session.on(name, self._ended)
        session.send("Network.enable")
        if network:
            session.send("Network.emulateNetworkConditions", {"offline": False, **network})

    @property
    def size(self) -> int:
        return sum(transfer.size for transfer in self.transfers.values())

    def wait_until_quiet(self, seconds: float) -> None:
        self.latest = time.monotonic()
        while time.monotonic() < self.latest + seconds or not all(each.ended for each in self.transfers.values()):
            self.page.wait_for_timeout(50)

    def _sent(self, event: dict[str, Any]) -> None:
        request, self.latest = event["request"], time.monotonic()
        self.transfers[event["requestId"]] = Transfer(urlsplit(request["url"]).path, request["method"] == "POST")

    def _received(self, event: dict[str, Any]) -> None:
        """A stream that the page breaks off never gets a total, so its parts are added up too."""
        if transfer := self.transfers.get(event["requestId"]):
            transfer.size, self.latest = transfer.size + event["encodedDataLength"], time.monotonic()

    def _ended(self, event: dict[str, Any]) -> None:
        if transfer := self.transfers.get(event["requestId"]):
            transfer.size = int(event.get("encodedDataLength", transfer.size))
            transfer.ended, self.latest = True, time.monotonic()
