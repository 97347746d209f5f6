"""Pictures and recordings that an author adds to a bank."""

from collections.abc import Sequence

from django.core.files import File

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.imports.archives import still_picture
from itembank.items.media import adding_media
from itembank.items.pictures import MediaFile, check_size, is_picture, recording


def upload(actor: Actor, bank: Bank, file: File) -> str:
    """The name by which content refers to the file."""
    require(actor, bank, Can.WRITE)
    name = file.name or ""
    check_size(name, file.size, "video")
    data = file.read()
    media: MediaFile
    if is_picture(data):
        check_size(name, len(data), "img")
        media = still_picture(name, data)
    else:
        media = recording(name, data)
    store(actor, bank, [media])
    return media.name


def store(actor: Actor, bank: Bank, files: Sequence[MediaFile]) -> None:
    require(actor, bank, Can.WRITE)
    with adding_media(bank, files):
        names = [file.name for file in files]
        audit.record(actor, bank, "uploaded", bank.media.filter(name__in=names))
