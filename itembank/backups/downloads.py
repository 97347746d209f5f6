"""Backups that an administrator downloads.

The pages have a job write the archive. It then waits among the uploads, where `leftovers` finds
and deletes it.
"""

import tempfile
import uuid
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts.actors import Actor
from itembank.accounts.users import require_administrator
from itembank.backups.backing_up import audited, write_archive
from itembank.banks.permissions import Can
from itembank.errors import NotFound
from itembank.jobs.models import UNFINISHED, Job, State
from itembank.jobs.queue import Order, submit
from itembank.jobs.work import Work

Download = tuple[str, IO[bytes]]  # a name and an open file


def backup_to_download(actor: Actor) -> Download:
    """Made at once. The file has no name on the server, and is gone once it is closed."""
    require_administrator(actor)
    file = tempfile.TemporaryFile(dir=settings.HOME)  # noqa: SIM115 (the response closes it)
    name = _name_of(audited(actor, write_archive(file)))
    file.seek(0)
    return name, file


def backup_jobs(actor: Actor) -> QuerySet[Job]:
    require_administrator(actor)
    return Job.objects.filter(bank=None, kind="back_up", user=actor.user)


def start_backup(actor: Actor) -> Job:
    """Or finds the one that is under way."""
    under_way = backup_jobs(actor).filter(state__in=UNFINISHED).first()
    return under_way or submit(actor, None, Order("back_up", _("Backup"), Can.MANAGE))


def run(work: Work) -> None:
    require_administrator(work.actor)
    work.report(0, _("Writing the archive"))
    with tempfile.TemporaryFile(dir=settings.HOME) as file, files.all_or_none() as save:
        summary = write_archive(file, lambda done: work.note(0.95 * done))
        work.report(0.95, _("Storing it for the download"))
        stored = save(f"uploads/{uuid.uuid4().hex}", File(file))
        with work.finishing() as result:
            result.update(summary, name=_name_of(summary), stored=stored)


def is_waiting(job: Job) -> bool:
    return job.state == State.DONE and default_storage.exists(job.result["stored"])


def fetch_backup(actor: Actor, job: Job) -> Download:
    """Only now does it count as a backup, since one that nobody fetches is deleted."""
    require_administrator(actor)
    if not is_waiting(job):
        raise NotFound(_("This backup is not ready, or has been deleted. Make a new one."))
    file = default_storage.open(job.result["stored"])
    audited(actor, job.result)
    return job.result["name"], file


def _name_of(summary: dict[str, Any]) -> str:
    flaw = "-incomplete" if summary["damaged"] else ""
    return f"itembank-{timezone.localtime():%Y-%m-%d-%H%M}{flaw}.zip"
