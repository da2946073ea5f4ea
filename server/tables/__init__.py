"""Reads a table as people save it. Whatever is assumed or left out is said; nothing is kept.

bytes -> rows of text (`text`, `workbook`) -> names and a body (`layout`) -> typed columns (`columns`)
"""

from server.tables.columns import typed_columns
from server.tables.layout import lay_out
from server.tables.table import Options, Report, Table
from server.tables.text import text_rows
from server.tables.workbook import is_workbook, workbook_rows


def read_table(content: bytes, options: Options | None = None) -> Table:
    report = Report(options or Options())
    rows = workbook_rows(content, report) if is_workbook(content) else text_rows(content, report)
    body = lay_out(rows, report)
    columns = typed_columns(body, report)
    return Table(columns, body.numbers, report.format, report.assumptions, report.warnings)
