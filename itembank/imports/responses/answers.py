"""One row for each answer of an examined file, and the checks that span rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from itembank.imports.options import ResponseOptions
from itembank.imports.responses.circumstances import circumstances
from itembank.imports.responses.examination import Examined
from itembank.imports.responses.values import Value
from itembank.imports.tables.table import MAX_PROBLEMS, fault, faults_in
from itembank.responses.batches import COLUMNS, COVARIATE

_ENTRY = {"item": pl.UInt32} | {name: COLUMNS[name] for name in ("version", *Value._fields)}


@dataclass(frozen=True)
class Answers:
    index: np.ndarray  # of each answer's row in the table
    persons: pl.Series  # an index into the file's identifiers
    frame: pl.DataFrame  # its other columns, as far as the file fills them
    every_row: bool  # of the table holds an answer


def checked_answers(examined: Examined, options: ResponseOptions) -> Answers:
    """Faults go to the layout."""
    layout, entries = examined.layout, _entries(examined)
    index, entry = examined.cells.index, examined.cells.entry
    if entries["version"].has_nulls():
        kept = entries["version"].is_not_null().to_numpy()[entry]
        index, entry = index[kept], entry[kept]
    row_by_row = len(index) == len(examined.persons) and len(layout.sources) == 1
    used = np.full(len(examined.persons), row_by_row)
    if not row_by_row:
        used[index] = True
    rows = None if row_by_row else pl.Series(index)
    by_row = circumstances(layout, options, used)
    by_row += [values.alias(COVARIATE + name) for name, values in examined.covariates.items()]
    filled = [column for column in entries if column.count() or column.name == "item"]
    items, *stored = pl.DataFrame(filled)[pl.Series(entry)]
    frame = pl.DataFrame([*stored, *(_repeated(values, rows) for values in by_row)])
    answers = Answers(index, _repeated(examined.persons, rows), frame, bool(used.all()))
    _check_persons(examined, answers, items)
    _account(examined, used)
    return answers


def _entries(examined: Examined) -> pl.DataFrame:
    """What each entry stores, if anything. `item` numbers the file's items from 0."""
    items: dict[int, int] = {}
    stored = [
        (items.setdefault(version.item_id, len(items)), version.pk, *value)
        if (version := entry.slot.version)
        and isinstance(value, Value)
        and value.state not in ("not_presented", "ignored")
        else (None,) * len(_ENTRY)
        for entry, value in zip(examined.cells.entries, examined.values, strict=True)
    ]
    return pl.DataFrame(stored, _ENTRY, orient="row")


def _repeated(values: pl.Series, rows: pl.Series | None) -> pl.Series:
    """A row's value for each of its answers. As text, a wide file's covariates fill the memory."""
    if rows is None:
        return values
    return (values.cast(pl.Categorical) if values.dtype == pl.String else values).gather(rows)


def _check_persons(examined: Examined, answers: Answers, items: pl.Series) -> None:
    """Messages name rows and never persons, since an identifier may be a name."""
    count = len(examined.cells.slots)
    keys = answers.persons.to_numpy().astype(np.min_scalar_type(len(examined.identifiers) * count))
    keys *= count
    keys += items.to_numpy()
    keys.sort()
    if not (keys[1:] == keys[:-1]).any() and not examined.identifiers.has_nulls():
        return
    layout = examined.layout
    rows = layout.table.rows.gather(answers.index)
    named = examined.identifiers.is_not_null().gather(answers.persons)
    message = _("No person is named.")
    unnamed = rows.filter(~named).unique()
    layout.faults.append(faults_in(unnamed, layout.person_column, "person", message))
    attempt = answers.frame["attempt"].fill_null(1) if "attempt" in answers.frame else 1
    key = {"person": answers.persons, "item": items, "attempt": attempt}
    frame = pl.DataFrame(key | {"row": rows}).filter(named)
    frame = frame.with_columns(first=pl.col("row").first().over(*key))
    twice = frame.filter(~pl.struct(*key).is_first_distinct())
    for row, first in twice.select("row", "first").unique().sort("row").head(MAX_PROBLEMS).rows():
        message = _(
            "This person has answered the same item in row {row} already. Remove one, or number "
            "the attempts in a column “attempt”."
        ).format(row=first)
        if row == first:
            message = _("Two columns hold answers to the same item.")
        layout.faults.append(fault(row, layout.person_column, "duplicate", message))


def _account(examined: Examined, used: np.ndarray) -> None:
    layout = examined.layout
    reason = _("no answer, and an empty cell counts as not presented")
    layout.note_rows(layout.table.rows.gather(np.flatnonzero(~used)), reason)
    ignored: Counter[str | None] = Counter()
    for entry, value in zip(examined.cells.entries, examined.values, strict=True):
        if value == Value("ignored"):
            ignored[entry.slot.name] += entry.cells
    for name, count in ignored.items():
        note = _("Answers to “{name}” ignored as asked: {count}.")
        layout.notes.append(note.format(name=name, count=count))
    if not used.any() and not any(len(faults) for faults in layout.faults):
        message = " ".join([_("The file holds no answers."), *layout.notes])
        layout.faults.append(fault(None, None, "empty", message))
