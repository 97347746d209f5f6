"""Tables for spreadsheet programs, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

LONGEST_CELL = 32_767
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


def csv_rows(rows: Iterable[Sequence[Any]], delimiter: str = ",") -> bytes:
    """With numbers in full precision."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(inert, row) for row in rows)
    return buffer.getvalue().encode()


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if not isinstance(cell, str):
        return cell
    runs = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return ("'" if runs else "") + re.sub(r"\r\n?", "\n", cell)


def xlsx_rows(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    from xlsxwriter import Workbook

    buffer, last = io.BytesIO(), 0
    with Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet(title)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, len(header) - 1, 18)
        sheet.freeze_panes(1, 1)
        for last, row in enumerate(chain([header], rows)):
            for column, value in enumerate(row):
                write_cell(sheet, last, column, value)
        sheet.autofilter(0, 0, last, len(header) - 1)
    return buffer.getvalue()


def write_cell(sheet: Any, row: int, column: int, value: str | float | None) -> None:
    if isinstance(value, int | float):
        sheet.write_number(row, column, value)
    elif value:
        if value.startswith("<r>") and value.endswith("</r>"):
            value += " "  # XlsxWriter would take it for ready-made XML
        if len(value) > LONGEST_CELL:
            value = value[: LONGEST_CELL - 5] + "[cut]"
        sheet.write_string(row, column, value)
