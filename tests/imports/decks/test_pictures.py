"""Slide pictures show the item, never its key, and drawing them reaches nothing outside."""

import http.server
import threading

import pytest
from pptx.opc.constants import RELATIONSHIP_TYPE

from itembank.errors import Refusal
from itembank.imports.decks import read_deck, rendering
from tests.imports.decks.builder import COLOURS, IDS, Deck, bold, column, equation, opened, png, run
from tests.imports.decks.test_layouts import LAYOUTS, matrix

GREEN = '<a:solidFill><a:srgbClr val="00B050"/></a:solidFill>'


def lettered(slide, key, mark=run, after=()):
    slide.page.notes_slide.notes_text_frame.text = f"Answer: {'ABCD'[key]}"
    lines = [f"{letter}) {text}" for letter, text in zip("ABCD", COLOURS, strict=True)]
    slide.text([*(mark(t) if i == key else t for i, t in enumerate(lines)), *after], 40, 185)


def in_bold(slide, key):
    lettered(slide, key, bold)


def in_green(slide, key):
    lettered(slide, key, lambda text: run(text, children=GREEN))


def with_one_word_underlined(slide, key):
    lettered(slide, key, lambda text: run(text[:3]) + run(text[3:], 'u="sng"'))


def with_a_star(slide, key):
    lettered(slide, key, lambda text: run(text + " *"))


def with_the_answer_written_below(slide, key):
    lettered(slide, key, after=[f"Answer: {'ABCD'[key]}"])


def with_a_ring(slide, key):
    lettered(slide, key)
    slide.shape(35, 186 + 21.6 * key, 120, 26, None, "OVAL")


def with_a_tick_beside_the_square(slide, key):
    slide.options(COLOURS, key)
    slide.text("✓", 150, 185 + 40 * key, 40)


def on_a_highlighted_panel(slide, key):
    slide.shape(40, 183 + 40 * key, 400, 34, "CCFFCC")
    slide.options(COLOURS, key)


def in_a_filled_box(slide, key):
    slide.options(COLOURS, key)[key].fill.solid()


def with_a_drawing_behind_the_squares(slide, key):
    slide.options(COLOURS, key)
    slide.shape(500, 150, 200, 250, kind="OVAL")


MARKINGS = [
    *(in_bold, in_green, with_one_word_underlined, with_a_star, with_the_answer_written_below),
    *(with_a_ring, with_a_tick_beside_the_square, on_a_highlighted_panel, in_a_filled_box),
    with_a_drawing_behind_the_squares,
]


def test_no_picture_or_text_depends_on_the_key(renderer):
    deck, layouts = Deck(), [*MARKINGS, *LAYOUTS[-6:]]
    for layout in layouts:
        for key in (0, 2):
            layout(deck.question(id=None), key)
    parsed = deck.read(pictures=True)
    assert parsed.problems == []
    for layout, one, other in zip(layouts, parsed.items[::2], parsed.items[1::2], strict=True):
        assert (one.content.response.key, other.content.response.key) == (0, 2), layout
        assert one.content.html == other.content.html, layout
        assert one.content.slides and one.content.slides == other.content.slides, layout


def test_no_picture_depends_on_a_matrix_key_or_a_typed_answer(renderer):
    deck = Deck()
    for keys in ((0, 1, 0), (1, 1, 0)):
        matrix(deck, keys, id=None)
    for key in ("blue", "azure"):
        slide = deck.question(id=None, notes=f"Key: {key}")
        slide.box(text=key)
        slide.text(f"Solution: {key}", 40, 300)
    shown = [(item.content.html, item.pictures) for item in deck.read(pictures=True).items]
    assert (shown[0], shown[2]) == (shown[1], shown[3])


def test_emphasis_is_levelled_when_a_key_file_is_to_give_the_key():
    deck = Deck()
    deck.item(None, ["red", bold("green"), "blue"])
    assert deck.read().items[0].content.options == ("red", "green", "blue")


def test_emphasis_that_does_not_follow_the_key_stays():
    deck = Deck()
    deck.item(0, ["red", run("the ") + bold("green"), "blue"])
    assert deck.only().content.options[1] == "the <b>green</b>"


def test_a_ring_around_a_wrong_option_is_a_problem():
    deck = Deck()
    slide = deck.item(2)
    slide.shape(75, 185, 80, 30, None, "OVAL")
    assert deck.kinds() == ["unclear_layout"]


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
    monkeypatch.setattr(rendering, "SECONDS", 0)
    monkeypatch.setattr(rendering, "SECONDS_PER_SLIDE", 0)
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
