"""However the options are arranged, the key is the one that the author marked."""

import random

import pytest
from pptx.util import Pt

from itembank.items.markup import media_in, plain
from tests.imports.decks.builder import (
    COLOURS,
    DARK,
    LIGHT,
    Deck,
    bold,
    column,
    opened,
    png,
    run,
    write,
)
from tests.imports.decks.layouts import LAYOUTS, ROW, beside


@pytest.mark.parametrize("layout", LAYOUTS)
def test_options_and_key_are_found_even_when_placed_by_hand(layout):
    chance, deck = random.Random(layout.__name__), Deck()
    for key in range(4):
        slide = deck.question(id=None)
        layout(slide, key)
        for shape in slide.shapes:
            shape.left += Pt(chance.uniform(-2, 2))
            shape.top += Pt(chance.uniform(-2, 2))
    parsed = deck.read()
    assert parsed.problems == []
    assert [(i.content.options, i.content.response.key, i.held) for i in parsed.items] == [
        (COLOURS, key, None) for key in range(4)
    ]
    assert not any(item.content.media for item in parsed.items)


@pytest.mark.parametrize("layout", [layout for layout in LAYOUTS if "group" not in layout.__name__])
def test_a_deleted_square_never_gives_a_wrong_key_or_fewer_options(layout):
    deck = Deck()
    for missing in range(4):
        slide = deck.question(id=None)
        layout(slide, 1)
        squares = [shape.element for shape in slide.shapes if shape.width == Pt(16)]
        for square in squares[missing : missing + 1]:
            square.getparent().remove(square)
    for item in deck.read().items:
        assert item.held or (item.content.options, item.content.response.key) == (COLOURS, 1)


def test_the_order_from_back_to_front_does_not_matter():
    deck = Deck()
    shapes = [shape.element for shape in deck.item().shapes]
    before = deck.only()
    random.Random(1).shuffle(shapes)
    shapes[0].getparent().extend(shapes)
    assert deck.only() == before


def test_the_question_and_options_may_share_the_body_placeholder():
    deck = Deck()
    slide = deck.slide(layout=1)
    body = slide.page.placeholders[1]
    body.left, body.top, body.width, body.height = map(Pt, (70, 100, 800, 400))
    write(body, ["It is noon.", bold("Which colour is the sky?"), *COLOURS])
    slide.squares(column(4, 26, top=166), 2)
    content = deck.only().content
    assert (content.options, content.response.key) == (COLOURS, 2)
    assert content.text == "It is noon. Which colour is the sky?"


def test_several_dark_squares_make_multiple_choice():
    deck = Deck()
    deck.item(key=(0, 3), notes="Partial credit: yes")
    content = deck.only().content
    assert (content.format, content.response.key, content.max_score) == (
        "multiple_choice",
        (0, 3),
        2,
    )


def test_one_dark_square_is_multiple_choice_if_the_instruction_says_so():
    deck = Deck()
    slide = deck.slide()
    slide.text([bold("Which are warm colours?"), "Select all that apply."], 40, 90)
    slide.options(COLOURS, 0)
    assert deck.only().content.format == "multiple_choice"


@pytest.mark.parametrize(("across", "down"), [(-50, -120), (-50, 20), (20, -50)])
def test_pictures_are_options_on_any_side_of_their_squares(across, down):
    deck = Deck()
    slide = deck.question()
    points = [(x, y + 50) for x, y in ROW]
    slide.squares(points, 1)
    for colour, (x, y) in zip(COLOURS, points, strict=True):
        slide.picture(png(colour), x + across, y + down)
    item = deck.only()
    (name,) = media_in(item.content.options[item.content.response.key])
    assert opened(next(p for p in item.pictures if p.name == name)).getpixel((0, 0)) == (0, 128, 0)


def test_a_picture_and_its_caption_are_one_option():
    deck = Deck()
    slide = deck.question()
    beside(slide, [(x, 300) for x, _y in ROW], 3)
    for colour, (x, _y) in zip(COLOURS, ROW, strict=True):
        slide.picture(png(colour), x - 10, 180)
    options = deck.only().content.options
    assert [(plain(option), len(media_in(option))) for option in options] == [
        (c, 1) for c in COLOURS
    ]


@pytest.mark.parametrize("grouped", [False, True])
def test_drawings_are_options(grouped):
    deck = Deck()
    slide = deck.question()
    kinds = ("OVAL", "ISOSCELES_TRIANGLE", "HEXAGON", "DIAMOND")
    shapes = [
        slide.shape(x - 50, 170, 100, 60, kind=kind)
        for kind, (x, _y) in zip(kinds, ROW, strict=True)
    ]
    if grouped:
        slide.group(shapes)
    slide.squares(ROW, 2)
    content = deck.only().content
    assert [len(media_in(option)) for option in content.options] == [1] * 4
    assert content.response.key == 2


