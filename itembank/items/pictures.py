"""Pictures and recordings on their way into a bank."""

import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import filetype
from django.utils.translation import gettext as _
from PIL import Image

from itembank.errors import Refusal
from itembank.items import markup

MEGABYTES = {"img": 25, "audio": 50, "video": 200}


@dataclass(frozen=True)
class MediaFile:
    data: bytes
    extension: str

    @cached_property
    def name(self) -> str:
        """Content refers to the file as `media/NAME`."""
        return f"{hashlib.sha256(self.data).hexdigest()}.{self.extension}"


class Picture(MediaFile):
    @classmethod
    def of(cls, image: Image.Image, *, photograph: bool = False) -> Self:
        """Encoded anew, so that no thumbnail or comment of the original file comes along."""
        buffer = io.BytesIO()
        pixels = image.convert("RGBA" if image.has_transparency_data and not photograph else "RGB")
        pixels.info = {}
        pixels.save(buffer, "JPEG" if photograph else "PNG", quality=92)
        return cls(buffer.getvalue(), "jpg" if photograph else "png")


def is_picture(data: bytes) -> bool:
    return bool(filetype.is_image(data[:8192]))


def recording(name: str, data: bytes) -> MediaFile:
    """Its content tells its kind, and it is stored as it is."""
    extension = filetype.guess_extension(data[:8192])
    if extension in ("mp4", "m4v"):  # one container, also for sound alone
        extension = "m4a" if name.lower().endswith(".m4a") else "mp4"
    if extension not in markup.MEDIA_TYPES or is_picture(data):
        raise Refusal(
            _(
                "An item cannot show {file}. Save a picture as PNG or JPEG, sound as MP3, M4A, Ogg "
                "or WAV, and video as MP4 or WebM."
            ).format(file=name)
        )
    check_size(name, len(data), markup.tag_for(f".{extension}"))
    return MediaFile(data, extension)


def check_size(name: str, size: int, tag: str) -> None:
    if size > MEGABYTES[tag] * 2**20:
        message = _("{file} is larger than the {limit} MB that a file of its kind may have.")
        raise Refusal(message.format(file=name, limit=MEGABYTES[tag]))
