import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import link_to, state_in

TREE = {"kind": "tree"}
BLANK = {"kind": "drawing"}
NAMES = ["<b>a</b>", "%{x}", "=1+1", '"); exit() #']
# The class follows `depth` alone.
SURVEY = "day;<i>mass</i> (g);depth;kind\n" + "".join(
    f"2024-01-{1 + i * 7 % 28:02};{i * 13 % 17},5;{i};{'deep' if i >= 20 else 'shallow'}\n" for i in range(40)
)


def place(lab, across, up):
    box = lab.plot.bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def drag(lab, start, end):
    lab.page.mouse.move(*place(lab, *start))
    lab.page.mouse.down()
    lab.page.mouse.move(*place(lab, *end), steps=4)
    lab.page.mouse.up()


def points(lab, count):
    return lab.saved(f"state.data.points.length === {count}")["data"]["points"]


def near(*rows):
    return [pytest.approx(row, abs=0.02) for row in rows]


def offer(lab, text):
    lab.press("Table")
    file = {"name": "survey.csv", "mimeType": "text/csv", "buffer": text.encode()}
    lab.page.get_by_label("Table file").set_input_files(file)


def accept(lab):
    """Takes the dialog's columns, with the model that is on screen."""
    lab.page.get_by_label("Start with the model").uncheck()
    lab.press("Use these columns")
    lab.settle()


def upload(lab, text):
    offer(lab, text)
    accept(lab)


def pixel(lab, layer, across, up):
    read = """(canvas, [x, y]) =>
      [...canvas.getContext("2d").getImageData(x * canvas.width, (1 - y) * canvas.height, 1, 1).data].slice(0, 3)"""
    return lab.plot.locator(f'[data-layer="{layer}"]').evaluate(read, [across, up])


def test_draw_move_erase_undo_and_reload(lab):
    lab.open(data=BLANK, model=TREE, settle=False)
    lab.choose("Point")
    lab.choose("Class 1")
    lab.page.mouse.click(*place(lab, 0.25, 0.5))
    expect(lab.page.locator(".verdict")).to_contain_text("class")
    first_colour = pixel(lab, "model", 0.1, 0.1)
    lab.choose("Class 0")
    lab.page.mouse.click(*place(lab, 0.75, 0.5))
    assert points(lab, 2) == near([-0.75, 0, 1], [0.75, 0, 0])
    lab.settle()
    assert pixel(lab, "model", 0.1, 0.1) == first_colour != pixel(lab, "model", 0.9, 0.1)

    lab.choose("Move")
    drag(lab, (0.76, 0.5), (0.5, 0.75))
    lab.choose("Erase")
    drag(lab, (0.1, 0.5), (0.4, 0.5))
    assert points(lab, 1) == near([0, 0.75, 0])
    lab.press("Undo")
    lab.page.keyboard.press("Control+z")
    lab.saved("state.data.points[1][0] > 0.5")  # The address may hold the first undo alone for a moment.
    assert points(lab, 2) == near([-0.75, 0, 1], [0.75, 0, 0])
    lab.press("Redo")

    lab.choose("Spray")
    drag(lab, (0.2, 0.2), (0.8, 0.2))
    count = int(re.match(r"\s*(\d+)", lab.page.locator(".census").inner_text())[1])
    lab.page.reload()  # at once, before the address has caught up
    assert count > 20
    assert points(lab, count)[:2] == near([-0.75, 0, 1], [0, 0.75, 0])

    lab.pick("data", "xor")
    lab.saved("state.data.kind === 'xor'")
    lab.page.reload()
    lab.press("Draw")
    points(lab, count)


