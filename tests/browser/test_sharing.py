"""Share, files, export and the Code panel."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import Lab, link_to

VERSION_1 = Path(__file__).parent / "experiment-v1.json"
SVG = "{http://www.w3.org/2000/svg}"
NAMES = ["<b>a</b>", "%{x}", "=1+1", '"); exit() #', "it's $(exit 1), \nEND"]


def downloaded(lab: Lab, button: str) -> bytes:
    with lab.page.expect_download() as download:
        lab.press(button)
    return download.value.path().read_bytes()


def open_file(lab: Lab, content: bytes) -> None:
    lab.press("Share")
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": content}
    lab.page.locator(".share input[type=file]").set_input_files(file)


def test_the_qr_code_reads_as_the_link_and_a_local_address_is_pointed_out(lab):
    lab.page.emulate_media(color_scheme="dark")
    lab.open(model={"kind": "knn", "k": 9})
    lab.saved("state.window === null")
    lab.press("Share")
    picture = Image.open(io.BytesIO(lab.page.get_by_role("img", name="QR code").screenshot()))
    link = lab.page.get_by_role("textbox", name="Link").input_value()
    assert zxingcpp.read_barcode(picture).text == link == lab.page.evaluate("location.href")
    expect(lab.page.get_by_role("dialog")).to_contain_text("Only this machine can reach")


def test_a_file_of_version_1_opens_and_so_does_what_is_saved_from_it(lab: Lab):
    lab.open(model={"kind": "knn"})
    open_file(lab, VERSION_1.read_bytes())
    expect(lab.position).to_have_text("Epoch 30 of 60")
    state = json.loads(VERSION_1.read_text())["state"]
    fit = lab.post("fit", data=state["data"], model=state["model"], seed=2, until=30)
    lab.expect_scores_of(fit)

    lab.press("Share")
    saved = downloaded(lab, "Save")
    lab.page.go_back()
    expect(lab.page.locator(".model-picker")).to_have_value("knn")
    open_file(lab, saved)
    lab.expect_scores_of(fit)


def test_a_bad_file_says_why_and_leaves_the_work_alone(lab: Lab):
    lab.open(model={"kind": "tree"})
    before, sound = lab.picture(), VERSION_1.read_bytes()
    for content, message in [
        (sound[:-40], "damaged"),
        (sound.replace(b'"version":1', b'"version":2'), "newer version"),
        (b"\x89PNG", "not an experiment"),
        (sound.replace(b'"tanh"', b'"magic"'), "is not allowed"),
        (b"null", "not an experiment"),
    ]:
        open_file(lab, content)
        expect(lab.page.locator(".notice")).to_contain_text(message)
        assert lab.picture() == before


def test_the_plot_exports_as_shapes_and_as_pixels_and_its_numbers_as_csv(lab: Lab):
    request = {"data": {"kind": "xor", "n": 60}, "model": {"kind": "tree", "max_depth": 3}}
    lab.open(**request)
    lab.page.locator(".xtick").first.wait_for(state="attached")  # Plotly comes after the first picture.
    lab.press("Export")
    svg = ElementTree.fromstring(downloaded(lab, "Plot as SVG"))
    assert {"Class 0", "Class 1", "Best possible (Bayes)"} <= {text.text for text in svg.iter(f"{SVG}text")}
    points = [path for path in svg.iter(f"{SVG}path") if path.get("transform", "").startswith("matrix")]
    assert sum(path.get("fill") != "none" for path in points) == 60

    png = Image.open(io.BytesIO(downloaded(lab, "Plot as PNG"))).convert("RGB")
    assert png.width == 3 * int(svg.get("width"))
    colours = {colour: count for count, colour in png.getcolors(png.width * png.height)}
    assert min(colours[0x14, 0x79, 0xC9], colours[0xEE, 0x8A, 0x12]) > 5000  # the two classes' points

    rows = list(csv.DictReader(io.StringIO(downloaded(lab, "Points as CSV").decode("utf-8-sig"))))
    train = [[float(row["x1"]), float(row["x2"])] for row in rows if row["split"] == "train"]
    assert train == lab.post("data", data=request["data"])["train"]["x"]
    *_, last = csv.DictReader(io.StringIO(downloaded(lab, "Errors as CSV").decode("utf-8-sig")))
    assert float(last["True error"]) == lab.post("fit", **request)["metrics"]["true"]["error"]


def test_names_stay_text_in_csv_and_svg(lab: Lab):
    lab.open(model={"kind": "knn"})
    table, picture = lab.page.evaluate(
        """async (names) => {
          const [{ csv }, { svgOf }, { el }] = await Promise.all(
            ["ui/csv", "shell/export/figure", "lib/dom"].map((name) => import(`./static/${name}.js`)));
          const legend = el("div", {}, ...[...names, "bell\\x07"].map((name) => el("p", {}, name)));
          const rows = [...names, "@sum(A1)", "-1", -2].map((name) => ({ "+cmd": name }));
          return [await csv(rows).text(), await svgOf(document.body.appendChild(legend)).text()];
        }""",
        NAMES,
    )
    cells = [cell for (cell,) in csv.reader(io.StringIO(table, newline=""))]
    assert cells == ["'+cmd", *NAMES[:2], "'=1+1", *NAMES[3:], "'@sum(A1)", "-1", "-2"]
    texts = [text.text for text in ElementTree.fromstring(picture).iter(f"{SVG}text")]
    assert texts == [*(" ".join(name.split()) for name in NAMES), "bell\ufffd"]


def run_in_shell(command: str) -> dict:
    direct = os.environ | {"no_proxy": "*"}
    return json.loads(subprocess.run(["sh"], input=command, capture_output=True, text=True, env=direct).stdout)


@pytest.mark.skipif(os.name == "nt", reason="The command is for a POSIX shell.")
def test_the_curl_command_gives_the_fit_on_screen(lab: Lab):
    lab.page.goto(lab.url + link_to({"tab": "classify", "data": {"kind": "xor"}, "model": {"kind": "svm", "c": 7}}))
    lab.choose("Code")
    lab.choose("curl")
    expect(lab.page.locator(".code pre")).to_contain_text('"c": 7')
    lab.expect_scores_of(run_in_shell(lab.page.locator(".code pre").text_content()))

    data = {"kind": "points", "x": [[i] for i in range(5)], "y": NAMES}
    code = lab.page.request.post(f"{lab.url}api/code", data={"data": data, "address": lab.url}).json()
    assert run_in_shell(code["curl"])["classes"] == sorted(NAMES)
