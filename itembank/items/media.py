"""A bank's stored pictures and recordings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _

from itembank import files
from itembank.banks.models import Bank
from itembank.errors import NotFound, Refusal, some
from itembank.items.content import Content
from itembank.items.models import ItemVersion, Media, MediaUse
from itembank.items.pictures import MediaFile
from itembank.rows import insert


@contextmanager
def adding_media(bank: Bank, added: Iterable[MediaFile]) -> Iterator[None]:
    """A transaction in which content may refer to the files. If it fails, they are gone."""
    with files.all_or_none() as save, transaction.atomic():
        bank.lock()
        new = {file.name: file.data for file in added}
        for name in bank.media.filter(name__among=new).values_list("name", flat=True):
            del new[name]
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


def record_uses(bank: Bank, versions: Sequence[ItemVersion]) -> None:
    """For versions just saved. Refuses content that refers to a file which the bank lacks."""
    shown = {version.pk: version.content.media for version in versions}
    for version in versions:
        if version.stimulus:
            shown[version.pk] |= Content(tuple(version.stimulus.pages)).media
    keys = require_media(bank, set().union(*shown.values()))
    MediaUse.objects.filter(version__among=[v.pk for v in versions if v.revision > 1]).delete()
    insert(MediaUse, "version media", ((pk, keys[name]) for pk in shown for name in shown[pk]))


def require_media(bank: Bank, names: set[str]) -> dict[str, int]:
    """The key of each."""
    keys = dict(bank.media.filter(name__among=names).values_list("name", "pk"))
    if unknown := names - keys.keys():
        raise Refusal(
            _("The bank lacks these pictures or recordings: {names}.").format(
                names=some(sorted(unknown))
            )
        )
    return keys
