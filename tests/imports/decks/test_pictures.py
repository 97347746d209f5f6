"""Slide pictures show the item, never its key, and drawing them reaches nothing outside."""

import http.server
import threading

import pytest
from pptx.opc.constants import RELATIONSHIP_TYPE

from itembank.errors import Refusal
from itembank.imports.decks import processes, read_deck
from tests.imports.decks.builder import IDS, Deck, column, equation, opened, png, run


def test_regions_lie_where_the_squares_were(renderer):
    deck = Deck()
    deck.slide().text("It is noon.", 40, 100)
    deck.item()
    item = deck.only(pictures=True)
    first, last = item.content.slides
    assert first.regions == ()
    centres = [
        (r.option, round((r.left + r.width / 2) * 960), round((r.top + r.height / 2) * 540))
        for r in last.regions
    ]
    assert centres == [(index, *point) for index, point in enumerate(column(4))]
    assert [opened(picture).size for picture in item.pictures] == [(1280, 720)] * 2


def test_hidden_and_faulty_slides_do_not_shift_the_pictures(renderer):
    alone, among = Deck(), Deck()
    among.item(id="M0021121", title="Hidden").page.element.set("show", "0")
    among.item(id="M00", options=["one"], key=0)
    for deck in (alone, among):
        deck.item()
    assert among.read(pictures=True).items[0].pictures == alone.only(pictures=True).pictures


def test_a_slide_whose_equation_cannot_be_drawn_gets_no_picture():
    deck = Deck()
    deck.item().text(run("Take ") + equation("<m:r><m:t>x</m:t></m:r>"), 600, 90, 200)
    assert deck.only(pictures=True).content.slides == ()


def test_drawing_reads_no_file_and_fetches_no_address(renderer, tmp_path):
    requests = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.client_address)

    (tmp_path / "private.png").write_bytes(png("red"))
    with http.server.HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        deck = Deck()
        slide = deck.item()
        layout = slide.page.slide_layout
        targets = (
            (tmp_path / "private.png").as_uri(),
            f"http://127.0.0.1:{server.server_port}/a.png",
        )
        for index, target in enumerate(targets):
            picture = slide.picture(png("blue"), 600 + 150 * index, 300).element
            blip = picture.find(".//{*}blip")
            (name,) = blip.attrib
            link = layout.part.relate_to(target, RELATIONSHIP_TYPE.IMAGE, is_external=True)
            blip.attrib.clear()
            blip.set(name.replace("embed", "link"), link)
            layout.shapes._spTree.append(picture)
        (picture,) = deck.only(pictures=True).pictures
        server.shutdown()
    assert requests == []
    assert (255, 0, 0) not in [colour for _count, colour in opened(picture).getcolors(10**6)]


def test_a_renderer_that_takes_too_long_is_stopped(renderer, monkeypatch):
    monkeypatch.setattr(processes, "SECONDS", 0)
    monkeypatch.setattr(processes, "SECONDS_PER_SLIDE", 0)
    deck = Deck()
    deck.item()
    with pytest.raises(Refusal, match=r"deck\.pptx: Drawing the slides took more than 0 seconds"):
        deck.read(pictures=True)


def test_progress_rises_to_the_end():
    deck, shares = Deck(), []
    deck.item()
    deck.item(id="M0021121")
    read_deck("deck.pptx", deck.data, IDS, shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
