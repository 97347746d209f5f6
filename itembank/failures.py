"""Errors of the database, the disk and the storage, in words that a user can act on."""

from django.conf import settings
from django.db import DataError
from django.utils.translation import gettext as _

from itembank import files
from itembank.errors import Refusal, Unavailable


def as_refusal(error: Exception) -> Refusal | None:
    """None for a fault of the program. No message quotes the error, which may hold a secret."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, DataError):
        return Refusal(_("A text is too long, or a number too large, to be stored."))
    if files.is_disk_full(error):
        return files.disk_full()
    if isinstance(error, MemoryError):
        return Unavailable(_("The server has run out of memory, and nothing was changed."))
    if getattr(error.__cause__, "sqlite_errorname", None) == "SQLITE_BUSY":
        return Unavailable(_("The database is busy with a long change. Try again in a minute."))
    if settings.S3_BUCKET and isinstance(error, _bucket_errors()):
        return Unavailable(_("The bucket that holds the files cannot be reached, or refuses."))
    return None


def _bucket_errors() -> tuple[type[Exception], ...]:
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    return Boto3Error, BotoCoreError, ClientError
