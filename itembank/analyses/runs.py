"""Storing runs, finding them, and telling whether they still hold."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version as version_of
from typing import Any

import msgspec
from django.core.files.base import ContentFile
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts import audit
from itembank.analyses.models import Run
from itembank.banks.models import Bank, Domain
from itembank.errors import NotFound
from itembank.items.models import ItemVersion
from itembank.jobs.work import Work
from itembank.responses.lookup import inputs_hash
from itembank.responses.models import Batch
from itembank.reviews.models import Task
from itembank.reviews.tasks import open_tasks

Row = dict[str, Any]


class Source:
    """The data of a run. Make it before reading them: a key corrected meanwhile then shows."""

    def __init__(self, batches: Sequence[Batch], domain: Domain | None) -> None:
        self.batches, self.domain = batches, domain
        self.started_at = timezone.now()
        self.inputs_hash = inputs_hash(batches, domain) if batches else ""


@dataclass(frozen=True)
class Findings:
    """`details["charts"]` holds what only charts need."""

    summary: Row
    details: Row
    tasks: Sequence[Task] = field(default_factory=list)
    persons: bytes = b""


@contextmanager
def storing(work: Work, source: Source, findings: Findings) -> Iterator[tuple[Run, Row]]:
    """Ends the job with a new run. Yields it and the job's result, inside the transaction."""
    stem = f"runs/{work.bank.pk}/{uuid.uuid4().hex}"
    details = ContentFile(_encode(findings.details))
    with files.all_or_none() as save, work.finishing() as result:
        run = work.bank.runs.create(
            domain=source.domain,
            kind=work.job.kind,
            title=work.job.title,
            inputs_hash=source.inputs_hash,
            settings=work.arguments,
            rules=msgspec.to_builtins(work.bank.rules),
            software={name: version_of(name) for name in ("itembank", "numpy", "scipy")},
            summary=msgspec.json.decode(_encode(findings.summary)),
            file=save(f"{stem}.json", details),
            persons_file=(
                save(f"{stem}.parquet", ContentFile(findings.persons)) if findings.persons else ""
            ),
            user=work.actor.user,
            started_at=source.started_at,
        )
        run.batches.set(source.batches)
        for task in findings.tasks:
            task.details["run"] = run.pk
        open_tasks(findings.tasks)
        audit.record(work.actor, work.bank, "ran", run)
        result.update(run.summary, run=run.pk)
        yield run, result


def store(work: Work, source: Source, findings: Findings) -> None:
    with storing(work, source, findings):
        pass


def naming(version: ItemVersion) -> Row:
    """How each row of a run names its item."""
    return {
        "id": version.structured_id,
        "source_id": version.item.source_id or None,
        "title": version.title,
    }


def find_run(bank: Bank, number: int, *kinds: str) -> Run:
    runs = bank.runs.filter(kind__in=kinds) if kinds else bank.runs.all()
    if run := runs.filter(pk=number).first():
        return run
    raise NotFound(_("The bank has no such run with the number {number}.").format(number=number))


def listed_runs(bank: Bank) -> QuerySet[Run]:
    return bank.runs.select_related("domain").prefetch_related("batches")


def is_stale(run: Run) -> bool:
    """Whether its answers would be scored differently today."""
    batches = list(run.batches.all())
    return bool(batches) and inputs_hash(batches, run.domain) != run.inputs_hash


def stale_among(runs: Iterable[Run], bank: Bank) -> set[int]:
    """For lists. Only runs from before a correction or a change of rule are looked into."""
    corrections = ItemVersion.objects.filter(item__bank=bank).exclude(edition=F("number"))
    last = corrections.order_by("created_at").values_list("created_at", flat=True).last()
    seconds = bank.rules.omission_seconds
    verdicts: dict[str, bool] = {}
    stale = set()
    for run in runs:
        if (last and last >= run.started_at) or run.rules["omission_seconds"] != seconds:
            if run.inputs_hash not in verdicts:
                verdicts[run.inputs_hash] = is_stale(run)
            if verdicts[run.inputs_hash]:
                stale.add(run.pk)
    return stale


def _encode(value: Any) -> bytes:
    """NaN and infinity become null. The hook takes numpy's numbers."""
    return msgspec.json.encode(value, enc_hook=lambda number: number.tolist())
