from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import polars as pl
from django.utils.translation import gettext as _

from itembank.errors import Refusal

FAULT = {"row": pl.Int64, "column": pl.String, "kind": pl.String, "message": pl.String}
MAX_PROBLEMS = 200
PROBLEMS_IN_MESSAGE = 5


class Grid(NamedTuple):
    """A file's cells as trimmed text from its first row on, before the header is found."""

    cells: pl.DataFrame
    sheet: str = ""
    delimiter: str = ""


class Reading(NamedTuple):
    """A column's values, empty where the cell is empty or at fault."""

    values: pl.Series
    faults: pl.DataFrame


@dataclass(frozen=True)
class Table:
    """The rows below the header that hold anything. A cell is trimmed text, or None if empty.

    `headers` are as the file writes them. `frame` has the same names, made unique.
    """

    file: str
    frame: pl.DataFrame
    headers: tuple[str, ...]
    rows: pl.Series  # as a spreadsheet numbers them
    header_row: int | None = None
    sheet: str = ""
    delimiter: str = ""
    skipped: tuple[tuple[int, str], ...] = ()  # titles and repeated headers: row and reason
    notes: tuple[str, ...] = ()  # sheets that were not read
    sheets: tuple[str, ...] = ()  # all of its workbook that hold anything
    # From SPSS, by column: the labels of cell texts, and the texts declared as missing.
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    missing: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.file} [{self.sheet}]" if self.sheet else self.file

    def filter(self, keep: pl.Series) -> Self:
        return replace(self, frame=self.frame.filter(keep), rows=self.rows.filter(keep))

    def faults(self, column: str, kind: str, messages: Mapping[str, str]) -> pl.DataFrame:
        """A fault for each cell whose text has a message."""
        if not messages:
            return pl.DataFrame(schema=FAULT)
        message = self.frame[column].replace_strict(messages, default=None, return_dtype=pl.String)
        found = {"row": self.rows, "column": column, "kind": kind, "message": message}
        return pl.DataFrame(found, FAULT).drop_nulls("message")

    def refuse(self, faults: Sequence[pl.DataFrame]) -> None:
        """Raises if there is any fault. The message names each different cause once."""
        problems = listed(faults)
        if problems.is_empty():
            return
        named = problems.filter(pl.col("message").is_first_distinct()).head(PROBLEMS_IN_MESSAGE)
        lines = [f"{self._place(row, column)}: {text}" for row, column, _k, text in named.rows()]
        if rest := sum(map(len, faults)) - len(named):
            lines.append(_("Further problems: {count}.").format(count=rest))
        raise Refusal("\n".join(lines), problems=problems.to_dicts())

    def _place(self, row: int | None, column: str | None) -> str:
        parts = [self.name]
        if row:
            parts.append(_("row {row}").format(row=row))
        if column:
            parts.append(_("column “{column}”").format(column=shorten(column)))
        return ", ".join(parts)


def listed(faults: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """The first faults by row. A cause that repeats does not crowd out the others."""
    every = pl.concat([pl.DataFrame(schema=FAULT), *faults]).sort("row", maintain_order=True)
    first = every.sort(~pl.col("message").is_first_distinct(), maintain_order=True)
    return first.head(MAX_PROBLEMS).sort("row", maintain_order=True)


def fault(row: int | None, column: str | None, kind: str, message: str) -> pl.DataFrame:
    return pl.DataFrame([(row, column, kind, message)], FAULT, orient="row")


def faults_in(rows: pl.Series, column: str | None, kind: str, message: str) -> pl.DataFrame:
    return pl.DataFrame({"row": rows, "column": column, "kind": kind, "message": message}, FAULT)


def shorten(text: str) -> str:
    """A cell's text, short enough to quote."""
    text = " ".join(text.split())
    return text if len(text) <= 60 else text[:59] + "…"
