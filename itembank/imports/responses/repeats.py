"""Cumulative exports: answers that an earlier batch holds are left out.

Files reuse person numbers, so equal identifiers prove nothing. A file repeats a batch if, where
person, item, attempt and day are the same, the answers agree far beyond chance.
"""

import numpy as np
import polars as pl
from django.db.models import F, Q
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.imports.responses.layout import Layout
from itembank.imports.tables.table import fault, faults_in
from itembank.items.models import ItemVersion
from itembank.responses.batches import read_batch
from itembank.responses.models import Batch, BatchItem

MIN_KAPPA = 0.8  # the same people tested again stay well below it
MIN_CHANCE_DISAGREEMENTS = 7  # to see none of these by luck has a probability below 0.001
MIN_RECOGNISED, MIN_PATTERNS = 0.95, 20
_VALUE = ("state", "answer", "score")


def repeated_answers(
    bank: Bank, layout: Layout, answers: pl.DataFrame, index: np.ndarray
) -> np.ndarray:
    """Which are stored already. Refuses a repeat whose answers were changed.

    `index` is each answer's row in the table.
    """
    repeated = np.zeros(len(answers), bool)
    for batch, items in _candidates(bank, answers):
        stored = read_batch(batch)
        if batch.erased_at:
            stored = _recognised(answers, stored, items)
        pairs = _pairs(answers, stored, items)
        if not _is_repeat(pairs, batch):
            continue
        changed = pairs.filter(~pl.col("same"))["at"].to_numpy()
        message = _(
            "The file repeats the batch “{name}”, but with another answer in this row. Stored "
            "answers cannot change: remove the row, or give it a new attempt number."
        ).format(name=batch)
        rows = layout.table.rows.gather(np.unique(index[changed]))
        layout.faults.append(faults_in(rows, None, "changed", message))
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
    return repeated


def _candidates(bank: Bank, answers: pl.DataFrame) -> list[tuple[Batch, dict[int, int]]]:
    """Batches with the same items and days, and the item of each version in either."""
    days = answers["date"]
    overlapping = Q(pk=None)
    if days.null_count() < len(days):
        overlapping |= Q(first_date__lte=days.max(), last_date__gte=days.min())
    if days.has_nulls():  # an undated file was stored under one day
        overlapping |= Q(first_date=F("last_date"))
    batches = bank.batches.filter(overlapping)
    held = BatchItem.objects.filter(batch__in=batches).values_list("batch", "version")
    if not held:
        return []
    # After a key correction the same source ID names another version, so items are compared.
    items = dict(ItemVersion.objects.filter(item__bank=bank).values_list("pk", "item"))
    answered = {items[version] for version in answers["version"].unique()}
    sharing = {batch for batch, version in held if items[version] in answered}
    return [(batch, items) for batch in batches if batch.pk in sharing]


def _recognised(answers: pl.DataFrame, stored: pl.DataFrame, items: dict[int, int]) -> pl.DataFrame:
    """An erased batch under the file's pseudonyms, if the file has nearly all its answer patterns.

    Chance cannot do that where most patterns differ from one another. Nothing of this is kept.
    """
    item = pl.col("version").replace_strict(items).alias("item")
    days = [] if answers["date"].has_nulls() else ["date"]
    unscored = pl.when(pl.col("score").is_null()).then("answer")  # erasure drops essays' text
    row = pl.struct(item, pl.col("attempt").fill_null(1), "state", "score", unscored, *days)
    alike = answers.with_columns(item).join(stored.select(item, *days), ["item", *days], "semi")
    old, new = (
        frame.select("person", pattern=row.hash() // 2**20)
        .group_by("person")
        .sum()
        .with_columns(nth=pl.int_range(pl.len()).over("pattern"))
        for frame in (stored, alike)
    )
    found = old.join(new, ["pattern", "nth"])
    if len(found) < MIN_RECOGNISED * len(old) or old["pattern"].n_unique() < MIN_PATTERNS:
        return stored.clear()
    if 2 * old["pattern"].n_unique() < len(old):
        return stored.clear()
    return stored.join(found, "person").with_columns(person="person_right")


def _pairs(answers: pl.DataFrame, stored: pl.DataFrame, items: dict[int, int]) -> pl.DataFrame:
    """The answers with a counterpart in the batch: their place, and whether the two are equal."""
    keys = ["person", "item", "attempt"]
    item = pl.col("version").replace_strict(items).alias("item")
    new, old = (
        frame.lazy().select("person", item, pl.col("attempt").fill_null(1), "date", *_VALUE)
        for frame in (answers, stored)
    )
    pairs = new.with_row_index("at").join(old, keys)
    pairs = pairs.filter(pl.col("date").is_null() | (pl.col("date") == pl.col("date_right")))
    # One export may have raw answers and the next only scores.
    equal = [(pl.col(name) == pl.col(f"{name}_right")).fill_null(True) for name in _VALUE]
    return pairs.select("at", "item", "date", *_VALUE, same=pl.all_horizontal(equal)).collect()


def _is_repeat(pairs: pl.DataFrame, batch: Batch) -> bool:
    if pairs.is_empty():
        return False
    disagreements = len(pairs) - int(pairs["same"].sum())
    if not disagreements and (not pairs["date"].has_nulls() or len(pairs) == batch.responses):
        return True
    counts = pairs.group_by("item", *_VALUE).len()
    count = pl.col("len").cast(pl.Float64)
    by_chance = len(pairs) - counts.select((count**2 / count.sum().over("item")).sum()).item()
    return by_chance >= MIN_CHANCE_DISAGREEMENTS and disagreements <= (1 - MIN_KAPPA) * by_chance
