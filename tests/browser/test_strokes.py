"""Drawing points and painting the world, by touch and in quick strokes."""

from tests.browser.test_own_data import BLANK, TREE, near, place, points

ROOM = {"tab": "reinforce", "episodes": 10, "world": {"kind": "custom", "cells": ["S......G", *["........"] * 3]}}


def with_a_palm(lab, start, end, palm):
    """Drags one finger while a second touch comes down and slides."""
    session = lab.page.context.new_cdp_session(lab.page)
    slid = (palm[0], palm[1] - 30)
    for kind, *fingers in [("Start", start), ("Start", start, palm), ("Move", end, slid), ("End",)]:
        down = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": down})
    session.detach()


def shares(lab, row, column, board=0):
    """The centre of a cell of ROOM, as shares of the boards' box from its top left corner."""
    script = """async ([rows, cell, index]) => {
      const { Board } = await import("./static/tabs/reinforce/board.js");
      const board = new Board(rows, index);
      return board.centre(cell).map((value) => value / board.window.x[1]);
    }"""
    across, up = lab.page.evaluate(script, [ROOM["world"]["cells"], 8 * row + column, board])
    return across, 1 - up


def centre(lab, row, column, board=0):
    """The same on the screen."""
    (across, down), box = shares(lab, row, column, board), lab.page.locator(".world .surface").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def cells(lab, condition):
    """The world in the address, once it meets a JavaScript condition on `rows`."""
    return lab.saved(f"((rows) => {condition})(state.world.cells)")["world"]["cells"]


def test_a_finger_draws_moves_and_erases_points(phone):
    phone.open(data=BLANK, model=TREE, settle=False)
    phone.choose("Point")
    phone.swipe(phone.plot, (0.5, 0.75), (0.5, 0.25))
    trail = points(phone, 15)  # one at the start, and one for every 3.5% of the plot's side
    assert trail == near(*([0, -0.75 + 0.105 * i, 0] for i in range(15)))

    phone.choose("Move")
    phone.swipe(phone.plot, (0.5, 0.75), (0.25, 0.5))
    assert phone.saved("state.data.points[0][0] < -0.5")["data"]["points"][:1] == near([-0.75, 0, 0])
    phone.choose("Erase")
    phone.swipe(phone.plot, (0.5, 0.1), (0.5, 0.9))
    assert points(phone, 1) == near([-0.75, 0, 0])
    for _ in range(2):
        phone.page.get_by_role("button", name="Undo").tap()
    assert phone.saved("state.data.points[0][0] > -0.5")["data"]["points"] == trail

    phone.choose("Point")
    finger = place(phone, 0.25, 0.25)
    with_a_palm(phone, finger, finger, place(phone, 0.9, 0.1))
    assert points(phone, 16)[15:] == near([-0.75, -0.75, 0])


def test_a_finger_paints_the_world(phone):
    phone.open_tab(**ROOM)
    phone.choose("Wall")
    phone.swipe(phone.page.locator(".world .surface"), shares(phone, 3, 2), shares(phone, 0, 2))
    assert cells(phone, "rows[0][2] === '#'") == ["S.#....G", *["..#....."] * 3]

    phone.choose("Mud")
    with_a_palm(phone, *(centre(phone, row, column, board=1) for row, column in ((1, 4), (1, 6), (3, 7))))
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
