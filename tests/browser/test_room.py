"""A lecture in a live room: a presenter and three students, one of them on a phone."""

import json
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.serving import Server
from tests.browser.conftest import PHONE, USUAL, watched
from tests.browser.lab import state_in

LINE = {"data": {"kind": "sine", "n": 12}, "model": {"kind": "linear", "degree": 1}}
LESSON = """
title = "Lines"

[[page]]
stage = "question"
text = "Will a curve fit better?"
verdict = "none"
show.tab = "regress"
show.data = { kind = "sine", n = 12 }
show.model = { kind = "linear", degree = 1 }
show.options.panel = "metrics"
choice = [{ text = "Yes", right = true }, { text = "No", reply = "The truth is a curve." }]

[[page]]
stage = "experiment"
text = "It does."
show.model.degree = 3

[[page]]
stage = "written"
text = "Why?"
"""
RIGHT, WRONG = 0, 1


@pytest.mark.usefixtures("server")  # It has compiled the kernels.
def test_a_lecture_with_an_ensemble_polls_and_a_restart(browser, tmp_path):
    (tmp_path / "lines.toml").write_text(LESSON)
    faults, dialogs = [], []
    with ExitStack() as stack:
        server = Server("--lessons", str(tmp_path), warm_up=False)
        stack.callback(lambda: server.stop())
        # A seat in a room belongs to a tab, so three of them can share one browser's cache.
        laptop, mobile = (stack.enter_context(browser.new_context(**USUAL | options)) for options in ({}, PHONE))
        presenter, ada, ben, phone = (watched(one.new_page(), server.url, faults) for one in (*[laptop] * 3, mobile))
        students, screen = (ada, ben, phone), presenter.page
        screen.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))

        # Joining, by the link and by the code.
        presenter.open("regress", **LINE)
        presenter.press("Share")
        with screen.expect_response("**/api/rooms") as opened:
            presenter.press("Start a room")
        code, key = (opened.value.json()[name] for name in ("code", "key"))
        expect(screen.locator(".invitation .room-code")).to_have_text(f"{code[:4]}-{code[4:]}")
        for student in (ada, ben):
            student.follow(f"#room={code}")
        phone.open("regress", settle=False, **LINE | {"model": {"kind": "hand_line"}})
        phone.press("Join")
        phone.page.get_by_role("textbox").fill(f" {code[:4]} - {code[4:]}".lower())
        phone.press("Join the room")
        expect(screen.locator(".room-indicator")).to_contain_text("3 here")
        for student in students:
            student.saved("state.model.degree === 1")

        # The ensemble: each student has another draw.
        presenter.press("Make an ensemble")
        presenter.press("Ask the room")
        seeds = set()
        for student, slope in zip(students, (-1, 1, 3), strict=True):
            expect(student.page.get_by_role("button", name="Send my fit")).to_be_visible()
            field = student.setting("model.w1").locator("input")
            field.fill(str(slope))
            field.press("Enter")
            seeds.add(student.saved(f"state.model.w1 === {slope}")["data"]["seed"])
            student.press("Send my fit")
        assert len(seeds) == 3
        expect(screen.locator(".poll-count")).to_have_text("3 of 3 sent a fit")
        presenter.press("Show the fits")
        screen.keyboard.press("PageDown")
        # The average is the middle line itself.
        expect(screen.locator(".ensemble h2")).to_have_text("Your average beats 2 of the 3 fits, and ties with 1.")
        screen.keyboard.press("PageDown")

        # A poll on the spot, whose texts stay text.
        screen.locator(".room-indicator").click()
        presenter.press("Ask a question")
        screen.get_by_label("Choices").fill("<b>Yes</b>\nNo")
        presenter.press("Ask the room")
        ada.page.get_by_role("radio", name="<b>Yes</b>").check()
        expect(screen.locator(".poll-count")).to_have_text("1 of 3 answered")
        presenter.press("Put the poll away")

        # Following adds nothing to the history, and a student who has changed something is left alone.
        for student in students:
            student.saved("state.model.degree === 1")
        entries = ada.page.evaluate("history.length")
        ben.pick("model", "knn")
        presenter.pick("model", "tree")
        ada.saved("state.model.kind === 'tree'")
        presenter.follow("#lesson=lines")
        expect(ada.page.locator(".lesson .predictions")).to_be_visible()
        assert ada.page.evaluate("history.length") == entries
        expect(ben.page.locator(".room-bar .predictions")).to_be_visible()
        ben.saved("state.model.kind === 'knn'")

        # The lesson's question is a poll, whose votes outlive the server and a reload.
        for student, choice in zip(students, (RIGHT, WRONG, RIGHT), strict=True):
            student.page.locator(".predictions input").nth(choice).check()
            expect(student.page.locator(".room-receipt")).to_contain_text("has arrived")
        expect(screen.locator(".poll-count")).to_have_text("3 of 3 answered")
        ben.press("Back to the presenter")
        expect(ben.page.locator(".lesson .predictions input").nth(WRONG)).to_be_checked()
        ada.page.route("**/stream", lambda route: route.abort())  # Only the presenter can bring her vote back.
        server.stop()
        phone.page.locator(".predictions input").nth(WRONG).check()
        expect(phone.page.locator(".room-receipt")).to_contain_text("on its way")
        server = Server("--lessons", str(tmp_path), "--port", str(urlsplit(server.url).port), warm_up=False)
        expect(phone.page.locator(".room-receipt")).to_contain_text("has arrived")
        results = server.http.get(f"api/rooms/{code}/results", headers={"Authorization": f"Bearer {key}"}).json()
        assert (results["counts"][RIGHT], results["counts"][WRONG]) == (1, 2)
        screen.reload()
        assert dialogs == ["beforeunload"]
        expect(screen.locator(".poll-count")).to_have_text("3 of 3 answered")
        assert key not in screen.url + screen.content() + screen.evaluate("JSON.stringify(history.state)")

        screen.keyboard.press("PageDown")
        expect(phone.page.locator(".lesson .predictions input").first).to_be_disabled()
        ada.page.unroute("**/stream")
        for lab in (presenter, phone):
            expect(lab.page.locator(".histogram, .outcome")).to_have_count(0)
        screen.keyboard.press("PageDown")
        for lab in (presenter, phone):
            expect(lab.page.locator(".histogram .right output")).to_have_text("1 (33%)")
        expect(phone.page.locator(".room-receipt")).to_contain_text("has arrived")
        expect(ada.page.locator(".room-receipt")).to_contain_text("may not have been counted")

        # A student who is writing an answer stays with it.
        screen.keyboard.press("PageDown")
        phone.page.get_by_role("textbox", name="Your answer").fill("It bends")
        screen.keyboard.press("PageUp")
        expect(phone.page.get_by_role("button", name="Back to the presenter")).to_be_visible()
        expect(ada.page.locator(".lesson")).to_contain_text("It does.")
        expect(phone.page.get_by_role("textbox", name="Your answer")).to_have_value("It bends")

        screen.locator(".room-indicator").click()
        presenter.press("End the room")
        expect(phone.page.locator("#notices")).to_contain_text("ended the room")
        expect(phone.page.locator(".room-bar")).to_have_count(0)
    assert faults == []


