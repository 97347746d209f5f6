"""The empty deck that items are written into."""

import io
from collections import Counter
from typing import IO, Any

import pptx
from pptx.opc.packuri import PackURI
from pptx.package import Package
from pptx.parts.image import Image, ImagePart

from itembank.imports.decks.canvas import emus
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import find

PAGE = Box(0, 0, 960, 540)
_TITLE = Box(40, 22, 760, 72)


class _CountingPackage(Package):
    """python-pptx searches the whole deck for each picture and page of notes that is added."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._numbers = Counter({"/ppt/theme/theme%d.xml": 1})  # the slide master's
        self._images: dict[str, ImagePart] = {}

    def next_partname(self, tmpl: str) -> PackURI:
        self._numbers[tmpl] += 1
        return PackURI(tmpl % self._numbers[tmpl])

    def next_image_partname(self, ext: str) -> PackURI:
        return PackURI(f"/ppt/media/image{len(self._images) + 1}.{ext}")

    def get_or_add_image_part(self, image_file: str | IO[bytes]) -> ImagePart:
        image = Image.from_file(image_file)
        digest = str(image.sha1)
        if digest not in self._images:
            self._images[digest] = ImagePart.new(self, image)
        return self._images[digest]


def new_deck() -> Any:
    package = _CountingPackage.open(io.BytesIO(saved(pptx.Presentation())))
    deck: Any = package.main_document_part.presentation
    stretch = PAGE.width / deck.slide_width.pt
    deck.slide_width, deck.slide_height = emus(PAGE)[2:]
    find(deck.element, "sldSz").attrib.pop("type", None)
    for page in (deck.slide_master, *deck.slide_layouts):
        for frame in page.element.iterfind(".//{*}spPr/{*}xfrm"):
            for element, name in ((find(frame, "off"), "x"), (find(frame, "ext"), "cx")):
                element.set(name, str(round(int(element.get(name)) * stretch)))
    style = find(deck.slide_master.element, "txStyles/titleStyle/lvl1pPr")
    style.set("algn", "l")
    find(style, "defRPr").attrib.update({"sz": "2800", "b": "1"})
    title = deck.slide_master.placeholders[0]
    title.left, title.top, title.width, title.height = emus(_TITLE)
    properties = deck.core_properties
    properties.title = properties.author = properties.last_modified_by = properties.comments = ""
    return deck


def saved(deck: Any) -> bytes:
    buffer = io.BytesIO()
    deck.save(buffer)
    return buffer.getvalue()
