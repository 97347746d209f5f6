"""The file of a run's scores. Persons' IDs go into it on the way out, and are never stored."""

from collections.abc import Sequence

import polars as pl
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.analyses.adoption import flaw
from itembank.analyses.models import Run
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.responses.batches import hash_persons, scan_batch
from itembank.responses.models import Batch
from itembank.spreadsheets import inert


def download_scores(actor: Actor, run: Run, identifiers: Sequence[str] = ()) -> tuple[str, bytes]:
    """The file's name and bytes. `person` holds the ID of those who are among `identifiers`."""
    require(actor, run.bank, Can.MAINTAIN)
    if not run.persons_file:
        raise Refusal(_("These scores were erased with the person data of one of their batches."))
    if why := flaw(run):
        raise Refusal(why)
    table = pl.read_parquet(files.read(run.persons_file)).rename({"person": "pseudonym"})
    given = list(dict.fromkeys(identifiers))
    known = pl.DataFrame(
        [
            pl.Series("person", map(inert, given), pl.String),
            hash_persons(run.bank, given).alias("pseudonym"),
        ]
    )
    table = table.join(known.with_row_index(), "pseudonym", how="left", maintain_order="left")
    named = table["person"].count()
    if given and not named:
        raise _strangers()
    batches = {name: inert(name) for name in table["batch"].unique()}
    table = table.sort("index", nulls_last=True, maintain_order=True).select(
        *(["person"] if given else []),
        pl.format("p{}", "pseudonym").alias("pseudonym"),  # a spreadsheet would round a number
        pl.col("batch").replace(batches),
        pl.exclude("index", "person", "pseudonym", "batch"),
    )
    audit.record(actor, run.bank, "downloaded", run, persons=len(table), identified=named)
    return f"{run.bank.slug}-scores-{run.pk}.csv", table.write_csv(null_value="").encode()


def require_any_in(batches: Sequence[Batch], identifiers: Sequence[str]) -> None:
    """For a caller that has the list before the scores, and can refuse before any work."""
    hashes = hash_persons(batches[0].bank, identifiers).implode()
    listed = pl.col("person").is_in(hashes).any()
    if not any(scan_batch(batch).select(listed).collect().item() for batch in batches):
        raise _strangers()


def _strangers() -> Refusal:
    return Refusal(
        _("None of these IDs is in the batches. Give them as the file of responses had them.")
    )
