import threading

import pytest

from server import crowd, limits
from server.crowd import BRIEF, LONG, PROMPT, Crowd, Full, Ticket


def giving_way(ticket):
    thread = threading.Thread(target=ticket.give_way, daemon=True)
    thread.start()
    return thread


def test_a_study_waits_for_a_fit_and_never_the_other_way(monkeypatch):
    monkeypatch.setattr(crowd, "LONGEST_WAIT", 1000)
    hall = Crowd()
    fit, frames, study = (Ticket(hall, rank) for rank in (PROMPT, BRIEF, LONG))
    with study.computing(), frames.computing():
        fit.give_way()
        with fit.computing():
            waiting = [giving_way(frames), giving_way(study)]
            waiting[0].join(0.05)
            assert [thread.is_alive() for thread in waiting] == [True, True]
        waiting[0].join()
        assert waiting[1].is_alive()
    waiting[1].join()
    assert hall.computing == [0, 0, 0]


def test_the_back_of_the_queue_moves_even_if_the_front_never_empties():
    hall = Crowd()
    with Ticket(hall, PROMPT).computing():
        thread = giving_way(Ticket(hall, LONG))
        thread.join(60)
        assert not thread.is_alive()


def test_a_fit_that_turns_out_long_loses_its_rank(monkeypatch):
    monkeypatch.setattr(crowd, "KEEPS_RANK", (-1, -1, 1000))
    hall = Crowd()
    fit = Ticket(hall, PROMPT)
    with fit.computing():
        for expected in ([0, 1, 0], [0, 0, 1], [0, 0, 1]):
            fit.give_way()
            assert hall.computing == expected


def test_memory_is_shared_and_given_back():
    hall = Crowd()
    with Ticket(hall, LONG) as first:
        first.reserve(0, limits.MEMORY_BYTES * 0.6)
        with Ticket(hall, LONG) as second, pytest.raises(Full):
            second.reserve(0, limits.MEMORY_BYTES * 0.6)
    assert (hall.open, hall.memory) == (0, 0)


def test_with_no_room_for_heavy_work_light_work_still_runs(api, monkeypatch):
    monkeypatch.setattr(limits, "HEAVY_REQUESTS", 0)
    response = api.http.post("/api/bias-variance/stream", json={})
    assert (response.status_code, response.headers["retry-after"]) == (503, "1")
    assert api.ask("fit", grid=None)["status"] == "done"
    hall = api.app.state.jobs.crowd
    assert (hall.open, hall.heavy, round(hall.memory)) == (0, 0, 0)
