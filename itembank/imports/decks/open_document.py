"""An OpenDocument presentation, which LibreOffice turns into a PowerPoint deck."""

import io
import posixpath
import zipfile
from contextlib import closing

from django.utils.translation import gettext as _
from lxml import etree

from itembank.errors import Refusal
from itembank.imports.archives import Archive
from itembank.imports.decks.copying import is_drawable
from itembank.imports.decks.package import MAX_SLIDES, Element, append, remove, tag
from itembank.imports.decks.processes import Conversion, libreoffice

_TYPE = "application/vnd.oasis.opendocument.presentation"
_MANIFEST = "{urn:oasis:names:tc:opendocument:xmlns:manifest:1.0}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_OBJECTS = {"math": "formula", "chart": "chart"}
# Each of these can load something that is not in the file, or hold a file of any kind.
_ACTIVE = (
    *("scripts", "script", "event-listeners", "forms", "applet", "plugin", "floating-frame"),
    *("object-ole", "binary-data", "document", "font-face-src", "sound", "dde-source"),
    *("dde-connection-decls", "section-source", "table-source", "cell-range-source"),
)


def is_open_document(data: bytes) -> bool:
    return data.startswith(b"PK") and f"mimetype{_TYPE}".encode() in data[:200]


def as_pptx(name: str, data: bytes) -> bytes:
    if not libreoffice():
        message = _("{file} needs LibreOffice on the server. Save it as .pptx instead.")
        raise Refusal(message.format(file=name))
    archive = Archive(name, data)
    slides = min(len(archive.xml("content.xml").findall("{*}body/*/{*}page")), MAX_SLIDES)
    with closing(Conversion("deck.odp", _sealed(archive), slides, "pptx")) as conversion:
        if deck := conversion.result():
            return deck
    raise Refusal(_("{file} could not be converted. Save it as .pptx.").format(file=name))


def _sealed(archive: Archive) -> bytes:
    """A copy with only slides, pictures, formulas and charts, and no link that leads outside."""
    paths = [p for p in archive.names if posixpath.basename(p) in ("content.xml", "styles.xml")]
    documents = {path: archive.xml(path) for path in paths}
    others = {path: archive.read(path) for path in archive.names if path not in documents}
    files = {path: data for path, data in others.items() if is_drawable(data)}
    folders = {"": _TYPE}
    for path, root in documents.items():
        kind = _OBJECTS.get(tag(next(root.iterfind("{*}body/*"), root)))
        if kind and path.endswith("/content.xml"):
            folders[posixpath.dirname(path)] = _TYPE.replace("presentation", kind)
    for path, root in documents.items():
        if (folder := posixpath.dirname(path)) in folders:
            _cut_links(archive.name, root, folder, {*files, *folders} - {""})
            files[path] = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
    manifest = etree.Element(f"{_MANIFEST}manifest", nsmap={"manifest": _MANIFEST[1:-1]})
    types = {f"{folder}/": kind for folder, kind in folders.items()}
    types |= {path: "text/xml" if path in documents else "" for path in files}
    for path, kind in types.items():
        entry = {f"{_MANIFEST}full-path": path, f"{_MANIFEST}media-type": kind}
        append(manifest, f"{_MANIFEST}file-entry", **entry)
    files["META-INF/manifest.xml"] = etree.tostring(manifest)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for path, data in {"mimetype": _TYPE.encode(), **files}.items():
            copy.writestr(path, data)
    return buffer.getvalue()


def _cut_links(name: str, root: Element, folder: str, inside: set[str]) -> None:
    media = root.iterfind("{*}body//{*}frame/*")
    frames = {one.getparent() for one in media if tag(one) in ("image", "plugin")}
    etree.strip_elements(root, *(f"{{*}}{one}" for one in _ACTIVE), with_tail=False)
    for element in root.xpath("//*[@*[local-name()='href']]"):
        target = element.get(_LINK, "").removeprefix("./").rstrip("/")
        if ":" not in target and posixpath.join(folder, target) in inside:
            continue
        if tag(element) in ("image", "object"):
            remove(element)
        for key in list(element.attrib):
            if key.endswith("href"):
                del element.attrib[key]
    for frame in frames:
        if not any(part.get(_LINK) for part in frame) and frame.find("{*}table") is None:
            message = _(
                "{file} has a linked picture, sound or video, or a picture of a rare kind. Insert "
                "it as PNG, or save the deck as .pptx."
            )
            raise Refusal(message.format(file=name))
