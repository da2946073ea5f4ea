"""What the page shows while a fit takes a while."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import Lab

DATA = {"kind": "moons", "n": 2000}
# Holds back all but the first line of a stream with an early frame, until `release()`.
HOLD = """() => {
  const send = fetch;
  window.fetch = async (address, options) => {
    if (!options.body?.includes('"early":true')) return send(address, options);
    const [first, ...rest] = (await (await send(address, options)).text()).split(/(?<=\\n)/);
    const start = (lines) => {
      lines.enqueue(first);
      window.release = () => { lines.enqueue(rest.join("")); lines.close(); };
    };
    window.fetch = send;
    return new Response(new ReadableStream({ start }).pipeThrough(new TextEncoderStream()));
  };
}"""
# The page would give up on a fit that is held for long, and ask for all of its steps.
PATIENT = "() => { window.setInterval = () => 0; }"


def test_an_early_frame_is_named_and_none_of_its_numbers_is_shown(lab: Lab):
    lab.open(data=DATA, model={"kind": "lda"})
    before, error = lab.picture(), lab.score("True").inner_text()
    lab.page.evaluate(PATIENT)
    lab.page.evaluate(HOLD)
    lab.pick("model", "mlp")
    expect(lab.page.locator(".stage .progress")).to_contain_text("Training: epoch")
    expect(lab.position).to_contain_text("so far")
    early = lab.picture()
    assert early != before
    expect(lab.score("True")).to_have_text(error)
    lab.plot.hover()
    expect(lab.page.locator(".card.errors")).to_have_css("opacity", "0.4")
    expect(lab.page.locator(".stage .tooltip")).to_be_hidden()

    lab.page.evaluate("release()")
    expect(lab.page.locator(".stage .tooltip")).to_contain_text("Predicts")
    expect(lab.position).to_have_text("Epoch 300 of 300")
    assert lab.picture() != early
    lab.expect_scores_of(lab.post("fit", data=DATA, model={"kind": "mlp"}))
    expect(lab.page.locator(".card.errors")).to_have_css("opacity", "1")
    expect(lab.page.locator(".stage .progress")).to_be_hidden()


def test_points_that_come_before_their_fit_wait_for_it_and_look_as_usual(lab: Lab):
    def points() -> np.ndarray:
        address = lab.plot.locator('[data-layer="points"]').evaluate("canvas => canvas.toDataURL()")
        image = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
        return np.asarray(image.convert("RGBa"), float)

    lab.open(data=DATA, model={"kind": "lda"})
    before, held = points(), []
    lab.page.evaluate(PATIENT)
    lab.page.route("**/api/fit/stream", lambda route: held.append(route), times=1)
    with (
        lab.page.expect_request("**/api/fit/stream"),
        lab.page.expect_request_finished(lambda sent: "api/data" in sent.url and "2000" in sent.post_data),
    ):
        lab.setting("data.noise").locator("input").press("End")
    assert np.array_equal(points(), before)
    held[0].continue_()
    lab.settle()
    prepared = points()
    assert not np.array_equal(prepared, before)
    for scheme in ("dark", "light"):  # which paints them again, in place
        lab.page.emulate_media(color_scheme=scheme)
        lab.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert np.abs(points() - prepared).mean() < 0.1
