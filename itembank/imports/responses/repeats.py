"""Cumulative exports: answers that an earlier batch holds are left out.

Files reuse person numbers, so equal identifiers prove nothing. A file repeats a batch if, where
person, item, attempt and day are the same, the answers agree far beyond chance.
"""

import numpy as np
import polars as pl
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.imports.responses.layout import Layout
from itembank.imports.tables.table import FAULT, fault
from itembank.responses.batches import read_batch
from itembank.responses.models import Batch, BatchItem

MIN_KAPPA = 0.8  # the same people tested again stay well below it
MIN_CHANCE_DISAGREEMENTS = 7  # to see none of these by luck has a probability below 0.001
_VALUE = ("state", "answer", "score")


def without_repeats(
    bank: Bank, layout: Layout, answers: pl.DataFrame, index: np.ndarray
) -> pl.DataFrame:
    """`index` is each answer's row in the table. Refuses a repeat whose answers were changed."""
    repeated = np.zeros(len(answers), bool)
    for batch in _candidates(bank, answers):
        pairs = _pairs(answers, read_batch(batch))
        if not _is_repeat(pairs, batch):
            continue
        changed = pairs.filter(~pl.col("same"))["at"].to_numpy()
        message = _(
            "The file repeats the batch “{name}”, but with another answer in this row. Stored "
            "answers cannot change: remove the row, or give it a new attempt number."
        ).format(name=batch)
        found = (layout.table.rows.gather(np.unique(index[changed])), None, "changed", message)
        layout.faults.append(pl.DataFrame(dict(zip(FAULT, found, strict=True)), FAULT))
        at = pairs["at"].to_numpy()
        repeated[at] = True
        layout.note_rows(
            layout.table.rows.gather(np.unique(index[at])),
            _("with {count} answers that the batch “{name}” holds").format(
                count=len(at), name=batch
            ),
        )
        if repeated.all() and not len(changed):
            message = _("Every answer is stored already, the last in the batch “{name}”.")
            layout.faults.append(fault(None, None, "repeated", message.format(name=batch)))
            break
    layout.table.refuse(layout.faults)
    return answers.filter(~repeated) if repeated.any() else answers


def _candidates(bank: Bank, answers: pl.DataFrame) -> QuerySet[Batch]:
    days = answers["date"]
    overlapping = Q(pk=None)
    if days.null_count() < len(days):
        overlapping |= Q(first_date__lte=days.max(), last_date__gte=days.min())
    if days.has_nulls():  # an undated file was stored under one day
        overlapping |= Q(first_date=F("last_date"))
    batches = bank.batches.filter(overlapping)
    held = BatchItem.objects.filter(batch__in=batches).values_list("batch", "version")
    versions = set(answers["version"].unique()) if held else set()
    return batches.filter(pk__in={batch for batch, version in held if version in versions})


def _pairs(answers: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """The answers with a counterpart in the batch: their place, and whether the two are equal."""
    keys = ["person", "version", "attempt"]
    new, old = (
        frame.lazy().select("person", "version", pl.col("attempt").fill_null(1), "date", *_VALUE)
        for frame in (answers, stored)
    )
    pairs = new.with_row_index("at").join(old, keys)
    pairs = pairs.filter(pl.col("date").is_null() | (pl.col("date") == pl.col("date_right")))
    # One export may have raw answers and the next only scores.
    equal = [(pl.col(name) == pl.col(f"{name}_right")).fill_null(True) for name in _VALUE]
    return pairs.select("at", "version", "date", *_VALUE, same=pl.all_horizontal(equal)).collect()


def _is_repeat(pairs: pl.DataFrame, batch: Batch) -> bool:
    if pairs.is_empty():
        return False
    disagreements = len(pairs) - int(pairs["same"].sum())
    if not disagreements and (not pairs["date"].has_nulls() or len(pairs) == batch.responses):
        return True
    counts = pairs.group_by("version", *_VALUE).len()
    count = pl.col("len").cast(pl.Float64)
    by_chance = len(pairs) - counts.select((count**2 / count.sum().over("version")).sum()).item()
    return by_chance >= MIN_CHANCE_DISAGREEMENTS and disagreements <= (1 - MIN_KAPPA) * by_chance
