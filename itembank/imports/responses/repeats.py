"""Cumulative exports: answers that an earlier batch holds are left out.

Files reuse person numbers, so equal identifiers prove nothing. A file repeats a batch if, where
person, item, attempt and day are the same, the answers agree far beyond chance.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl
from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.imports.responses.layout import Layout
from itembank.imports.tables.table import fault, faults_in
from itembank.items.models import ItemVersion
from itembank.responses.batches import scan_batch
from itembank.responses.models import Batch, BatchItem

MIN_KAPPA = 0.8  # the same people tested again stay well below it
MIN_CHANCE_DISAGREEMENTS = 7  # to see none of these by luck has a probability below 0.001
MIN_RECOGNISED, MIN_PATTERNS = 0.95, 20
_VALUE = ("state", "answer", "score")


def repeated_answers(
    bank: Bank,
    layout: Layout,
    answers: pl.DataFrame,
    index: np.ndarray,
    versions: Mapping[int, ItemVersion],
) -> np.ndarray:
    """Which are stored already. Refuses a repeat whose answers were changed.

    `index` is each answer's row in the table.
    """
    repeated = np.zeros(len(answers), bool)
    # After a key correction the same source ID names another version, so items are compared.
    items = {pk: version.item_id for pk, version in versions.items()}
    if not (batches := _candidates(bank, answers["date"], set(items.values()))):
        return repeated
    items |= dict(ItemVersion.objects.filter(item__among=items.values()).values_list("pk", "item"))
    new = _comparable(answers.lazy(), items).with_row_index("at").collect()
    persons = new["person"].unique().implode()
    for batch in batches:
        stored = _comparable(scan_batch(batch), items)
        if batch.erased_at:
            old = _recognised(new, stored.collect())
        else:
            old = stored.filter(pl.col("person").is_in(persons)).collect()
        if old.is_empty():
            continue
        pairs = _pairs(new, old)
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
            _("the batch “{name}” holds their {count} answers").format(count=len(at), name=batch),
        )
        if repeated.all() and not len(changed):
            message = _("Every answer is stored already, the last in the batch “{name}”.")
            layout.faults.append(fault(None, None, "repeated", message.format(name=batch)))
            break
    layout.table.refuse(layout.faults)
    return repeated


def _candidates(bank: Bank, days: pl.Series, items: set[int]) -> list[Batch]:
    """Batches with the same items and days."""
    overlapping = Q(pk=None)
    if days.null_count() < len(days):
        overlapping |= Q(first_date__lte=days.max(), last_date__gte=days.min())
    if days.has_nulls():  # an undated file was stored under one day
        overlapping |= Q(first_date=F("last_date"))
    sharing = BatchItem.objects.filter(batch=OuterRef("pk"), version__item__among=items)
    return list(bank.batches.filter(overlapping, Exists(sharing)))


def _comparable(frame: pl.LazyFrame, items: dict[int, int]) -> pl.LazyFrame:
    """`item` is empty for the versions that `items` lacks."""
    item = pl.col("version").replace_strict(items, default=None, return_dtype=pl.Int64)
    attempt = pl.col("attempt").fill_null(1)
    return frame.select("person", item.alias("item"), attempt, "date", *_VALUE)


def _recognised(answers: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """An erased batch under the file's pseudonyms, if the file has nearly all its answer patterns.

    Chance cannot do that where most patterns differ from one another. Nothing of this is kept.
    """
    days = [] if answers["date"].has_nulls() else ["date"]
    unscored = pl.when(pl.col("score").is_null()).then("answer")  # erasure drops essays' text
    row = pl.struct("item", "attempt", "state", "score", unscored, *days)
    alike = answers.join(stored.select("item", *days), ["item", *days], "semi")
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


def _pairs(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    """The answers with a counterpart in the batch: their place, and whether the two are equal."""
    pairs = new.lazy().join(old.lazy(), ["person", "item", "attempt"])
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
