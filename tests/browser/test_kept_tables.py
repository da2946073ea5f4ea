"""The tables that the browser keeps, and the links and files that lead to them."""

from playwright.sync_api import expect

from tests.browser.lab import Lab, link_to, state_in
from tests.browser.test_own_data import SURVEY, TREE, offer, upload
from tests.browser.test_sharing import VERSION_1

# As release 0.1.0 stored them.
OLD_ID = "3141592653-58979323"
OLD_TABLE = {
    "id": OLD_ID,
    "name": "old.csv",
    "columns": [
        {"name": "a", "type": "number", "values": [1, 2, 3], "unit": None},
        {"name": "k", "type": "text", "values": ["p", "q", "q"], "unit": None},
    ],
    "assumptions": [],
    "warnings": [],
    "opened": 1_700_000_000_000,
}
OLD_LINK = link_to(
    {"tab": "classify", "data": {"kind": "table", "id": OLD_ID, "inputs": [0], "target": 1}, "model": TREE}
)
STORE = """(tables) => new Promise((done) => {
  const request = indexedDB.open("boundarylab");
  request.onupgradeneeded = () => request.result.createObjectStore("tables", { keyPath: "id" });
  request.onsuccess = () => {
    const store = request.result.transaction("tables", "readwrite").objectStore("tables");
    for (const table of tables) store.put(table);
    const all = store.getAll();
    store.transaction.oncomplete = () => done(all.result.map(({ name }) => name));
    request.result.close();
  };
})"""
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  return document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def stored(lab, *tables):
    """The names in the browser's storage, after adding these tables behind the page's back, as another tab would."""
    return lab.page.evaluate(STORE, list(tables))


def drop(lab, name, text):
    browser_opens_it = lab.page.evaluate(DROP, [name, text])
    assert not browser_opens_it


def test_a_ninth_table_removes_none_and_forget_all_removes_another_tab_s_too(lab: Lab):
    lab.open(model=TREE)
    stored(lab, *(OLD_TABLE | {"id": str(i), "name": f"{i}.csv"} for i in range(8)))
    lab.page.reload()
    for _ in range(2):
        upload(lab, SURVEY)
    assert len(stored(lab)) == 9
    lab.press("Table")
    lab.press("Forget 3.csv")
    expect(lab.page.locator(".stored-tables .link")).to_have_count(8)
    assert "3.csv" not in stored(lab, OLD_TABLE)
    lab.press("Forget all")
    expect(lab.page.locator(".stored-tables")).to_be_hidden()
    assert stored(lab) == []


def test_a_table_of_release_0_1_0_opens_by_its_link_though_another_tab_stored_it(lab: Lab):
    lab.open(model=TREE)
    stored(lab, OLD_TABLE)
    lab.follow(OLD_LINK)
    expect(lab.page.locator(".census")).to_contain_text("old.csv 3 rows")


def test_a_link_without_rows_opens_once_its_file_does(lab: Lab, new_lab):
    lab.open(model={"kind": "knn", "k": 3})
    offer(lab, SURVEY)
    lab.page.get_by_label("Input: day").uncheck()
    lab.press("Use these columns")
    sent = lab.saved("state.data.kind === 'table'")

    other = new_lab()
    other.follow(link_to(sent))
    expect(other.page.locator("#notices")).to_contain_text("Open the table's file")
    offer(other, SURVEY.replace(";39;", ";38;"))
    expect(other.page.get_by_role("dialog")).to_contain_text("may not be the table that the link was made with")
    drop(other, "renamed.csv", SURVEY)
    expect(other.page.locator(".census")).to_contain_text("renamed.csv 40 rows")
    opened = other.saved("state.data.kind === 'table'")
    assert (opened["data"], opened["model"]) == (sent["data"], sent["model"])

    other.follow(OLD_LINK)  # Its id was drawn at random, so the user must say that this is the file.
    expect(other.page.locator("#notices")).to_contain_text("Open the table's file")
    offer(other, "a,k\n1,p\n2,q\n3,q\n")
    other.press("Open the link with this table")
    expect(other.page.locator(".census")).to_contain_text("survey.csv 3 rows")
    expect(other.page.locator("#notices")).to_be_empty()


def test_a_table_is_embedded_with_its_rows_or_not_at_all(lab: Lab, new_lab):
    lab.open(model=TREE)
    upload(lab, SURVEY)
    lab.press("Share")
    snippet = lab.page.get_by_role("textbox", name="In a course page")
    expect(lab.page.get_by_role("dialog")).to_contain_text("its HTML must hold the rows")
    expect(snippet).to_have_count(0)
    lab.page.get_by_label("Include the table's rows").check()
    html = snippet.input_value()

    reader = new_lab()
    reader.page.route("**/course.html", lambda route: route.fulfill(body=html, content_type="text/html"))
    reader.page.goto(reader.url + "course.html")
    frame = reader.page.frame_locator("iframe")
    expect(frame.locator(".census")).to_contain_text("survey.csv 40 rows")
    whole = frame.get_by_role("link", name="Open in Boundary Lab")
    whole.focus()
    assert state_in(whole.get_attribute("href"))["tables"]


def test_a_saved_experiment_opens_when_dropped_on_any_tab_or_chosen_as_a_table(lab: Lab):
    lab.open_tab(tab="reinforce", episodes=10)
    drop(lab, "survey.csv", SURVEY)
    expect(lab.page.locator("#notices")).to_contain_text("takes no table")
    drop(lab, "mine.json", VERSION_1.read_text()[:-40])
    expect(lab.page.locator("#notices")).to_contain_text("mine.json cannot be opened: it is damaged")
    drop(lab, "mine.json", VERSION_1.read_text())
    expect(lab.position).to_have_text("Epoch 30 of 60")
    for bring in (lambda text: drop(lab, "mine.json", text), lambda text: offer(lab, text)):
        lab.open(model=TREE)
        bring(VERSION_1.read_text())
        expect(lab.position).to_have_text("Epoch 30 of 60")
        expect(lab.page.get_by_role("dialog")).to_have_count(0)
