"""Drawing and painting with a finger. The touches go in where a screen's do, so the browser may scroll instead."""

import pytest

from tests.browser.test_own_data import BLANK, TREE, near, place, points

ROOM = {"tab": "reinforce", "episodes": 10, "world": {"kind": "custom", "cells": ["S......G", *["........"] * 3]}}


@pytest.fixture
def phone(new_lab):
    return new_lab(has_touch=True, is_mobile=True, viewport={"width": 390, "height": 700})


def touches(lab, *events):
    """Each event is a type, and the place of every finger that is down."""
    session = lab.page.context.new_cdp_session(lab.page)
    for kind, *fingers in events:
        down = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": down})
    session.detach()


def swipe(lab, start, *places):
    touches(lab, ("Start", start), *(("Move", at) for at in places), ("End",))


def centre(lab, row, column, board=0):
    """Of a cell of ROOM, on the screen."""
    script = """async ([rows, cell, index]) => {
      const { Board } = await import("./static/reinforce/board.js");
      const board = new Board(rows, index);
      return board.centre(cell).map((value) => value / board.window.x[1]);
    }"""
    across, up = lab.page.evaluate(script, [ROOM["world"]["cells"], 8 * row + column, board])
    box = lab.page.locator(".world .surface").bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def cells(lab, condition):
    """The world in the address, once it meets a JavaScript condition on `rows`."""
    return lab.saved(f"((rows) => {condition})(state.world.cells)")["world"]["cells"]


def test_a_finger_draws_moves_and_erases_points(phone):
    phone.open(data=BLANK, model=TREE, settle=False)
    phone.choose("Point")
    swipe(phone, place(phone, 0.5, 0.25), place(phone, 0.5, 0.5), place(phone, 0.5, 0.75))
    trail = points(phone, 15)  # one at the start, and one for every 3.5% of the plot's side
    assert trail == near(*([0, -0.75 + 0.105 * i, 0] for i in range(15)))
    assert phone.page.evaluate("scrollY") == 0

    phone.choose("Move")
    swipe(phone, place(phone, 0.5, 0.25), place(phone, 0.25, 0.5))
    assert phone.saved("state.data.points[0][0] < -0.5")["data"]["points"][:1] == near([-0.75, 0, 0])
    phone.choose("Erase")
    swipe(phone, place(phone, 0.5, 0.9), place(phone, 0.5, 0.1))
    assert points(phone, 1) == near([-0.75, 0, 0])
    for _ in range(2):
        phone.page.get_by_role("button", name="Undo").tap()
    assert phone.saved("state.data.points[0][0] > -0.5")["data"]["points"] == trail

    phone.choose("Point")
    finger, palm = place(phone, 0.25, 0.25), place(phone, 0.9, 0.1)
    touches(phone, ("Start", finger), ("Start", finger, palm), ("Move", finger, place(phone, 0.9, 0.5)), ("End",))
    assert points(phone, 16)[15:] == near([-0.75, -0.75, 0])


def test_a_finger_paints_the_world(phone):
    phone.open_tab(**ROOM)
    phone.choose("Wall")
    swipe(phone, centre(phone, 3, 2), centre(phone, 0, 2))
    assert cells(phone, "rows[0][2] === '#'") == ["S.#....G", *["..#....."] * 3]
    assert phone.page.evaluate("scrollY") == 0

    phone.choose("Mud")
    finger, palm = centre(phone, 1, 4, board=1), centre(phone, 3, 7, board=1)
    moved = centre(phone, 1, 6, board=1)
    touches(phone, ("Start", finger), ("Start", finger, palm), ("Move", moved, palm), ("End",))
    assert cells(phone, "rows[1][6] === 'm'") == ["S.#....G", "..#.mmm.", *["..#....."] * 2]

    phone.choose("Look")
    phone.page.touchscreen.tap(*centre(phone, 2, 5))
    assert phone.saved("state.picked !== null")["picked"] == 21


def drag(lab, start, *places):
    lab.page.mouse.move(*start)
    lab.page.mouse.down()
    for at in places:
        lab.page.mouse.move(*at)
    lab.page.mouse.up()


def test_a_quick_stroke_leaves_no_hole_and_paints_nothing_else(lab):
    lab.open_tab(**ROOM)
    lab.choose("Wall")
    drag(lab, centre(lab, 2, 0), centre(lab, 2, 7), centre(lab, 1, 7, board=1))
    lab.page.mouse.move(*centre(lab, 1, 1))
    lab.choose("Start")
    drag(lab, centre(lab, 1, 3), centre(lab, 2, 3), centre(lab, 3, 3))
    assert cells(lab, "rows[3][3] === 'S'") == [".......G", "........", "########", "...S...#"]