def test_values_by_touch_and_keyboard(new_lab):
    lab = new_lab(has_touch=True, viewport={"width": 390, "height": 800})
    lab.open("regress", data=BLANK, model={"kind": "linear", "degree": 1}, settle=False)
    lab.choose("Point")
    lab.page.touchscreen.tap(*place(lab, 0.25, 0.25))
    lab.plot.focus()
    for key in [*["ArrowRight"] * 10, *["ArrowUp"] * 20, "Enter"]:
        lab.page.keyboard.press(key)
    assert points(lab, 2) == near([-0.75, -0.75], [0, 0.75])
    lab.choose("Move")
    lab.plot.focus()
    for key in ["Enter", *["ArrowDown"] * 10, "Enter"]:
        lab.page.keyboard.press(key)
    assert lab.saved("state.data.points[1][1] < 0.03")["data"]["points"] == near([-0.75, -0.75], [0, 0])
    assert lab.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_drawing_starts_from_the_dataset_on_screen(lab):
    data = {"kind": "blobs", "n": 30}
    lab.open(data=data, model=TREE)
    lab.press("Draw")
    train = lab.post("data", data=data)["train"]
    assert points(lab, 30) == near(*([*x, y] for x, y in zip(train["x"], train["y"], strict=True)))
    assert lab.page.locator(".sections").evaluate("column => column.scrollWidth - column.clientWidth") == 0


def test_a_table_with_three_inputs(lab):
    lab.open(model=TREE)
    offer(lab, SURVEY + "2024-02-01;heavy;1;deep\n2024-02-02;1,5;;deep\n")
    expect(lab.page.locator(".cautions")).to_contain_text("“heavy” in row 42")
    expect(lab.page.locator(".table-body")).to_contain_text("The decimal mark is a comma")
    lab.page.get_by_label("Leave out rows with gaps").check()
    accept(lab)
    expect(lab.page.locator(".census")).to_contain_text("40 rows. 2 rows left out for gaps")
    expect(lab.page.locator(".axis-name.y")).to_have_text("depth")

    state = lab.saved("state.data.kind === 'table'")
    of_first_release = {key: state["data"][key] for key in ("kind", "id", "inputs", "target")}
    lab.open_tab(**state | {"data": of_first_release | {"plotted": [0, 1], "held": []}})
    expect(lab.page.locator(".plane-note")).to_contain_text("A slice")
    expect(lab.page.locator(".axis-name")).to_have_text(["day", "<i>mass</i> (g)"])
    expect(lab.page.locator(".plot .xtick text").first).to_contain_text("202")

    lab.plot.hover()
    for key, prediction in (("Home", "shallow"), ("End", "deep")):
        before = lab.picture()
        lab.page.get_by_label("depth", exact=True).press(key)
        expect(lab.page.locator(".tooltip")).to_contain_text(re.compile(f"Predicts {prediction}.*depth [≤>]"))
    assert lab.picture() != before
    lab.page.get_by_label("Up", exact=True).select_option(index=2)
    expect(lab.page.locator(".axis-name.y")).to_have_text("depth")
    lab.choose("Bias/variance")
    expect(lab.page.locator(".study .bars")).to_contain_text(re.compile(r"Bias\s\+\snoise"))


def test_rows_survive_a_reload_but_enter_a_link_only_when_asked(lab, new_lab):
    lab.open(model=TREE)
    offer(lab, SURVEY)
    lab.page.get_by_label("Input: day").uncheck()
    lab.press("Use these columns")
    private = lab.saved("state.data.kind === 'table'")
    assert not re.search("shallow|mass|survey", json.dumps(private))
    lab.page.reload()
    expect(lab.page.locator(".census")).to_contain_text("survey.csv 40 rows")

    lab.press("Share")
    lab.page.get_by_label("Include the table's rows").check()
    link = lab.page.get_by_label("Link", exact=True).input_value()
    assert "2024-01" not in json.dumps(state_in(link))

    other = new_lab()
    other.page.goto(other.url + link_to(private))
    expect(other.page.locator("#notices")).to_contain_text("not in this browser")
    other.page.goto(link)
    expect(other.page.locator(".census")).to_contain_text("survey.csv 40 rows")


