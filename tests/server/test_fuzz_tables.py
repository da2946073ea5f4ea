"""Sound tables, damaged at random, are read or refused."""

import datetime
import io
import re
import zipfile
from functools import cache

import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

CELLS = [
    *["", " ", "NA", "nan", "inf", "-", "1", "-0", "2,5", "1.234,5", "1e999", "9" * 400, "1e-999", "(3)", "5%", "$4"],
    *["2024-02-30", "0001-01-01", "9999-12-31T23:59:59-23:59", "1/2/03", "13:70", "²", "٣", "é", '"', "\0", "\r", "#"],
]
NUMBERS = [b"", b"0", b"-1", b"1e999", b"NaN", b"2958466", b"99999999999", b"9" * 400, b"x"]


@cache
def workbook():
    """The files inside one."""
    book, packed = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["x", "when", "long", "kind", "sum"])
    for i in range(4):
        book.active.append([i / 2, datetime.date(2024, 1, 1 + i), datetime.timedelta(i), i > 1, "=A2"])
    book.save(packed)
    with zipfile.ZipFile(packed) as files:
        return {name: files.read(name) for name in files.namelist()}


def spliced(random, content):
    at = random.randrange(len(content) + 1)
    return content[:at] + random.randbytes(random.randrange(3)) + content[at + random.choice([0, 1, 9, 10**6]) :]


def damaged_workbook(random):
    files, packed = dict(workbook()), io.BytesIO()
    name = random.choice([*files, *["xl/worksheets/sheet1.xml"] * 15])
    if numbers := list(re.finditer(rb'(?<=[">A-E])[\d.]+(?=["<:])', files[name])):
        start, end = random.choice(numbers).span()
        files[name] = files[name][:start] + random.choice(NUMBERS) + files[name][end:]
    if random.random() < 0.2:
        files[name] = spliced(random, files[name])
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def damaged_text(random):
    separator, columns = random.choice(",;\t| "), [random.sample(CELLS, 2) for _ in range(random.randint(1, 4))]
    rows = [separator.join(map(random.choice, columns)) for _ in range(random.randint(1, 8))]
    return "\n".join(rows).encode(
        random.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]), "ignore"
    )


def damaged(random):
    """A file, and the options to read it with."""
    content = random.choice([damaged_text, damaged_text, damaged_workbook])(random)
    options = random.choice([{}, {}, {"header": 0}, {"header": 2}])
    return spliced(random, content) if random.random() < 0.3 else content, options


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_a_damaged_table_is_read_or_refused(api, random):
    content, options = damaged(random)
    response = api.http.post("/api/tables", content=content, params=options)
    assert response.status_code in (200, 422)
    assert response.json().get("detail") or len({len(column["values"]) for column in response.json()["columns"]}) == 1
