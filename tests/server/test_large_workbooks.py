"""Workbooks that are small until they are unpacked."""

import io
import tracemalloc
import zipfile

import pytest

from benchmarks.greedy import workbook_with
from core.spec import InvalidSettings
from server.tables import archive, read_table, route

ROWS = b"<row><c><v>1</v></c><c><v>2</v></c></row>" * 3


def edited(part, old, new):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook_with(ROWS))) as source, zipfile.ZipFile(saved, "w") as target:
        assert old in source.read(part)
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, content.replace(old, new, 1) if name == part else content)
    return saved.getvalue()


def test_a_row_of_five_million_empty_cells_is_refused_in_little_memory():
    content = workbook_with(b"<row>" + b"<c/>" * 5_000_000 + b"</row>")
    tracemalloc.start()
    try:
        with pytest.raises(InvalidSettings, match="more cells than a spreadsheet has columns"):
            read_table(content)
        assert tracemalloc.get_traced_memory()[1] < 40e6
    finally:
        tracemalloc.stop()


def test_excels_widest_row_is_read():
    table = read_table(workbook_with(ROWS + b"<row>" + b'<c s="0"><v></v></c>' * 16_384 + b"</row>"))
    assert [column.values.tolist() for column in table.columns] == [[1] * 3, [2] * 3]


@pytest.mark.parametrize(
    ("part", "before", "added"),
    [
        ("xl/worksheets/sheet1.xml", b"</sheetData>", b"<row/>" * 30_000),
        ("xl/worksheets/sheet1.xml", b"</sheetData>", b"<row/><c/>" * 5000),
        ("xl/worksheets/sheet1.xml", b"</worksheet>", b"<unknown/>" * 5000),
        ("xl/worksheets/sheet1.xml", b"><c>", b"".join(b' a%d=""' % index for index in range(15_000))),
        ("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 5000),
        ("docProps/core.xml", b"</cp:coreProperties>", b"<a/>" * 5000),
    ],
    ids=["rows", "cells outside rows", "unknown elements", "attributes", "styles", "properties"],
)
def test_whatever_openpyxl_would_keep_is_counted(monkeypatch, part, before, added):
    monkeypatch.setattr(archive, "MOST_HELD", 2 * 10**6)
    monkeypatch.setattr(archive, "MOST_AT_ONCE", 10**5)
    assert len(read_table(edited(part, before, before)).rows) == 3
    with pytest.raises(InvalidSettings, match="unpacks to too much"):
        read_table(edited(part, before, added + before))


def test_entities_are_not_expanded():
    with pytest.raises(InvalidSettings, match="entities"):
        read_table(edited("xl/worksheets/sheet1.xml", b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'))


def test_a_small_file_does_not_wait_for_a_large_one(api, monkeypatch):
    monkeypatch.setattr("server.limits.DEADLINE_SECONDS", 20)
    with route._large_turn:
        assert api.http.post("/api/tables", content=workbook_with(ROWS)).status_code == 200
        monkeypatch.setattr("server.limits.DEADLINE_SECONDS", 0.2)
        assert "stopped after" in api.http.post("/api/tables", content=workbook_with(ROWS * 10_000)).text