def test_a_long_pasted_table_is_sampled_by_its_seed(lab):
    lab.open("regress", model={"kind": "linear", "degree": 1})
    paste = """text => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    text = "x\ty\n" + "".join(f"{i + 5}\t{i % 70 / 4}\n" for i in range(12_000))

    def sample(act):
        with lab.page.expect_request(lambda sent: sent.url.endswith("api/data") and "names" in sent.post_data) as sent:
            act()
        return [x for (x,) in sent.value.post_data_json["data"]["x"]]

    first = sample(lambda: lab.page.evaluate(paste, text))
    expect(lab.page.locator(".census")).to_contain_text("A random sample of 10,000 of 12,000 rows")
    assert len(set(first)) == 10_000
    assert sum(first) / 10_000 == pytest.approx(6005, abs=60)
    lab.page.locator('[data-part="data"] summary').click()
    assert sample(lab.setting("data.seed").get_by_role("button").click) != first


def test_names_stay_text(lab):
    lab.open(model=TREE)
    quoted = ['"' + name.replace('"', '""') + '"' for name in NAMES]
    upload(lab, "p,q,kind\n" + "".join(f"{i + 2},{i % 3},{quoted[i // 2]}\n" for i in range(8)))
    expect(lab.page.locator(".legends .name")).to_contain_text(sorted(NAMES))
    lab.page.mouse.move(*place(lab, 0.1, 0.5))
    expect(lab.page.locator(".tooltip")).to_contain_text("Predicts <b>a</b>")


def test_labels_are_not_colour_values_and_axes_may_be_uneven(lab):
    lab.open(model={"kind": "knn", "k": 1})
    offer(lab, "a,b,k\n0,0.001,3\n500000,0.0015,40\n900000,0.002,41\n")
    lab.page.get_by_label("The target holds").select_option("classification")
    accept(lab)
    expect(lab.page.locator(".legends .name")).to_contain_text(["Class 3", "Class 40", "Class 41"])
    lab.settle()
    places = [((share + 0.08) / 1.16, (height + 0.08) / 1.16) for share, height in ((0, 0), (5 / 9, 0.5), (1, 1))]
    colours = [pixel(lab, "points", *at) for at in places]
    assert len(set(map(tuple, colours))) == 3
    assert [pixel(lab, "model", *at) for at in places] == [pytest.approx(colour, abs=4) for colour in colours]
    for _ in range(6):
        lab.press("Zoom in")
    lab.settle()
    assert pixel(lab, "model", 0.1, 0.1) == pytest.approx(colours[1], abs=4)


def test_a_refused_file_or_a_damaged_drawing_leaves_the_work_alone(lab):
    lab.open(model=TREE)
    offer(lab, 'a,b\n1,"2\n3,4\n')
    expect(lab.page.locator(".table-body .problem")).to_contain_text("Line 2 opens a quotation mark")
    lab.open(data={"kind": "drawing", "points": [[0, "1", 0]]}, settle=False)
    expect(lab.page.locator("#notices")).to_contain_text("its drawing is damaged")
    expect(lab.page.get_by_role("radio", name="Moons")).to_be_checked()


def test_a_reload_that_began_before_the_address_was_written_loses_nothing(lab):
    lab.open(data=BLANK, model=TREE, settle=False)
    lab.choose("Point")
    lab.page.mouse.click(*place(lab, 0.25, 0.5))
    points(lab, 1)
    earlier = lab.page.evaluate("location.hash")
    lab.page.mouse.click(*place(lab, 0.75, 0.5))
    points(lab, 2)
    lab.page.evaluate(
        """(earlier) => { dispatchEvent(new Event("pagehide")); history.replaceState(null, "", earlier); }""", earlier
    )
    lab.page.reload()
    expect(lab.page.locator(".census")).to_contain_text(re.compile(r"^\s*2"))
    points(lab, 2)
