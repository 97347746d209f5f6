"""When and where each row's answers were given: position, seconds, attempt and day."""

from dataclasses import replace

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from itembank.imports.options import ResponseOptions
from itembank.imports.responses.layout import Layout
from itembank.imports.tables import Table, dates, numbers
from itembank.imports.tables.table import shorten
from itembank.responses.batches import COLUMNS

_LARGEST = 2**31 - 1


def circumstances(layout: Layout, options: ResponseOptions, used: np.ndarray) -> list[pl.Series]:
    """Rows that are not `used` may hold anything. Faults go to the layout."""
    found = [] if layout.attempts is None else [layout.attempts.alias("attempt")]
    for role in ("position", "seconds", "attempt", "date"):
        if not (column := layout.column(role)):
            continue
        table, cells = layout.table, layout.table.frame[column]
        if not used.all() or column in table.missing:
            unused = pl.Series(~used) | cells.is_in(list(table.missing.get(column, ())))
            table = replace(table, frame=cells.set(unused, None).to_frame())
        if role == "date":
            values, faults = dates(table, column, day_first=options.day_first)
        else:
            values, faults = numbers(table, column, whole=role != "seconds")
            if role == "seconds" and len(faults):
                table = _clock_times_as_seconds(table, column)
                values, faults = numbers(table, column)
            layout.faults += _outside(table, column, values)
        layout.faults.append(faults)
        found.append(values.cast(COLUMNS[role], strict=False).alias(role))
    return found


def _outside(table: Table, column: str, values: pl.Series) -> list[pl.DataFrame]:
    if not (outside := ~values.is_between(0, _LARGEST)).any():
        return []
    message = _("“{value}” is negative or too large.")
    texts = table.frame[column].filter(outside).unique()
    return [table.faults(column, "number", {t: message.format(value=shorten(t)) for t in texts})]


def _clock_times_as_seconds(table: Table, column: str) -> Table:
    cells = table.frame[column]
    clock = pl.first().str.extract_groups(r"^(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$").struct
    hours, minutes, seconds = (
        clock[index].str.replace(",", ".").cast(pl.Float64, strict=False) for index in range(3)
    )
    total = (hours.fill_null(0) * 3600 + minutes * 60 + seconds).round(2).cast(pl.String)
    return replace(
        table, frame=cells.to_frame().select(pl.coalesce(total, pl.first()).alias(column))
    )
