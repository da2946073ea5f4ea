"""Refusals, late answers, and a server that is not there."""

from playwright.sync_api import expect

from tests.browser.lab import Lab

MOONS = {"kind": "moons"}


def test_a_refusal_stands_beside_its_control_and_the_plot_stays(lab: Lab):
    lab.open(data=MOONS | {"n": 10}, model={"kind": "knn", "k": 5})
    before = lab.picture()
    k = lab.setting("model.k")
    k.locator("input").press("End")
    expect(k.locator(".problem")).to_contain_text("10")
    assert lab.picture() == before
    k.locator("input").press("Home")
    expect(k.locator(".problem")).to_be_hidden()


def test_a_late_answer_never_replaces_a_newer_one(lab: Lab):
    lab.open(model={"kind": "linear"})
    held = []
    lab.page.route("**/api/fit", lambda route: held.append((route, route.fetch())), times=1)
    with lab.page.expect_request("**/api/fit"):
        lab.pick("model", "tree")
    lab.pick("model", "knn")
    lab.settle()
    [(route, answer)] = held
    route.fulfill(response=answer)
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "knn"}))


def test_the_page_outlives_the_server_and_recovers(lab: Lab):
    lab.open(model={"kind": "tree"})
    before = lab.picture()
    lab.page.context.set_offline(True)
    lab.pick("model", "knn")
    notice = lab.page.locator(".notice")
    expect(notice).to_contain_text("The server does not answer")
    assert lab.picture() == before
    lab.page.context.set_offline(False)
    expect(notice).to_have_count(0)
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "knn"}))


def test_a_full_server_is_asked_again(lab: Lab):
    lab.open(model={"kind": "tree"})
    full = {"status": 503, "headers": {"Retry-After": "1"}, "json": {"detail": [{"loc": [], "msg": "Full."}]}}
    lab.page.route("**/api/fit", lambda route: route.fulfill(**full))
    lab.pick("model", "knn")
    expect(lab.page.locator(".notice.calm")).to_contain_text("The server is busy")
    lab.page.unroute("**/api/fit")
    lab.expect_scores_of(lab.post("fit", data=MOONS, model={"kind": "knn"}))
    expect(lab.page.locator(".notice")).to_have_count(0)


def test_a_stream_that_fails_says_why(lab: Lab):
    failure = '{"status": "error", "warnings": [], "detail": [{"loc": [], "msg": "Out of time."}]}\n'
    lab.page.route("**/api/fit/stream", lambda route: route.fulfill(body=failure))
    lab.open(model={"kind": "tree"}, settle=False)
    expect(lab.page.locator(".verdict")).to_contain_text("Out of time.")


def test_the_first_picture_does_not_wait_for_plotly(lab: Lab):
    held = []
    lab.page.route("**/plotly.min.js", lambda route: held.append(route))
    with lab.page.expect_request("**/plotly.min.js"):
        lab.open(model={"kind": "knn"})
    expect(lab.plot.locator('[data-layer="model"]')).to_be_visible()
    held[0].continue_()
    expect(lab.page.locator(".plot .xtick").first).to_be_attached()


def test_a_first_start_says_on_the_plot_that_it_is_compiling_and_the_controls_work(lab: Lab):
    health, held = {"ready": False, "compiling": True, "waiting": True, "progress": 0.4}, []
    lab.page.route("**/api/health", lambda route: route.fulfill(json=health))
    lab.page.route("**/api/fit", lambda route: held.append(route))
    lab.open(model={"kind": "knn"}, settle=False)
    note = lab.page.locator(".stage").get_by_text("Compiling this model")
    expect(note).to_be_visible()
    with lab.page.expect_request(lambda request: request.url.endswith("/api/fit") and '"k":' in request.post_data):
        lab.page.get_by_role("slider", name="Neighbours").press("ArrowRight")
    lab.page.unroute("**/api/fit")
    lab.page.get_by_role("slider", name="Neighbours").press("ArrowRight")
    lab.settle()
    expect(note).to_be_hidden()  # The server still compiles, for others.
    health["ready"] = True  # For half a second more, it says that a request has waited.
    expect(note).to_have_count(0)
