"""Tables for spreadsheet programs, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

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
