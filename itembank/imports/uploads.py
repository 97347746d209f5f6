"""Pictures and recordings that an author adds to a bank."""

from collections.abc import Sequence

import filetype
from django.core.files import File
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.imports.archives import load_image
from itembank.items import markup
from itembank.items.media import adding_media
from itembank.items.pictures import MediaFile, Picture

MEGABYTES = {"img": 25, "audio": 50, "video": 200}
_SAME_AS = {"m4v": "mp4"}


def upload(actor: Actor, bank: Bank, file: File) -> str:
    """The name by which content refers to the file. Its content tells its kind."""
    require(actor, bank, Can.WRITE)
    name, kind = file.name or "", filetype.guess(file.read(8192))
    file.seek(0)
    if kind is None or kind.mime.startswith("image/"):
        extension = "png"
    elif (extension := _SAME_AS.get(kind.extension, kind.extension)) not in markup.MEDIA_TYPES:
        raise Refusal(
            _(
                "{file} is no picture, and no recording that browsers play. Save sound as MP3, "
                "M4A, Ogg or WAV, and video as MP4 or WebM."
            ).format(file=name)
        )
    if extension == "mp4" and name.lower().endswith(".m4a"):  # both share one container
        extension = "m4a"
    tag = markup.tag_for(f".{extension}")
    if file.size > MEGABYTES[tag] * 2**20:
        message = _("{file} is larger than the {limit} MB that a file of its kind may have.")
        raise Refusal(message.format(file=name, limit=MEGABYTES[tag]))
    media = _picture(name, file.read()) if tag == "img" else MediaFile(file.read(), extension)
    store(actor, bank, [media])
    return media.name


def store(actor: Actor, bank: Bank, files: Sequence[MediaFile]) -> None:
    require(actor, bank, Can.WRITE)
    with adding_media(bank, files):
        names = [file.name for file in files]
        audit.record(actor, bank, "uploaded", bank.media.filter(name__in=names))


def _picture(name: str, data: bytes) -> Picture:
    image = load_image(name, data)
    if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
        raise Refusal(_("{file} is an animation. Save it as a video.").format(file=name))
    return Picture.of(image, photograph=image.format in ("JPEG", "MPO"))
