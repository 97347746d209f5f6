"""One question of another system, while it is being read."""

import base64
import binascii
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from urllib.parse import unquote

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.archives import still_picture
from itembank.imports.banks.remarks import Kept, Lost
from itembank.imports.facts import Parameters, SharedStimulus
from itembank.imports.parsed import Fault
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.pictures import MediaFile, Picture, recording

Files = Callable[[str], bytes | None]  # an address in the question gives a file of the upload


@dataclass
class Question:
    """A reader sets `content`, or leaves it None for a text that asks nothing."""

    placeholders: bool
    known_pictures: dict[bytes, Picture]
    files: Files = lambda address: None
    title: str = ""
    id: str | None = None
    source_id: str = ""
    content: Content | None = None
    points: float | None = None
    stimulus: SharedStimulus | None = None
    parameters: Parameters | None = None
    labels: list[str] = field(default_factory=list)
    kept: dict[str, list[str]] = field(default_factory=dict)  # for the item's origin
    remarks: set[Kept | Lost] = field(default_factory=set)
    pictures: list[MediaFile] = field(default_factory=list)

    def keep(self, kind: Kept, text: str) -> None:
        if text := markup.one_line(text):
            self.kept.setdefault(kind.name.lower(), []).append(text)
            self.remarks.add(kind)

    def label(self, kind: str, labels: list[str], separator: str = ", ") -> None:
        if labels := [label.strip() for label in labels if label.strip()]:
            self.labels += labels
            self.kept[kind] = [markup.printable(separator.join(labels))]

    def picture(self, address: str) -> Picture:
        """Only what the upload itself holds: no address is ever opened."""
        if address.startswith("data:"):
            name, data = _("an embedded picture"), from_base64(unquote(address.partition(",")[2]))
        else:
            name, data = file_name(address), self.files(address)
        if data is None:
            raise Refusal(_("The picture {name} is not in the file.").format(name=name))
        if data not in self.known_pictures:
            self.known_pictures[data] = still_picture(name, data)
        self.pictures.append(self.known_pictures[data])
        return self.known_pictures[data]

    def recording(self, address: str) -> MediaFile:
        name, data = file_name(address), self.files(address)
        if data is None:
            raise Refusal(_("The recording {name} is not in the file.").format(name=name))
        self.pictures.append(recording(name, data))
        return self.pictures[-1]

    def placeholder(self, name: str, cause: str) -> str:
        if not self.placeholders:
            remedy = _("The item can come in with a placeholder (--placeholders).")
            raise Fault("missing_media", f"{cause} {remedy}")
        self.remarks.add(Lost.MEDIA)
        return f"<b>[{escape(_('Missing: {name}').format(name=name))}]</b>"

    def missing_passage(self, name: str) -> str:
        return self.placeholder(name, _("The passage {name} is not in the file.").format(name=name))


def unsupported(what: str) -> Fault:
    return Fault(
        "unsupported", _("The bank's formats have no counterpart for {what}.").format(what=what)
    )


def file_name(address: str) -> str:
    path = unquote(address.split("?")[0]).removeprefix("@@PLUGINFILE@@/")
    return "data" if address.startswith("data:") else path[-80:]


def from_base64(text: str) -> bytes | None:
    try:
        return base64.b64decode(text)
    except (binascii.Error, ValueError):
        return None
