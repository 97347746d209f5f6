"""The guarded ways to open what an upload holds: a zip, XML and pictures."""

import io
import posixpath
import re
import zipfile

from django.utils.translation import gettext as _
from lxml import etree
from PIL import Image, ImageOps

from itembank.errors import Refusal
from itembank.items.pictures import Picture

MAX_ENTRIES = 20_000
MAX_UNPACKED = 2**30
MAX_XML = 2**27
MAX_PIXELS = 60_000_000
PHOTOGRAPHS = ("JPEG", "MPO")
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_FILE_NAME = re.compile(r"\.(png|jpe?g|jfif|gif|bmp|tiff?|webp|svg|[ew]mf|tmp)$", re.IGNORECASE)


class Archive:
    """A zip in memory. Nothing is unpacked to disk, so no entry's name can reach a path."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except Exception as error:  # zipfile's errors share no base class
            raise Refusal(
                _("{file} is damaged or of another kind: it cannot be unpacked.").format(file=name)
            ) from error
        entries = self._zip.infolist()
        if len(entries) > MAX_ENTRIES:
            raise Refusal(
                _("{file} holds more than {limit} files. Split it.").format(
                    file=name, limit=MAX_ENTRIES
                )
            )
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED:
            raise Refusal(
                _("{file} unpacks to more than {limit} MB. Split it.").format(
                    file=name, limit=MAX_UNPACKED >> 20
                )
            )
        self._entries = {
            _normal(entry.filename): entry for entry in entries if entry.filename[-1:] != "/"
        }

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, path: str) -> bool:
        return _normal(path) in self._entries

    def read(self, path: str) -> bytes:
        if not (entry := self._entries.get(_normal(path))):
            raise Refusal(_("{file} lacks its part {path}.").format(file=self.name, path=path))
        try:
            # Only these two unpack in bounded steps, which holds an entry to its declared size.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except Exception as error:
            raise Refusal(
                _("{file}: {path} is damaged, locked or packed in an unusual way.").format(
                    file=self.name, path=path
                )
            ) from error

    def xml(self, path: str) -> etree._Element:
        return parse_xml(f"{self.name}: {path}", self.read(path))


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/")).lstrip("/")


def parse_xml(name: str, data: bytes, *, long_texts: bool = False) -> etree._Element:
    """The root element, without comments. `long_texts` admits embedded files above 10 MB."""
    if len(data) > MAX_XML:
        raise Refusal(
            _("{file} holds more than {limit} MB of XML. Split it.").format(
                file=name, limit=MAX_XML >> 20
            )
        )
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=long_texts,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise Refusal(
            _("{file} is not valid XML: {cause}").format(file=name, cause=error.msg)
        ) from error
    if next(root.iter(etree.Entity), None) is not None:
        raise Refusal(_("{file} uses XML entities, which are not read.").format(file=name))
    return root


def describes(alt: str) -> bool:
    """PowerPoint and Canvas fill in the picture's file name, which may well be "correct.png"."""
    return bool(alt) and not _FILE_NAME.search(alt)


def still_picture(name: str, data: bytes) -> Picture:
    image = load_image(name, data)
    if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
        raise Refusal(_("{file} is an animation. Save it as a video.").format(file=name))
    return Picture.of(image, photograph=image.format in PHOTOGRAPHS)


def load_image(name: str, data: bytes) -> Image.Image:
    """The pixels, upright. `image.format` still says what kind of file it was."""
    too_large = _("The picture {file} has more than {limit} million pixels.").format(
        file=name, limit=MAX_PIXELS // 10**6
    )
    try:
        image = Image.open(io.BytesIO(data), formats=_PICTURE_FORMATS)
        if image.width * image.height <= MAX_PIXELS:
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            return image
    except Image.DecompressionBombError as error:
        raise Refusal(too_large) from error
    except Exception as error:  # each of Pillow's decoders has errors of its own
        raise Refusal(
            _("The picture {file} is damaged, or is not PNG, JPEG, GIF, BMP, TIFF or WebP.").format(
                file=name
            )
        ) from error
    raise Refusal(too_large)
