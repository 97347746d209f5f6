"""Files in Django's storage, which a database rollback does not take back by itself.

A file that is kept has its checksum in its name, and a row names it in a `StoredFile` column. While
a transaction adds or removes one, a mark stands in `UNSETTLED`, by which `backups.leftovers` finds
what a killed process left behind.
"""

import errno
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection, models, transaction
from django.utils.translation import gettext as _

from itembank.errors import DiskFull, Refusal

# Uploads that wait for their import keep the name they are given, and are in no backup.
WAITING = ("uploads/", "pending/")
UNSETTLED = "unsettled/"
WRITERS_LOCK = 0x1B_F11E5  # PostgreSQL's advisory lock; on SQLite, writers take turns anyway


class StoredFile(models.CharField):
    """The name of a file in storage. Backups and `verify` find files by these columns."""


class Folder(FileSystemStorage):
    """A file is on the disk, whole, before the row that names it is committed."""

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600, exist_ok=False)
        try:
            with path.open("wb") as file:
                file.writelines(content.chunks())
                file.flush()
                if file.tell():
                    os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise
        return name


@contextmanager
def all_or_none() -> Iterator[Callable[[str, File], str]]:
    """Yields a function that saves a file and returns its name in storage.

    If the block fails, what it saved is deleted.
    """
    saved: list[str] = []

    def save(name: str, file: File) -> str:
        try:
            if not name.startswith(WAITING):
                stem, suffix = os.path.splitext(name)  # noqa: PTH122 (a key, with / on any system)
                name = default_storage.get_available_name(f"{stem}.{digest(file.chunks())}{suffix}")
                _mark(name)
            saved.append(default_storage.save(name, file))
        except OSError as error:
            if is_disk_full(error):
                raise disk_full() from error
            raise
        return saved[-1]

    try:
        yield save
    except BaseException:
        for name in saved:
            _delete(name)
        raise
    for name in saved:
        after_commit(_unmark, name)


def discard(name: str) -> None:
    """Call this in the transaction after which no row names the file."""
    _mark(name)
    after_commit(_delete, name)


def after_commit(tidy: Callable[[str], None], name: str) -> None:
    """If tidying up fails, that is logged, and the commit stands."""
    transaction.on_commit(lambda: tidy(name), robust=True)


def read(name: str) -> bytes:
    try:
        with default_storage.open(name) as file:
            data = file.read()
    except FileNotFoundError as error:
        message = _("The stored file {name} is missing. Restore it from a backup.")
        raise Refusal(message.format(name=name)) from error
    if not (name.startswith(WAITING) or is_intact(name, [data])):
        message = _("The stored file {name} is damaged. Restore it from a backup.")
        raise Refusal(message.format(name=name))
    return data


def digest(chunks: Iterable[bytes]) -> str:
    running = hashlib.sha256()
    for chunk in chunks:
        running.update(chunk)
    return running.hexdigest()[:32]


def is_intact(name: str, chunks: Iterable[bytes]) -> bool:
    return digest(chunks) in re.findall(r"\.([0-9a-f]{32})\b", name)


def is_disk_full(error: Exception) -> bool:
    """As the system, SQLite or PostgreSQL reports it."""
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(error.__cause__, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(error.__cause__, "sqlstate", None) == "53100"
    )


def disk_full() -> DiskFull:
    return DiskFull(
        _("The server's disk is full, and nothing was changed. Try again once there is room.")
    )


def mark_of(name: str) -> str:
    return UNSETTLED + quote(name, safe="")


def _mark(name: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock_shared(%s)", [WRITERS_LOCK])
    _unmark(name)
    default_storage.save(mark_of(name), ContentFile(b""))


def _unmark(name: str) -> None:
    default_storage.delete(mark_of(name))


def _delete(name: str) -> None:
    default_storage.delete(name)
    _unmark(name)
