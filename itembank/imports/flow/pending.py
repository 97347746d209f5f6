"""An upload from its arrival until it is confirmed, discarded or a day old."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted, require
from itembank.errors import Conflict, NotFound, Refusal
from itembank.imports.flow.habits import remember
from itembank.imports.models import Kind, PendingImport
from itembank.imports.orders import name_of
from itembank.jobs.models import UNFINISHED, Job, State
from itembank.jobs.queue import Order, end, submit, too_large
from itembank.jobs.work import Work

LIFETIME = timedelta(days=1)
MAX_WAITING = 20  # of one person in one bank
_NEEDS = {Kind.ITEMS: Can.WRITE, Kind.RESPONSES: Can.MAINTAIN}


def start(
    actor: Actor, bank: Bank, kind: Kind, uploads: Sequence[File], **options: Any
) -> PendingImport:
    require(actor, bank, _NEEDS[kind])
    names = list(map(name_of, uploads))
    if sum(upload.size for upload in uploads) > settings.MAX_UPLOAD_BYTES:
        raise too_large()
    if len(set(names)) < len(names):
        raise Refusal(_("Two of the files have the same name. Rename one."))
    if bank.pending_imports.filter(user=actor.user).count() >= MAX_WAITING:
        message = _("{count} of your uploads are waiting. Import or discard one first.")
        raise Refusal(message.format(count=MAX_WAITING))
    pending = PendingImport(bank=bank, user=actor.user, kind=kind, files=names, options=options)
    with files.all_or_none() as save:
        for index, upload in enumerate(uploads):
            save(f"{pending.folder}/upload-{index}", upload)
        with transaction.atomic():
            pending.save()
            _check(actor, pending)
    return pending


def visible(actor: Actor, bank: Bank) -> QuerySet[PendingImport]:
    """A file can hold names, so someone else's is for maintainers."""
    waiting = bank.pending_imports.filter(created_at__gt=timezone.now() - LIFETIME)
    if Can.MAINTAIN in granted(actor, bank):
        return waiting
    return waiting.filter(user=actor.user, kind=Kind.ITEMS)


def find(actor: Actor, bank: Bank, pk: int) -> PendingImport:
    require(actor, bank, Can.WRITE)
    return _one(visible(actor, bank).filter(pk=pk))


@transaction.atomic
def choose(actor: Actor, pending: PendingImport, options: dict[str, Any]) -> None:
    """Makes a new preview."""
    pending = _idle(actor, pending)
    pending.options = options
    _check(actor, pending)


def describe_batch(actor: Actor, pending: PendingImport, **batch: Any) -> None:
    require(actor, pending.bank, Can.MAINTAIN)
    pending.batch = batch
    PendingImport.objects.filter(pk=pending.pk).update(batch=batch)


@transaction.atomic
def confirm(actor: Actor, pending: PendingImport, **arguments: Any) -> Job:
    pending = _idle(actor, pending)
    titles = {Kind.ITEMS: _("Import items from {files}")}
    title = titles.get(Kind(pending.kind), _("Import responses from {files}"))
    return _set_job(actor, pending, order_for(pending, f"confirm_{pending.kind}", title, arguments))


@transaction.atomic
def discard(actor: Actor, pending: PendingImport) -> None:
    _delete(find(actor, pending.bank, pending.pk))


def discard_expired() -> None:
    for pending in PendingImport.objects.filter(created_at__lte=timezone.now() - LIFETIME):
        with transaction.atomic():
            _delete(pending)


def close(pending: PendingImport) -> None:
    """Call this in the transaction that imports it."""
    remember(pending)
    _delete(pending)


def order_for(
    pending: PendingImport, kind: str, title: str, arguments: dict[str, Any] | None = None
) -> Order:
    needs = _NEEDS[Kind(pending.kind)]
    return Order(
        kind, title.format(files=pending), needs, {"pending": pending.pk, **(arguments or {})}
    )


def jobs_of(pending: PendingImport) -> QuerySet[Job]:
    """Those that are unfinished."""
    return pending.bank.jobs.filter(state__in=UNFINISHED, arguments__pending=pending.pk)


def pending_of(work: Work, *, lock: bool = False) -> PendingImport:
    found = work.bank.pending_imports.filter(pk=work.arguments["pending"])
    return _one(found.select_for_update() if lock else found)


def uploads_of(pending: PendingImport) -> list[tuple[str, bytes]]:
    paths = [f"{pending.folder}/upload-{index}" for index in range(len(pending.files))]
    if not all(map(default_storage.exists, paths)):
        raise NotFound(_("The uploaded file is no longer there. Upload it again."))
    return list(zip(pending.files, map(files.read, paths), strict=True))


def _one(found: QuerySet[PendingImport]) -> PendingImport:
    if pending := found.first():
        return pending
    raise NotFound(_("This upload is gone: it was imported, discarded or more than a day old."))


def _idle(actor: Actor, pending: PendingImport) -> PendingImport:
    pending = _one(visible(actor, pending.bank).filter(pk=pending.pk).select_for_update())
    if pending.job and not pending.job.finished:
        raise Conflict(_("The file is being read. Wait until that is done."))
    return pending


def _check(actor: Actor, pending: PendingImport) -> None:
    _set_job(actor, pending, order_for(pending, f"preview_{pending.kind}", _("Preview of {files}")))


def _set_job(actor: Actor, pending: PendingImport, order: Order) -> Job:
    pending.job = job = submit(actor, pending.bank, order)
    pending.save(update_fields=["job", "options"])
    return job


def _delete(pending: PendingImport) -> None:
    end(jobs_of(pending), State.CANCELLED)
    transaction.on_commit(partial(_delete_folder, pending.folder), robust=True)
    PendingImport.objects.filter(pk=pending.pk).delete()


def _delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)