def test_a_kept_room_opens_and_sends_a_table_only_when_told_to(lab, server):
    room, data = server.http.post("api/rooms").json(), {"kind": "moons", "n": 30}
    fits = [{"model": {"kind": "knn", "k": 1}, "seed": seed} for seed in range(25)]
    answers = [{"member": str(i), "choice": None, "fit": fit, "at": 1.0} for i, fit in enumerate(fits)]
    task = {"link": "", "data": data, "seed": 0}
    poll = {"id": "spot/1", "choices": 0, "stage": "revealed", "answers": answers, "task": task}
    kept = {"version": 1, "value": room | {"polls": [poll], "current": "spot/1", "tables": []}}
    lab.page.goto(f"{server.url}static/icon.svg")
    lab.page.evaluate("kept => sessionStorage.setItem('boundarylab.room', JSON.stringify(kept))", kept)
    columns = [{"name": name, "type": "number", "values": [0.5 + i**2 for i in range(12)]} for name in "xy"]
    table = {"kind": "table", "id": "1-2", "inputs": [0], "target": 1}
    tables = {"1-2": {"name": "marks.csv", "columns": columns}}
    lab.open("regress", data=table, model={"kind": "linear"}, tables=tables, settle=False)
    beaten = lab.post("hall", data=data, fits=fits)["beaten"]
    expect(lab.page.locator(".ensemble h2")).to_contain_text(re.compile(rf"majority vote beats (all )?{beaten}\b"))

    def link_after(action):
        with lab.page.expect_response(lambda answer: answer.request.method == "PUT"):
            action()
        with server.http.stream("GET", f"api/rooms/{room['code']}/stream") as news:
            return json.loads(next(news.iter_lines()))["link"]

    assert link_after(lambda: lab.press("Done")) == ""
    lab.page.locator(".room-indicator", has_text="not shown").click()
    assert (
        state_in(link_after(lab.page.get_by_role("checkbox", name="Send the table's rows").check))["tables"] == tables
    )
