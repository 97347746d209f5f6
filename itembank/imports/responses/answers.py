"""One row for each answer of an examined file, and the checks that span rows."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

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
_NEEDED = ("item", "version", "state")


@dataclass(frozen=True)
class Answers:
    index: np.ndarray  # of each answer's row in the table
    persons: pl.Series  # an index into the file's identifiers
    frame: pl.DataFrame  # its other columns, as far as the file fills them

    def filter(self, keep: np.ndarray) -> Self:
        return type(self)(self.index[keep], self.persons.filter(keep), self.frame.filter(keep))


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
    persons = examined.persons
    by_row = circumstances(layout, options, used)
    by_row += [values.alias(COVARIATE + name) for name, values in examined.covariates.items()]
    if not row_by_row:
        rows = pl.Series(index)
        persons, *by_row = (_compact(values).gather(rows) for values in (persons, *by_row))
    frame = pl.DataFrame([one for one in entries if one.name in _NEEDED or one.count()])[entry]
    answers = Answers(index, persons, frame.hstack(by_row))
    _check_twice(examined, _named(examined, answers))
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


def _compact(values: pl.Series) -> pl.Series:
    """A wide file's covariate is repeated for each answer, which as text would fill the memory."""
    return values.cast(pl.Categorical) if values.dtype == pl.String else values


def _named(examined: Examined, answers: Answers) -> Answers:
    """Messages name rows and never persons, since an identifier may be a name."""
    if not examined.identifiers.has_nulls():
        return answers
    layout = examined.layout
    unnamed = examined.identifiers.is_null().gather(answers.persons).to_numpy()
    rows = layout.table.rows.gather(np.unique(answers.index[unnamed]))
    layout.faults.append(faults_in(rows, layout.person_column, "person", _("No person is named.")))
    return answers.filter(~unnamed)


def _check_twice(examined: Examined, answers: Answers) -> None:
    layout, items = examined.layout, len(examined.cells.slots)
    key = answers.persons.to_numpy().astype(np.min_scalar_type(len(examined.identifiers) * items))
    key *= items
    key += answers.frame["item"].to_numpy()
    ordered = np.sort(key)
    if not (ordered[1:] == ordered[:-1]).any():
        return
    attempt = answers.frame["attempt"].fill_null(1) if "attempt" in answers.frame else 1
    rows = layout.table.rows.gather(answers.index)
    frame = pl.DataFrame({"key": key, "attempt": attempt, "row": rows})
    frame = frame.with_columns(first=pl.col("row").first().over("key", "attempt"))
    twice = frame.filter(~pl.struct("key", "attempt").is_first_distinct())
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
