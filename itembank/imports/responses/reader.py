"""From a file of responses to a batch that is ready to store."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.imports.options import ResponseOptions
from itembank.imports.responses.examination import Examined, examine
from itembank.imports.responses.layout import Layout
from itembank.imports.responses.repeats import without_repeats
from itembank.imports.responses.values import Value
from itembank.imports.tables import Table, dates, numbers
from itembank.imports.tables.table import FAULT, MAX_PROBLEMS, fault, shorten
from itembank.responses.batches import (
    COLUMNS,
    COVARIATE,
    STATE,
    PreparedBatch,
    fingerprint_of,
    hash_persons,
    stored_form,
)

_LARGEST = 2**31 - 1
_NEEDED = ("version", "item", "state")


@dataclass(frozen=True)
class Read:
    prepared: PreparedBatch
    notes: list[str]


def read_responses(
    bank: Bank,
    file_name: str,
    data: bytes,
    options: ResponseOptions,
    report: Callable[[float], None] = lambda share: None,
) -> Read:
    """Writes nothing. Any problem is a Refusal with `problems`: row, column, kind and message."""
    examined = examine(bank, file_name, data, options, report)
    layout = examined.layout
    index, answers = checked_answers(examined, options)
    layout.table.refuse(layout.faults)
    report(0.7)
    persons = hash_persons(bank, examined.identifiers.fill_null("").to_list())
    answers = stored_form(answers.with_columns(persons.gather(examined.persons[index])))
    fingerprint = fingerprint_of(answers)
    if not bank.batches.filter(fingerprint=fingerprint).exists():
        answers = without_repeats(bank, layout, answers, index)
    report(0.85)
    versions = {slot.version.pk: slot.version for slot in examined.cells.slots if slot.version}
    day = options.date or timezone.localdate()
    prepared = PreparedBatch(bank, answers, versions, day, fingerprint)
    report(1.0)
    return Read(prepared, layout.notes)


def checked_answers(
    examined: Examined, options: ResponseOptions
) -> tuple[np.ndarray, pl.DataFrame]:
    """Each answer's row index, and its columns but `person`. Faults go to the layout."""
    layout, cells = examined.layout, examined.cells
    stored = [
        (slot.version.pk, slot.version.item_id, *value)
        if slot.version and isinstance(value, Value) and value.state in STATE.categories
        else (None,) * 5
        for (slot, *_rest), value in zip(cells.entries, examined.values, strict=True)
    ]
    schema = {"version": pl.Int64, "item": pl.Int64} | {n: COLUMNS[n] for n in Value._fields}
    entries = pl.DataFrame(stored, schema, orient="row")
    index, entry = cells.index, cells.entry
    if entries["version"].has_nulls():
        kept = entries["version"].is_not_null().to_numpy()[entry]
        index, entry = index[kept], entry[kept]
    used = np.zeros(len(layout.table.frame), bool)
    used[index] = True
    by_row = _row_values(layout, options, used)
    by_row += [values.alias(COVARIATE + name) for name, values in examined.covariates.items()]
    in_order = len(index) == len(used) and len(layout.sources) == 1
    filled = [column for column in entries if column.name in _NEEDED or column.count()]
    answers = pl.DataFrame(filled)[entry].with_columns(
        values if in_order else _compact(values).gather(index) for values in by_row
    )
    _check_persons(examined, index, answers)
    _account(examined, used)
    return index, answers.drop("item")


def _compact(values: pl.Series) -> pl.Series:
    """A wide file's covariate is repeated for each answer, which as text would fill the memory."""
    return values.cast(pl.Categorical) if values.dtype == pl.String else values


def _row_values(layout: Layout, options: ResponseOptions, used: np.ndarray) -> list[pl.Series]:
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
            if role == "seconds":
                table = _clock_times_as_seconds(table, column)
            values, faults = numbers(table, column, whole=role != "seconds")
            outside = table.frame[column].filter(~values.is_between(0, _LARGEST)).unique()
            message = _("“{value}” is negative or too large.")
            messages = {text: message.format(value=shorten(text)) for text in outside}
            layout.faults.append(table.faults(column, "number", messages))
        layout.faults.append(faults)
        found.append(values.cast(COLUMNS[role], strict=False).alias(role))
    return found


def _clock_times_as_seconds(table: Table, column: str) -> Table:
    cells = table.frame[column]
    if not cells.str.contains(":", literal=True).any():
        return table
    clock = pl.first().str.extract_groups(r"^(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$").struct
    hours, minutes, seconds = (
        clock[index].str.replace(",", ".").cast(pl.Float64, strict=False) for index in range(3)
    )
    total = (hours.fill_null(0) * 3600 + minutes * 60 + seconds).round(2).cast(pl.String)
    return replace(
        table, frame=cells.to_frame().select(pl.coalesce(total, pl.first()).alias(column))
    )


def _check_persons(examined: Examined, index: np.ndarray, answers: pl.DataFrame) -> None:
    """Messages name rows and never persons, since an identifier may be a name."""
    layout, identifiers = examined.layout, examined.identifiers
    rows, persons = layout.table.rows, examined.persons[index]
    column = next(iter(layout.person_parts), None)
    if identifiers.has_nulls():
        unnamed = identifiers.is_null().to_numpy()[persons]
        found = (rows.gather(np.unique(index[unnamed])), column, "person", _("No person is named."))
        layout.faults.append(pl.DataFrame(dict(zip(FAULT, found, strict=True)), FAULT))
        index, persons, answers = index[~unnamed], persons[~unnamed], answers.filter(~unnamed)
    key = persons.astype(np.int64) << 32 | answers["item"].to_numpy()
    ordered = np.sort(key)
    if not (ordered[1:] == ordered[:-1]).any():
        return
    attempt = answers["attempt"].fill_null(1) if "attempt" in answers else 1
    frame = pl.DataFrame({"key": key, "attempt": attempt, "row": rows.gather(index)})
    frame = frame.with_columns(first=pl.col("row").first().over("key", "attempt"))
    twice = frame.filter(~pl.struct("key", "attempt").is_first_distinct())
    for row, first in twice.select("row", "first").unique().sort("row").head(MAX_PROBLEMS).rows():
        message = _(
            "This person has answered the same item in row {row} already. Remove one, or number "
            "the attempts in a column “attempt”."
        ).format(row=first)
        if row == first:
            message = _("Two columns hold answers to the same item.")
        layout.faults.append(fault(row, column, "duplicate", message))


def _account(examined: Examined, used: np.ndarray) -> None:
    layout = examined.layout
    layout.note_rows(layout.table.rows.filter(~used), _("no answer to take"))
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
