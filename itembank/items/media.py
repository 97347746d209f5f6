"""A bank's stored pictures."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _

from itembank import files
from itembank.banks.models import Bank
from itembank.errors import NotFound, Refusal, some
from itembank.items.models import Media
from itembank.items.pictures import Picture


@contextmanager
def adding_media(bank: Bank, pictures: Iterable[Picture]) -> Iterator[None]:
    """A transaction in which content may refer to the pictures. If it fails, they are gone."""
    with files.all_or_none() as save, transaction.atomic():
        bank.lock()
        known = set(bank.media.values_list("name", flat=True))
        new = {picture.name: picture.data for picture in pictures if picture.name not in known}
        Media.objects.bulk_create(
            Media(bank=bank, name=name, file=save(f"media/{bank.pk}/{name}", ContentFile(data)))
            for name, data in new.items()
        )
        yield


def read_media(bank: Bank, name: str) -> bytes:
    if media := bank.media.filter(name=name).first():
        return files.read(media.file)
    raise NotFound(_("The bank has no such picture."))


def require_media(bank: Bank, names: set[str]) -> None:
    if not names:
        return
    if unknown := names - set(bank.media.filter(name__in=names).values_list("name", flat=True)):
        raise Refusal(
            _("The bank lacks these pictures: {names}.").format(names=some(sorted(unknown)))
        )
