"""A bank's stored pictures and recordings."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _

from itembank import files
from itembank.banks.models import Bank
from itembank.errors import NotFound, Refusal, some
from itembank.items.models import Media
from itembank.items.pictures import MediaFile


@contextmanager
def adding_media(bank: Bank, added: Iterable[MediaFile]) -> Iterator[None]:
    """A transaction in which content may refer to the files. If it fails, they are gone."""
    with files.all_or_none() as save, transaction.atomic():
        bank.lock()
        known = set(bank.media.values_list("name", flat=True))
        new = {file.name: file.data for file in added if file.name not in known}
        Media.objects.bulk_create(
            Media(bank=bank, name=name, file=save(f"media/{bank.pk}/{name}", ContentFile(data)))
            for name, data in new.items()
        )
        yield


def find_media(bank: Bank, name: str) -> Media:
    if media := bank.media.filter(name=name).first():
        return media
    raise NotFound(_("The bank has no such picture or recording."))


def read_media(bank: Bank, name: str) -> bytes:
    return files.read(find_media(bank, name).file)


def require_media(bank: Bank, names: set[str]) -> None:
    if not names:
        return
    if unknown := names - set(bank.media.filter(name__in=names).values_list("name", flat=True)):
        raise Refusal(
            _("The bank lacks these pictures or recordings: {names}.").format(
                names=some(sorted(unknown))
            )
        )
