"""Takes the README's pictures again. From the project's folder: python -m docs.pictures.take"""

import io
import shutil
from contextlib import ExitStack
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.serving import Server, link_to

POLL = {"lesson": "bias-and-variance", "page": 1}
VOTES = (31, 9, 17)  # Made up, for the poll's three choices.
LINKS = {
    "bias-and-variance": link_to({"tab": "classify", "data": {"kind": "moons"}, "model": {"kind": "mlp"}}),
    "lesson": "#lesson=xor&page=5",
    "table": link_to(
        {"tab": "classify", "data": {"kind": "penguins"}, "model": {"kind": "forest"}, "options": {"panel": "explain"}}
    ),
    "language": link_to({"tab": "language"}),
}
QUIET_MS = 1500


def settle(page: Page) -> None:
    """Waits until the page has not changed for a while, since studies and advice follow the fit."""
    expect(page.locator(".workspace")).to_have_attribute("data-phase", "complete", timeout=120_000)
    before = None
    while before != (now := page.content()) or page.locator("progress:visible, .verdict .waiting").count():
        before = now
        page.wait_for_timeout(QUIET_MS)


def save(page: Page, name: str) -> None:
    """With 256 colours a picture takes a third of the bytes."""
    settle(page)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # A median cut tells the large, pale areas apart, and an octree keeps the small, strong colours.
    palette = Image.new("P", (1, 1))
    halves = [picture.quantize(128, method) for method in (Image.Quantize.MEDIANCUT, Image.Quantize.FASTOCTREE)]
    palette.putpalette([value for half in halves for value in half.getpalette()])
    reduced = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    reduced.save(Path(__file__).with_name(f"{name}.png"), optimize=True)


def hold_a_poll(page: Page, server: Server, members: ExitStack) -> None:
    """Presents a lesson's question to a room, and reveals the votes."""
    page.goto(f"{server.url}#lesson={POLL['lesson']}&page={POLL['page']}")
    settle(page)
    page.get_by_role("button", name="Share").click()
    with page.expect_response("**/api/rooms") as opened:
        page.get_by_role("button", name="Start a room").click()
    expect(page.locator(".invitation")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Present").click()
    settle(page)
    choices = [choice for choice, count in enumerate(VOTES) for _ in range(count)]
    room = f"api/rooms/{opened.value.json()['code']}"
    for member, choice in enumerate(choices):
        members.enter_context(server.http.stream("GET", f"{room}/stream"))
        vote = {"member": f"student-{member:08}", "poll": f"lesson/{POLL['page']}/{POLL['lesson']}", "choice": choice}
        server.http.post(f"{room}/answers", json=vote).raise_for_status()
    expect(page.locator(".poll-count")).to_contain_text(str(len(choices)))
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.locator(".histogram .right")).to_be_visible()


def main() -> None:
    server = Server(warm_up=False)
    try:
        with sync_playwright() as playwright, ExitStack() as members:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
            context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
            for name, link in LINKS.items():
                with context.new_page() as page:
                    page.goto(server.url + link)
                    save(page, name)
            hold_a_poll(page := context.new_page(), server, members)
            save(page, "poll")
    finally:
        server.stop()


if __name__ == "__main__":
    main()
