"""Clearing away the files of transactions that never ended, because their process was killed.

Only marked files and uploads are ever deleted, so a server that is started on the wrong database
destroys nothing.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from urllib.parse import unquote

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from itembank import files
from itembank.backups.schema import named_files
from itembank.imports.models import PendingImport
from itembank.jobs.models import UNFINISHED, Job


def stored_names(folder: str = "") -> Iterator[str]:
    """`folder` ends in a slash."""
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in names)
    for inner in folders:
        yield from stored_names(f"{folder}{inner}/")


def marked_names() -> set[str]:
    return {unquote(mark.removeprefix(files.UNSETTLED)) for mark in stored_names(files.UNSETTLED)}


def abandoned_uploads() -> set[str]:
    """Those that no job and no preview waits for."""
    stored = {name for folder in files.WAITING for name in stored_names(folder)}
    of_jobs = Job.objects.filter(state__in=UNFINISHED).values_list("uploads", flat=True)
    stored -= {name for uploads in of_jobs for _given, name in uploads}
    folders = tuple(f"{pending.folder}/" for pending in PendingImport.objects.only("token"))
    return {name for name in stored if not name.startswith(folders)}


def clear_leftovers() -> None:
    for name in filter(_is_old, abandoned_uploads()):
        default_storage.delete(name)
    if not any(_is_old(files.mark_of(name)) for name in marked_names()):
        return
    with transaction.atomic():
        if not _lock_out_writers():
            return
        named = named_files(apps.get_models())
        for name in marked_names():
            if _is_old(files.mark_of(name)):
                if name not in named:
                    default_storage.delete(name)
                default_storage.delete(files.mark_of(name))


def _is_old(name: str) -> bool:
    with suppress(FileNotFoundError):
        age = timezone.now() - default_storage.get_modified_time(name)
        return age > timedelta(seconds=settings.LEFTOVER_SECONDS)
    return False


def _lock_out_writers() -> bool:
    """However long a living transaction takes, its files are safe."""
    if connection.vendor == "sqlite":
        return True  # this transaction is the only one that may write
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [files.WRITERS_LOCK])
        return cursor.fetchone()[0]
