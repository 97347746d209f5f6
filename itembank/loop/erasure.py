"""Erasing who gave a batch's answers, while the bank keeps what they say about its items."""

import io
from typing import Any

import numpy as np
import polars as pl
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.analyses.models import Kind, Run
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict
from itembank.jobs.models import State
from itembank.jobs.queue import end
from itembank.responses.batches import read_batch
from itembank.responses.models import Batch


def erase_persons(actor: Actor, batch: Batch) -> dict[str, Any]:
    bank = batch.bank
    require(actor, bank, Can.MAINTAIN)
    anonymous = ContentFile(_without_persons(batch))
    with files.all_or_none() as save, transaction.atomic():
        # One that has read the batch already would store its pseudonyms again.
        end(bank.jobs.filter(kind=Kind.SCORES), State.CANCELLED)
        bank.lock()
        unerased = Batch.objects.filter(pk=batch.pk, erased_at=None)
        if not unerased.exists():
            message = _("The person data of “{name}” have been erased already.")
            raise Conflict(message.format(name=batch))
        stored = save(f"batches/{bank.pk}/erased-{batch.pk}.parquet", anonymous)
        unerased.update(file=stored, covariates=[], erased_at=timezone.now())
        scores = dict(batch.runs.exclude(persons_file="").values_list("pk", "persons_file"))
        Run.objects.filter(pk__in=scores).update(persons_file="")
        for name in (batch.file, *scores.values()):
            files.discard(name)
        erased = {"covariates": batch.covariates, "score_runs": sorted(scores)}
        audit.record(actor, bank, "erased the person data of", batch, **erased)
    return {"batch": batch.name, "persons": batch.persons, **erased}


def _without_persons(batch: Batch) -> bytes:
    """Random numbers take the pseudonyms' place, and decide the order of the persons."""
    frame = read_batch(batch)
    persons = frame["person"].unique()
    numbers = np.random.default_rng().choice(2**62, len(persons), replace=False)
    essays = [
        entry.version_id
        for entry in batch.items.select_related("version")
        if entry.version.format == "essay"
    ]
    frame = frame.with_columns(
        pl.col("person").replace_strict(persons, pl.Series(numbers, dtype=pl.UInt64)),
        pl.when(~pl.col("version").is_in(essays)).then("answer"),
    )
    buffer = io.BytesIO()
    frame.sort("person", maintain_order=True).write_parquet(buffer, statistics=False)
    return buffer.getvalue()
