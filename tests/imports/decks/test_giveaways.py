"""Whatever an author did to mark the key, neither the content nor a picture shows it."""

import pytest
from pptx.dml.color import RGBColor
from pptx.oxml import parse_xml
from pptx.util import Pt

from tests.imports.decks.builder import COLOURS, DARK, NAMESPACES, Deck, bold, column, png, run
from tests.imports.decks.layouts import LAYOUTS, matrix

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


def in_another_font_and_capitals(slide, key):
    lettered(slide, key, lambda text: run(text, 'cap="all"', '<a:latin typeface="Courier New"/>'))


def with_a_bold_and_starred_letter(slide, key):
    lettered(slide, key, lambda text: bold("*" + text[:2]) + run(text[2:]))


def with_a_word_after_it(slide, key):
    lettered(slide, key, lambda text: run(text + " <-- correct"))


def with_a_sentence_below(slide, key):
    lettered(slide, key)
    slide.text(f"The correct answer is {'ABCD'[key]}.", 40, 400)


def with_crosses_at_the_others(slide, key):
    slide.options([text + " ✗" * (i != key) for i, text in enumerate(COLOURS)], key)


def with_a_filled_ballot_box(slide, key):
    slide.options([f"{'○●'[i == key]} {text}" for i, text in enumerate(COLOURS)], key)


def with_a_tick_as_its_bullet(slide, key):
    bullet = '<a:pPr marL="285750" indent="-285750"><a:buChar char="✓"/></a:pPr>'
    slide.options([bullet * (i == key) + run(text) for i, text in enumerate(COLOURS)], key)


def with_a_line_drawn_under_it(slide, key):
    slide.options(COLOURS, key)
    slide.line(80, 213 + 40 * key, 120, 213 + 40 * key)


def with_a_larger_square(slide, key):
    slide.options(COLOURS, ())
    slide.shape(49, 189 + 40 * key, 22, 22, DARK)


def on_a_tile_with_a_thick_edge(slide, key):
    slide.page.notes_slide.notes_text_frame.text = f"Answer: {'ABCD'[key]}"
    for index, text in enumerate(COLOURS):
        tile = slide.shape(
            40, 180 + 70 * index, 400, 60, kind="OVAL", text=f"{'ABCD'[index]}) {text}"
        )
        if index == key:
            tile.line.width = Pt(6)


def with_a_green_badge(slide, key):
    slide.page.notes_slide.notes_text_frame.text = f"Answer: {'ABCD'[key]}"
    for index, text in enumerate(COLOURS):
        colour = "00B050" if index == key else "4472C4"
        slide.shape(45, 185 + 40 * index, 30, 30, colour, "OVAL", "ABCD"[index])
        slide.text(text, 85, 185 + 40 * index)


def with_a_shaded_cell_and_an_x(slide, key):
    rows = [["", text, "X" * (index == key)] for index, text in enumerate(COLOURS)]
    fill = slide.table(rows, 42, 182, [36, 300, 60], 40).cell(key, 0).fill
    fill.solid()
    fill.fore_color.rgb = RGBColor(0, 200, 0)
    slide.squares(column(4, top=202), key)


def pictures(slide, key):
    slide.squares([(110 + 200 * index, 340) for index in range(4)], key)
    return [slide.picture(png(colour), 60 + 200 * i, 200) for i, colour in enumerate(COLOURS)]


def in_its_description(slide, key):
    pictures(slide, key)[key].element.find("*/{*}cNvPr").set("descr", "The correct answer")


MARKINGS = [
    *(in_another_font_and_capitals, with_a_bold_and_starred_letter, with_a_word_after_it),
    *(with_a_sentence_below, with_crosses_at_the_others, with_a_tick_as_its_bullet),
    *(with_a_line_drawn_under_it, with_a_larger_square, on_a_tile_with_a_thick_edge),
    *(with_a_green_badge, with_a_shaded_cell_and_an_x, in_its_description),
    with_a_filled_ballot_box,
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


def coming_in(slide):
    shape = slide.text("Short waves are scattered most.", 40, 400)
    timing = f"""<timing xmlns="{slide.page.element.nsmap["p"]}" {NAMESPACES}><tnLst><par>
        <cTn presetClass="entr" nodeType="clickEffect"><spTgt spid="{shape.shape_id}"/></cTn>
        </par></tnLst></timing>"""
    slide.page.element.append(parse_xml(timing))


@pytest.mark.parametrize(
    "add",
    [
        coming_in,
        lambda slide: slide.text("Explanation: short waves are scattered most.", 40, 400),
        lambda slide: slide.shape(650, 380, 200, 90, "FFC000", "OVAL", "Ans: C"),
        lambda slide: slide.table([["Key", "C"], ["Points", "1"]], 650, 400, [100, 100]),
        lambda slide: slide.text("← this one", 160, 265),
        lambda slide: slide.shape(400, 255, 160, 50, "FF0000", "LEFT_ARROW"),
        lambda slide: slide.text("C", 900, 500, 40),
        lambda slide: setattr(slide.shapes.title, "text", "Colours (Answer: C)"),
    ],
)
def test_words_that_give_the_key_and_cannot_be_removed_are_a_problem(add):
    deck = Deck()
    add(deck.item(2))
    (problem,) = deck.read().problems
    assert "may show the key" in problem.message


@pytest.mark.parametrize("text", ["Tom says the answer is C.", "Key: a dot stands for 5 cars"])
def test_a_text_may_speak_of_answers_and_keys(text):
    deck = Deck()
    deck.item(2).text(text, 600, 90, 300)
    assert text in deck.only().content.text


def test_a_ring_around_the_right_picture_is_a_problem():
    deck = Deck()
    slide = deck.question()
    pictures(slide, 2)
    slide.shape(450, 190, 120, 120, None, "OVAL")
    assert deck.kinds() == ["unclear_layout"]


@pytest.mark.parametrize(
    ("line", "place"), [("blue", (280, 202)), (run("It is ") + run("blue", "", GREEN), (40, 150))]
)
def test_a_short_answer_that_is_filled_in_is_a_problem(line, place):
    deck = Deck()
    slide = deck.question(notes="Key: blue")
    slide.box()
    slide.text(line, *place)
    assert deck.kinds() == ["unclear_layout"]


def test_a_slide_with_the_answer_is_no_page_of_the_next_question():
    deck = Deck()
    deck.item(2, id=None)
    deck.slide(id=None).text("The correct answer is C.", 40, 100)
    deck.item(0, id=None)
    parsed = deck.read()
    assert [item.slides for item in parsed.items] == [(1,), (3,)]
    assert [problem.place.slide for problem in parsed.problems] == [2]


@pytest.mark.parametrize(
    ("key", "options"), [((0, 1, 3), COLOURS), (2, ["red ✓", "green", "blue"])]
)
def test_squares_that_the_slide_contradicts_hold_the_item(key, options):
    deck = Deck()
    deck.item(key, options)
    assert deck.kinds() == ["no_key"]


def test_a_star_stays_at_a_wrong_option_and_is_named_when_it_goes():
    deck = Deck()
    for key in (0, 1):
        deck.item(key, ["Dijkstra", "A*", "Prim"], id=None)
    parsed = deck.read()
    assert [item.content.options[1] for item in parsed.items] == ["A*", "A"]
    assert parsed.notes[0].endswith("on slides 2.")
