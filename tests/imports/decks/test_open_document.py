"""An .odp file is converted, without anything in it that leads outside."""

import io
import re
import zipfile
from contextlib import closing

import pytest

from itembank.errors import Refusal
from itembank.imports.archives import Archive
from itembank.imports.decks import open_document
from itembank.imports.decks.processes import Conversion
from tests.imports.decks.builder import COLOURS, Deck, opened, png, read

NAMES = (
    'xmlns="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'xmlns:x="http://www.w3.org/1999/xlink"'
)


def odp(page, **files):
    body = f"<body><presentation><page>{page}</page></presentation></body>"
    content = f"<document-content {NAMES}>{body}</document-content>"
    parts = {"mimetype": "application/vnd.oasis.opendocument.presentation", "content.xml": content}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in (parts | files).items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.libreoffice
def test_an_open_document_gives_the_same_item():
    deck = Deck()
    deck.item(notes="Subdomain: 1").picture(png("teal"), 600, 200)
    with closing(Conversion("deck.pptx", deck.data, 1, "odp")) as conversion:
        parsed = read(conversion.result())
    (item,) = parsed.items
    assert (item.id, item.content.options, item.content.response.key) == ("M0011121", COLOURS, 2)
    assert (item.facts.subdomain, opened(item.pictures[0]).getpixel((9, 9))) == ("1", (0, 128, 128))
    assert "converted" in parsed.notes[0]


def test_without_libreoffice_it_is_refused_with_a_remedy():
    with pytest.raises(Refusal, match=r"Save it as \.pptx"):
        read(odp(""))


def test_the_converter_gets_no_link_script_or_file_of_another_kind():
    page = """<frame><image x:href="svg"/><image x:href="png"/></frame><a x:href="../other.odp"/>
        <script x:href="png"/><section-source x:href="secret.txt"/>"""
    data = odp(page, png=png("red"), svg='<svg><image href="secret.png"/></svg>')
    copy = Archive("", open_document._sealed(Archive("", data)))
    assert sorted(copy.names) == ["META-INF/manifest.xml", "content.xml", "mimetype", "png"]
    assert re.findall(rb'href="([^"]*)"', copy.read("content.xml")) == [b"png"]


def test_a_linked_picture_is_not_lost_in_silence():
    with pytest.raises(Refusal, match="linked picture"):
        open_document._sealed(Archive("", odp('<frame><image x:href="../a.png"/></frame>')))
