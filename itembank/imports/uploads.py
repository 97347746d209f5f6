"""Pictures and recordings that an author adds to a bank."""

from collections.abc import Sequence

from django.core.files import File
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.imports.archives import load_image
from itembank.items.media import adding_media
from itembank.items.pictures import MediaFile, Picture, check_size, is_picture, recording


def upload(actor: Actor, bank: Bank, file: File) -> str:
    """The name by which content refers to the file."""
    require(actor, bank, Can.WRITE)
    name = file.name or ""
    check_size(name, file.size, "video")
    data = file.read()
    media = _picture(name, data) if is_picture(data) else recording(name, data)
    store(actor, bank, [media])
    return media.name


def store(actor: Actor, bank: Bank, files: Sequence[MediaFile]) -> None:
    require(actor, bank, Can.WRITE)
    with adding_media(bank, files):
        names = [file.name for file in files]
        audit.record(actor, bank, "uploaded", bank.media.filter(name__in=names))


def _picture(name: str, data: bytes) -> Picture:
    check_size(name, len(data), "img")
    image = load_image(name, data)
    if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
        raise Refusal(_("{file} is an animation. Save it as a video.").format(file=name))
    return Picture.of(image, photograph=image.format in ("JPEG", "MPO"))
