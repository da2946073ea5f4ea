"""The page reads packed arrays rightly, and prints no rounded number as if it were exact."""

import csv

import numpy as np
from playwright.sync_api import expect

from tests.browser.lab import Lab

NETWORK = {"kind": "mlp", "training": {"epochs": 20}}
GRIDS = """async (request) => {
  const { stream } = await import("/static/api/client.js");
  const grids = [];
  for await (const batch of stream("fit", request, new AbortController().signal))
    for (const { grid } of batch) grids.push([...(grid.value ?? grid.strength)]);
  return grids;
}"""


def test_steps_are_drawn_from_rounded_maps_and_exported_exactly(lab: Lab):
    page, ripple = lab.page, {"kind": "ripple"}
    lab.open("regress", data=ripple, model=NETWORK, step=5)
    for kind, error in [("ripple", 0.01), ("sine", 1e-4), ("moons", 2)]:
        request = {"data": {"kind": kind}, "model": NETWORK, "frames": 3}
        listed, packed = (
            page.evaluate(GRIDS, request | {"grid": {"size": 21, "encoding": e}}) for e in ("base64", "packed")
        )
        np.testing.assert_allclose(packed, listed, atol=error)
        assert packed[-1] == listed[-1]
        assert packed[1] != listed[1]

    expect(lab.position).to_contain_text("5")
    lab.press("Export")
    with page.expect_download() as saved:
        lab.press("Predictions over the plot as CSV")
    rows = csv.DictReader(saved.value.path().read_text(encoding="utf-8-sig").splitlines())
    exact = lab.post("fit", data=ripple, model=NETWORK, until=5, grid={})["grid"]["value"]
    np.testing.assert_allclose([float(row["prediction"]) for row in rows], np.ravel(exact), rtol=1e-6)


def test_a_step_gets_its_roc_curve_when_metrics_is_opened(lab: Lab):
    lab.open(panel="code", model=NETWORK, step=5)
    with lab.page.expect_request(lambda sent: '"running_roc":true' in (sent.post_data or "")):
        lab.choose("Metrics")
    expect(lab.page.locator('[data-figure-name="roc"]:not(.stale)')).to_contain_text("AUC")
