"""Pictures and recordings on their way into a bank."""

import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from PIL import Image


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
