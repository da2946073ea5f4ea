"""An xlsx workbook's rows, as text."""

import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from core.runtime.cancellation import pause
from core.spec import InvalidSettings
from server.tables.archive import Archive
from server.tables.cells import is_quantity
from server.tables.table import MOST_COLUMNS, Report, Row, listed, quoted, rows_named

LAST_ROW = 2**20  # Excel's
ROWS_GLANCED_AT = 40
MOST_LETTERS = 30_000_000

# It warns of styles and extensions that it passes over, none of which is a value.
warnings.filterwarnings("ignore", module="openpyxl")


def is_workbook(content: bytes) -> bool:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InvalidSettings(
            "This is an old Excel file (xls), or has a password. Save it as xlsx or CSV, without one."
        )
    return content.startswith(b"PK\x03\x04")


def workbook_rows(content: bytes, report: Report) -> Iterator[Row]:
    archive = _guarded(lambda: Archive(content))
    archive.reserve_memory()
    book = _guarded(lambda: _load(archive))
    sheets = {sheet.title: sheet for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")}
    report.format.sheets, wanted = list(sheets), report.options.sheet
    if wanted is not None and wanted not in sheets:
        raise InvalidSettings(
            f"There is no sheet {quoted(wanted)}. It has {listed([*map(quoted, sheets)] or ['none'])}."
        )
    found: tuple[str, Iterator[Row]] | None = None
    for name in sheets if wanted is None else [wanted]:
        rows = _rows(sheets[name], report)
        first = list(islice(rows, ROWS_GLANCED_AT))
        if _is_table(first):
            found = name, chain(first, rows)
            break
        if first and not found:  # Perhaps a cover or notes: taken only if no later sheet has a table.
            found = name, chain(first, rows)
    if not found:
        return iter(())
    report.format.sheet, every_row = found
    report.assumptions.append(f"The sheet is {quoted(found[0])}{f', of {len(sheets)}' * (len(sheets) > 1)}.")
    return every_row


def _is_table(rows: list[Row]) -> bool:
    return sum(sum(map(bool, cells)) > 1 and any(map(is_quantity, cells)) for _, cells in rows) > 1


def unpacked_size(content: bytes) -> int:
    return _guarded(lambda: Archive(content)).unpacked if is_workbook(content) else len(content)


def _load(archive: Archive) -> Any:
    """As `openpyxl.load_workbook` does, but through our archive."""
    from openpyxl.reader.excel import ExcelReader  # Only an upload pays for loading it.

    assert archive.fp
    reader = ExcelReader(archive.fp, read_only=True, data_only=True, keep_links=False)
    reader.archive = archive
    reader.read()
    return reader.wb


def _guarded(read: Callable[[], Any]) -> Any:
    """A damaged workbook makes openpyxl raise errors of any kind."""
    try:
        return read()
    except InvalidSettings:
        raise
    except Exception as error:
        if isinstance(error.__cause__, InvalidSettings):  # openpyxl wraps each ValueError in its own.
            raise error.__cause__ from None
        pause()  # If it was a pause that raised, it does so again.
        raise InvalidSettings(
            "This file is damaged, or is an archive but no xlsx workbook. Save it as xlsx or CSV."
        ) from None


def _rows(sheet: Any, report: Report) -> Iterator[Row]:
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
    filled = (row for row in enumerate(sheet.iter_rows(max_row=LAST_ROW, values_only=True), start=1) if row[1])
    far, letters = [], 0
    while row := _guarded(lambda: next(filled, None)):
        number, values = row
        if len(values) > MOST_COLUMNS:
            pause()
            if any(value is not None for value in values[MOST_COLUMNS:]):
                far.append(number)
        cells = [_text(value) for value in values[:MOST_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        # One long string can stand in any number of cells, and be stored once.
        if (letters := letters + sum(map(len, cells))) > MOST_LETTERS:
            raise InvalidSettings(
                f"This sheet unpacks to more than {MOST_LETTERS:,} letters. Save fewer rows or columns."
            )
        if cells:
            yield Row(number, cells)
    if far:
        report.warnings.append(f"Cells beyond column {MOST_COLUMNS:,} are left out, in {rows_named(far)}.")


def _text(value: object) -> str:
    if isinstance(value, float):  # A fourth decimal keeps 1.234 from being taken for thousands.
        text = repr(value)
        return text + "0" if text[-4:-3] == "." else text
    return "" if value is None else str(value)
