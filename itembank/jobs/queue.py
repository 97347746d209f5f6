"""Submitting, cancelling and recovering jobs."""

import logging
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.users import require_administrator
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted, require
from itembank.errors import Conflict, Refusal
from itembank.jobs.models import UNFINISHED, Job, State

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
SILENCE = timedelta(seconds=settings.JOB_SILENCE_SECONDS)
QUEUES = ("imports", "analyses")  # apart, so that no long analysis holds up an import


@dataclass(frozen=True)
class Order:
    """What a job is to do. `kind` is a key of the setting JOB_HANDLERS; `arguments` is JSON."""

    kind: str
    title: str
    needs: Can
    arguments: dict[str, Any] = field(default_factory=dict)
    uploads: Sequence[File] = ()


def submit(actor: Actor, bank: Bank | None, order: Order, *, foreground: bool = False) -> Job:
    """A worker takes the job once the transaction commits, unless the caller runs it itself."""
    _require(actor, bank, order.needs)
    if sum(upload.size for upload in order.uploads) > settings.MAX_UPLOAD_BYTES:
        raise too_large()
    with files.all_or_none() as save:
        uploads = [
            [PurePath(str(upload.name)).name, save(f"uploads/{uuid.uuid4().hex}", upload)]
            for upload in order.uploads
        ]
        job = Job.objects.create(
            bank=bank,
            user=actor.user,
            kind=order.kind,
            title=order.title,
            arguments=order.arguments,
            uploads=uploads,
            foreground=foreground,
        )
    if not foreground:
        transaction.on_commit(lambda: _send(job.pk, job.kind), robust=True)
    return job


def too_large() -> Refusal:
    message = _("One import can take {limit} MB at most. Split the file, or gzip a table.")
    return Refusal(message.format(limit=settings.MAX_UPLOAD_BYTES // 2**20))


def visible_jobs(actor: Actor, bank: Bank) -> QuerySet[Job]:
    """A report can quote the file that it is about, so others' jobs are for maintainers."""
    everyone = Can.MAINTAIN in granted(actor, bank)
    return bank.jobs.all() if everyone else bank.jobs.filter(user=actor.user)


def listed_jobs(actor: Actor, bank: Bank) -> QuerySet[Job]:
    """Without what can name each item of a bank."""
    return visible_jobs(actor, bank).defer("arguments", "result")


@transaction.atomic
def cancel(actor: Actor, job: Job) -> None:
    _require(actor, job.bank, Can.VIEW if job.user == actor.user else Can.MAINTAIN)
    if not end(Job.objects.filter(pk=job.pk), State.CANCELLED):
        raise Conflict(_("The job has ended already."))
    audit.record(actor, job.bank, "cancelled", job)


def end(jobs: QuerySet[Job], state: State, **fields: Any) -> bool:
    """Ends those of `jobs` that are unfinished. Their uploads go: they can hold people's names."""
    with transaction.atomic():
        ending = list(jobs.filter(state__in=UNFINISHED).select_for_update())
        Job.objects.filter(pk__in=[job.pk for job in ending]).update(
            state=state, finished_at=timezone.now(), **fields
        )
        for job in ending:
            for _given, stored in job.uploads:
                files.after_commit(default_storage.delete, stored)
    return bool(ending)


def recover(*, restarted: bool = False) -> None:
    """Sends again what a dead worker or a lost message left behind.

    `restarted` says that the only worker has just started, so nothing can still be running.
    """
    now = timezone.now()
    unfinished = Job.objects.filter(state__in=UNFINISHED)
    silent = unfinished.filter(heartbeat_at__lt=now - SILENCE)
    end(silent.filter(foreground=True), State.FAILED, error=_("The command was interrupted."))
    lost = (unfinished if restarted else silent).filter(foreground=False)
    end(
        lost.filter(attempts__gte=MAX_ATTEMPTS),
        State.FAILED,
        error=_("The job was interrupted {count} times and has been given up.").format(
            count=MAX_ATTEMPTS
        ),
    )
    for pk, kind in list(lost.order_by("pk").values_list("pk", "kind")):
        if lost.filter(pk=pk).update(state=State.QUEUED, heartbeat_at=now):
            _send(pk, kind)


def _require(actor: Actor, bank: Bank | None, can: Can) -> None:
    if bank:
        require(actor, bank, can)
    else:
        require_administrator(actor)


def _send(pk: int, kind: str) -> None:
    from kombu.exceptions import OperationalError

    from itembank.celery import app

    queue = "imports" if kind in settings.IMPORT_JOBS else "analyses"
    try:
        app.send_task("itembank.run_job", [pk], queue=queue)
    except OperationalError:
        logger.warning("The broker cannot be reached. Job %s will be sent again later.", pk)