def test_an_option_may_fill_several_cells_of_its_row():
    deck = Deck()
    slide = deck.question()
    slide.table(
        [("", "day", "night"), ("", "blue", "black"), ("", "black", "blue")],
        40,
        182,
        (40, 150, 150),
        headed=True,
    )
    slide.squares(column(2, 36, top=236), 0)
    content = deck.only().content
    assert content.options == ("blue – black", "black – blue")
    assert "day · night" in content.text


def test_a_magenta_square_in_a_legend_is_no_option():
    deck = Deck()
    slide = deck.item()
    slide.shape(700, 430, 30, 30, LIGHT)
    slide.text("town", 735, 430, 70)
    content = deck.only().content
    assert (content.options, len(content.media)) == (COLOURS, 1)


def test_a_stray_square_like_the_others_is_a_problem():
    deck = Deck()
    slide = deck.item()
    slide.square(700, 430)
    slide.text("town", 715, 415, 70)
    assert deck.kinds() == ["unclear_layout"]


def test_a_square_in_another_colour_is_a_problem():
    deck = Deck()
    slide = deck.question()
    slide.options(COLOURS[:3], None)
    slide.square(60, 320, colour="00B050")
    slide.text(run("grey"), 75, 305)
    assert deck.kinds() == ["unclear_layout"]


def test_a_single_option_is_too_few():
    deck = Deck()
    deck.item(0, ["blue"])
    assert deck.kinds() == ["too_few_options"]


def test_magenta_bars_in_a_drawing_are_no_answer_boxes():
    deck = Deck()
    slide = deck.item()
    slide.line(600, 400, 850, 400)
    slide.shape(620, 250, 40, 150, LIGHT)
    slide.shape(700, 300, 40, 100, DARK)
    content = deck.only().content
    assert (content.response.key, len(content.media)) == (2, 1)


@pytest.mark.parametrize(("across", "down"), [(20, -50), (-50, -115)])
def test_pictures_in_a_grid_are_read_row_by_row(across, down):
    deck = Deck()
    slide = deck.question()
    points = [(x, y) for y in (290, 440) for x in (120, 320)]
    slide.squares(points, 2)
    for colour, (x, y) in zip(COLOURS, points, strict=True):
        slide.picture(png(colour), x + across, y + down).element[0][0].set("descr", colour)
    content = deck.only().content
    assert (content.response.key, 'alt="blue"' in content.options[2]) == (2, True)


def test_a_passage_beside_the_options_gives_none_of_its_paragraphs_to_them():
    deck = Deck()
    slide = deck.slide()
    slide.text([f"Paragraph {number} of the passage.\n" for number in range(4)], 40, 185, 380)
    slide.text(bold("Which colour is the sky?"), 440, 120)
    beside(slide, [(460, y) for _x, y in column(4)], 1)
    content = deck.only().content
    assert (content.options, content.pages[0].count("Paragraph")) == (COLOURS, 4)


@pytest.mark.parametrize(("x", "y"), [(40, 300), (480, 90)])
def test_two_questions_on_one_slide_are_not_read_as_multiple_choice(x, y):
    deck = Deck()
    slide = deck.item(0, ["blue", "green"])
    slide.text(bold("Which colour is grass?"), x, y)
    for index, text in enumerate(["red", "green"]):
        slide.square(x + 20, y + 110 + 40 * index, dark=index == 1)
        slide.text(text, x + 35, y + 95 + 40 * index, 200)
    assert deck.kinds() == ["unsupported"]


def test_a_label_between_two_squares_belongs_to_the_nearer():
    deck = Deck()
    slide = deck.question()
    beside(slide, [(120 + 150 * index, 250) for index in range(4)], 1, across=-62, width=56)
    slide.picture(png("blue"), 660, 170, 200, 160)
    content = deck.only().content
    assert (content.options, content.response.key) == (COLOURS, 1)


@pytest.mark.parametrize(
    ("lines", "first", "count"),
    [([bold(text) for text in COLOURS], 0, 3), (["Which colour is it?", *COLOURS[:3]], 1, 4)],
)
def test_a_square_too_few_or_too_many_does_not_shift_the_lines_of_a_box(lines, first, count):
    deck = Deck()
    slide = deck.question()
    slide.text(lines, 75, 185)
    slide.squares(column(count, 21.6, top=200 + 21.6 * first), 1)
    assert deck.kinds() == ["unclear_layout"]


def test_a_box_set_in_two_columns_is_not_read_across():
    deck = Deck()
    slide = deck.question()
    slide.text(list(COLOURS), 50, 185, 800, 52).element.find(".//{*}bodyPr").set("numCol", "2")
    slide.squares([(40, 200), (440, 200), (40, 222), (440, 222)], 1)
    assert deck.kinds() == ["unclear_layout"]
