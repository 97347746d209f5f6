"""Finding the header, and knowing a column under any of its spellings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import polars as pl
from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.tables.table import Grid, Table

Known = Callable[[str], object]
HEADER_WITHIN = 30  # rows that hold anything
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@lru_cache(maxsize=2**15)
def fold(text: str) -> str:
    """Without case, spaces and punctuation: "Lösung Nr." is "loesungnr"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold().translate(_UMLAUTS))


class Aliases:
    """Called with a header, gives its plain name or None."""

    def __init__(self, spellings: Mapping[str, Sequence[str]]) -> None:
        self._names = {
            fold(text): name for name, others in spellings.items() for text in (name, *others)
        }

    def __call__(self, header: str) -> str | None:
        return self._names.get(fold(header))


def under_header(file: str, grid: Grid, known: Known) -> Table | None:
    """None if the grid is empty."""
    cells, rows = without_empty_rows(grid.cells)
    if cells.is_empty():
        return None
    at = _find_header(cells.head(HEADER_WITHIN).rows(), known)
    header = cells.row(at)
    skipped = [(row, _("above the header")) for row in rows[:at]]
    table = Table(file, cells[at + 1 :], (), rows[at + 1 :])
    if (again := _repeats(table.frame, header)).any():
        skipped += [(row, _("repeats the header")) for row in table.rows.filter(again)]
        table = table.filter(~again)
    if grid.delimiter:
        _check_overhang(table, header, grid.delimiter)
    empty = [count == len(table.frame) for count in table.frame.null_count().row(0)]
    used = [index for index, text in enumerate(header) if text or not empty[index]]
    frame = table.frame[:, used]
    frame.columns = unique_names([header[i] or _lettered(i) for i in used])
    headers = tuple(header[index] or "" for index in used)
    return Table(
        file, frame, headers, table.rows, rows[at], grid.sheet, grid.delimiter, tuple(skipped)
    )


def trimmed(cells: pl.DataFrame) -> pl.DataFrame:
    """Copies only the columns that change."""
    length, stripped = pl.all().str.len_bytes(), pl.all().str.strip_chars()
    changes = ((stripped.str.len_bytes() < length) | (length == 0)).any()
    changing = [column.name for column in cells.lazy().select(changes).collect() if column.item()]
    return cells.with_columns(pl.col(changing).str.strip_chars().replace("", None))


def without_empty_rows(cells: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """The other rows, and their numbers."""
    rows = pl.int_range(1, len(cells) + 1, eager=True)
    if not cells.width or 0 in cells.null_count().row(0):
        return cells, rows
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return (cells, rows) if filled.all() else (cells.filter(filled), rows.filter(filled))


def unique_names(headers: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for header in headers:
        # polars takes "*" and "^…$" for patterns.
        name = header = f"({header})" if header == "*" or header[:1] == "^" else header
        while seen[name]:
            seen[header] += 1
            name = f"{header} ({seen[header]})"
        seen[name] += 1
        names.append(name)
    return names


def _lettered(column: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return f"({xl_col_to_name(column)})"


def _find_header(top: list[tuple[str | None, ...]], known: Known) -> int:
    """The row with the most known names or, with fewer than two, the first that is no title."""
    texts = [[text for text in row if text] for row in top]
    counts = [sum(bool(known(text)) for text in set(row)) for row in texts]
    # Cells below a header may look like names too, but their row is no fuller than the header.
    fullest = 0
    for index, row in enumerate(texts):
        if len(row) <= fullest:
            counts[index] = 0
        elif counts[index]:
            fullest = len(row)
    if max(counts) >= 2:
        return counts.index(max(counts))
    widest = max(map(len, texts))
    return next(index for index, row in enumerate(texts) if 2 * len(row) > widest)


def _repeats(frame: pl.DataFrame, header: tuple[str | None, ...]) -> pl.Series:
    """Files that were joined end to end keep their headers."""
    same = pl.repeat(True, len(frame), eager=True)
    for column, text in zip(frame, header, strict=True):
        if text and not (same := same & column.eq_missing(text)).any():
            break
    return same


def _check_overhang(table: Table, header: tuple[str | None, ...], delimiter: str) -> None:
    """In a text file, a cell beyond the header means that the row's cells have shifted."""
    width = max(index for index, text in enumerate(header) if text) + 1
    beyond = table.frame.get_columns()[width:]
    if rows := [table.rows.filter(c.is_not_null())[0] for c in beyond if c.null_count() < len(c)]:
        raise Refusal(
            _(
                "Row {row} has more cells than the header. Name every column, and put quotes "
                "around cells that hold a “{delimiter}”."
            ).format(row=min(rows), delimiter=delimiter)
        )
