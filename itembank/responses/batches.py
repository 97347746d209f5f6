"""Storing a batch of answers, and reading it back as it was stored."""

import hashlib
import io
from collections.abc import Container, Iterable, Mapping
from datetime import date
from typing import Any

import numpy as np
import polars as pl
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _

from itembank import files, rows
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, Refusal
from itembank.items.models import ItemVersion
from itembank.items.versions import freeze
from itembank.responses.models import Batch, BatchItem

STATE = pl.Enum(["answered", "omitted", "not_reached"])
# One row for each item presented, a person's rows in the order given. An answer has `answer` or,
# if it arrived already scored, `score`. A file leaves out the columns that would be empty.
COLUMNS: dict[str, Any] = {
    "person": pl.UInt64,
    "version": pl.Int64,
    "state": STATE,
    "answer": pl.String,
    "score": pl.Int8,
    "position": pl.Int32,
    "seconds": pl.Float32,
    "date": pl.Date,
    "attempt": pl.Int32,
}
COVARIATE = "covariate:"  # the prefix of further columns, which hold text


def hash_persons(bank: Bank, identifiers: Iterable[str]) -> pl.Series:
    return pl.Series("person", _digests(identifiers, bytes.fromhex(bank.person_key)))


def _digests(texts: Iterable[str], key: bytes = b"") -> np.ndarray:
    keyed = hashlib.blake2b(key=key, digest_size=8)
    digests = bytearray()
    for text in texts:
        digest = keyed.copy()
        digest.update(text.encode())
        digests += digest.digest()
    return np.frombuffer(digests, ">u8").astype(np.uint64)


def stored_form(answers: pl.DataFrame) -> pl.DataFrame:
    """All of `COLUMNS` in their types, then the covariates. Persons are hashed already."""
    covariates = (name for name in answers.columns if name.startswith(COVARIATE))
    return answers.select(*_typed(COLUMNS, answers.columns), *covariates)


def _typed(columns: Mapping[str, Any], present: Container[str]) -> list[pl.Expr]:
    return [
        (pl.col(name) if name in present else pl.lit(None)).cast(kind).alias(name)
        for name, kind in columns.items()
    ]


def fingerprint_of(frame: pl.DataFrame) -> str:
    """The same for the same answers in any order: the sum of the rows, each mixed by SplitMix64.

    polars' own hashes change with its version.
    """
    texts = frame["answer"].drop_nulls().unique()
    number = {name: pl.col(name).to_physical().cast(pl.Int64) for name in COLUMNS}
    parts = {
        "version": number["version"],
        "state": number["state"],
        "score": number["score"] + 1,
        "date": number["date"] + 2**30,
        "attempt": number["attempt"] - 1,
        "answer": pl.col("answer").replace_strict(texts, pl.Series(_digests(texts))),
    }
    row = pl.col("person")
    for (name, part), weight in zip(parts.items(), _digests(parts) | 1, strict=True):
        if frame[name].count():
            row += part.fill_null(0).reinterpret(signed=False) * weight
    mixed = frame.lazy().select(row=row)
    row = pl.col("row")
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = mixed.select((row ^ (row // 2**shift)) * np.uint64(factor))
    halves = mixed.select(high=(row // 2**32).sum(), low=(row % 2**32).sum())
    return "{:016x}{:016x}".format(*halves.collect(engine="streaming").row(0))


class PreparedBatch:
    """Checked answers as a file. Making one is the slow part, and needs no transaction.

    `frame` is in `stored_form`. `versions` are the versions that it names, by ID. Undated answers
    take `day`. `fingerprint` is that of the whole file, where only its new answers are stored.
    """

    def __init__(
        self,
        frame: pl.DataFrame,
        versions: Mapping[int, ItemVersion],
        day: date,
        fingerprint: str,
        persons: int,
    ) -> None:
        covariates = frame.columns[len(COLUMNS) :]
        self.fingerprint = fingerprint
        frame = frame.with_columns(pl.col("date").fill_null(day))
        buffer = io.BytesIO()
        filled = [column.name for column in frame if column.count() or column.name in covariates]
        stored = frame.lazy().select(filled).cast(dict.fromkeys(covariates, pl.String))
        stored.sink_parquet(buffer, statistics=False)
        self.data = buffer.getvalue()
        counts = np.bincount(frame["version"].to_numpy())
        self.counts = {versions[pk]: int(counts[pk]) for pk in np.flatnonzero(counts).tolist()}
        self.fields = {
            "checksum": hashlib.sha256(self.data).hexdigest(),
            "persons": persons,
            "responses": len(frame),
            "first_date": frame["date"].min(),
            "last_date": frame["date"].max(),
            "has_positions": "position" in filled,
            "covariates": [name.removeprefix(COVARIATE) for name in covariates],
        }


def store_batch(
    actor: Actor, bank: Bank, prepared: PreparedBatch, name: str, *, timed_paper: bool = False
) -> tuple[Batch, bool]:
    """The batch, and whether it is new. The same answers are never stored twice."""
    with files.all_or_none() as save, transaction.atomic():
        require(actor, bank, Can.MAINTAIN)
        bank.lock()
        if same := bank.batches.filter(fingerprint=prepared.fingerprint).first():
            return same, False
        if not 0 < len(name) <= 200:
            raise Refusal(_("A batch needs a name of up to 200 characters."))
        if bank.batches.filter(name=name).exists():
            raise Conflict(
                _("Another batch is named “{name}” already. Choose a new name.").format(name=name)
            )
        freeze(prepared.counts)
        batch = bank.batches.create(
            name=name,
            file=save(
                f"batches/{bank.pk}/{prepared.fingerprint[:32]}.parquet", ContentFile(prepared.data)
            ),
            fingerprint=prepared.fingerprint,
            timed_paper=timed_paper,
            user=actor.user,
            **prepared.fields,
        )
        counts = ((version.pk, count) for version, count in prepared.counts.items())
        rows.insert(BatchItem, "version responses", counts, batch=batch)
        audit.record(actor, bank, "imported", batch)
    return batch, True


def read_batch(batch: Batch, covariates: Iterable[str] = ()) -> pl.DataFrame:
    return scan_batch(batch, covariates).collect()


def scan_batch(batch: Batch, covariates: Iterable[str] = ()) -> pl.LazyFrame:
    """A covariate that the batch lacks comes back empty."""
    stored = pl.scan_parquet(files.read(batch.file))
    wanted = COLUMNS | {COVARIATE + name: pl.String for name in covariates}
    return stored.select(_typed(wanted, stored.collect_schema()))
