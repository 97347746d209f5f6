"""However the options are arranged, the key is the one that the author marked."""

import random

import pytest
from pptx.dml.color import RGBColor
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

ROW = [(100 + 200 * index, 250) for index in range(4)]
GRID = [(60, 200), (460, 200), (60, 270), (460, 270)]


def beside(slide, points, key, across=15, down=-15, width=150):
    slide.squares(points, key)
    for text, (x, y) in zip(COLOURS, points, strict=True):
        slide.text(text, x + across, y + down, width)


def in_a_column(slide, key):
    slide.options(COLOURS, key)


def in_a_row(slide, key):
    beside(slide, ROW, key)


def in_a_grid(slide, key):
    beside(slide, GRID, key)


def in_a_grid_of_overlapping_boxes(slide, key):
    beside(slide, GRID, key, width=480)


def in_overlapping_tall_boxes(slide, key):
    slide.squares(column(4, 30), key)
    for index, text in enumerate(COLOURS):
        slide.text(text, 75, 185 + 30 * index, 300, 70)


def with_squares_on_the_right(slide, key):
    beside(slide, [(400, y) for _x, y in column(4)], key, across=-340, width=300)


def in_a_row_with_squares_on_the_right(slide, key):
    beside(slide, [(x + 60, y) for x, y in ROW], key, across=-90, width=75)


def above_their_squares(slide, key):
    beside(slide, ROW, key, across=-30, down=-45, width=70)


def below_their_squares(slide, key):
    beside(slide, ROW, key, across=-30, down=15, width=70)


def in_one_box(slide, key):
    slide.squares(column(4, 21.6), key)
    slide.text(list(COLOURS), 75, 185)


def in_one_box_with_empty_lines(slide, key):
    slide.squares(column(4, 43), key)
    slide.text([line for text in COLOURS for line in (text, "")], 75, 185)


def in_one_paragraph(slide, key):
    slide.squares(column(4, 21.6), key)
    slide.text("\n".join(COLOURS), 75, 185, height=100)


def in_one_line_with_tabs(slide, key):
    slide.squares([(60 + 144 * index, 200) for index in range(4)], key)
    slide.text("\t\t".join(COLOURS), 70, 185, 800)


def in_two_boxes(slide, key):
    slide.squares([(60, 200), (460, 200), (60, 222), (460, 222)], key)
    slide.text(list(COLOURS[::2]), 75, 185, 300)
    slide.text(list(COLOURS[1::2]), 475, 185, 300)


def in_a_box_under_more_text(slide, key):
    slide.squares(column(4, 21.6, top=221), key)
    slide.text(["Think of a clear day:", *COLOURS, "Tick one box."], 75, 185)


def on_panels(slide, key):
    for _x, y in column(4):
        slide.shape(40, y - 17, 400, 34, "EEEEEE", "ROUNDED_RECTANGLE")
    slide.options(COLOURS, key)


def in_filled_boxes(slide, key):
    for text, (_x, y) in zip(COLOURS, column(4), strict=True):
        slide.shape(40, y - 17, 400, 34, text=text)
    slide.squares(column(4), key)


def between_rules(slide, key):
    slide.options(COLOURS, key)
    for _x, y in column(4):
        slide.line(40, y + 20, 400, y + 20)


def with_letters_too(slide, key):
    slide.options([f"{letter}) {text}" for letter, text in zip("ABCD", COLOURS, strict=True)], key)


def in_a_table(slide, key):
    slide.table([("", text) for text in COLOURS], 40, 182, (40, 300))
    slide.squares(column(4, 36), key)


def in_a_table_beside_the_squares(slide, key):
    slide.table([(text,) for text in COLOURS], 75, 182, (300,))
    slide.squares(column(4, 36), key)


def in_a_table_of_two_by_two(slide, key):
    slide.table(
        [("", COLOURS[0], "", COLOURS[1]), ("", COLOURS[2], "", COLOURS[3])], 40, 182, (40, 200) * 2
    )
    slide.squares([(60, 200), (300, 200), (60, 236), (300, 236)], key)


def in_a_table_with_magenta_cells(slide, key):
    table = slide.table([("", text) for text in COLOURS], 40, 182, (40, 300))
    for index in range(4):
        table.cell(index, 0).fill.solid()
        table.cell(index, 0).fill.fore_color.rgb = RGBColor.from_string(
            DARK if index == key else LIGHT
        )


def with_a_dark_square_over_a_light_one(slide, key):
    slide.options(COLOURS, None)
    slide.square(*column(4)[key], dark=True)


def in_a_moved_and_stretched_group(slide, key):
    before = len(slide.shapes)
    slide.options(COLOURS, key)
    group = slide.group(list(slide.shapes)[before:])
    group.left, group.top = Pt(300), Pt(250)
    group.width, group.height = round(group.width * 1.3), round(group.height * 1.2)


def with_squares_in_a_flipped_group(slide, key):
    slide.group(slide.squares(column(4), 3 - key)).element.find(".//{*}xfrm").set("flipV", "1")
    for index, text in enumerate(COLOURS):
        slide.text(text, 75, 185 + 40 * index)


def with_squares_in_a_turned_group(slide, key):
    slide.group(slide.squares([(40 * index, 260) for index in range(4)], key)).rotation = 90
    for index, text in enumerate(COLOURS):
        slide.text(text, 75, 185 + 40 * index)


LAYOUTS = [
    *(in_a_column, in_a_row, in_a_grid, in_a_grid_of_overlapping_boxes, in_overlapping_tall_boxes),
    *(with_squares_on_the_right, in_a_row_with_squares_on_the_right, above_their_squares),
    *(below_their_squares, in_one_box, in_one_box_with_empty_lines, in_one_paragraph),
    *(in_one_line_with_tabs, in_two_boxes, in_a_box_under_more_text, on_panels, in_filled_boxes),
    *(between_rules, with_letters_too, in_a_table, in_a_table_beside_the_squares),
    *(in_a_table_of_two_by_two, in_a_table_with_magenta_cells, with_a_dark_square_over_a_light_one),
    *(in_a_moved_and_stretched_group, with_squares_in_a_flipped_group),
    with_squares_in_a_turned_group,
]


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


def matrix(deck, keys, *, rows_in_one_box=False, headings_in_one_box=False, **heading):
    slide = deck.question(**heading)
    rows, step = (
        ["Snow is white.", "Coal is red.", "Grass is green."],
        21.6 if rows_in_one_box else 40,
    )
    if headings_in_one_box:
        slide.text("true\t\tfalse", 470, 180, 300)
    else:
        slide.text("true", 470, 180, 70)
        slide.text("false", 590, 180, 70)
    for index, lines in enumerate([rows] if rows_in_one_box else rows):
        slide.text(lines, 40, 220 + 40 * index)
    for index, key in enumerate(keys):
        slide.squares([(495, 235 + step * index), (615, 235 + step * index)], key)
    return slide


@pytest.mark.parametrize("variant", [{}, {"rows_in_one_box": True}, {"headings_in_one_box": True}])
def test_a_grid_with_headings_and_row_labels_is_a_matrix(variant):
    deck = Deck()
    matrix(deck, (0, 1, 0), **variant)
    response = deck.only().content.response
    assert (response.options, response.rows[1], response.key) == (
        ("true", "false"),
        "Coal is red.",
        (0, 1, 0),
    )


@pytest.mark.parametrize("keys", [(0, None, 0), (0, (0, 1), 0), (None,) * 3])
def test_a_matrix_needs_one_dark_square_in_each_row(keys):
    deck = Deck()
    matrix(deck, keys)
    assert deck.kinds() == ["no_key"]


def test_a_matrix_takes_its_key_from_the_notes():
    deck = Deck()
    matrix(deck, (None,) * 3, notes="Key: B, A, B")
    assert deck.only().content.response.key == (1, 0, 1)


def test_a_matrix_row_without_squares_is_a_problem():
    deck = Deck()
    matrix(deck, (0, 1))
    assert deck.kinds() == ["unclear_layout"]


def test_lines_drawn_through_a_matrix_are_no_figure():
    deck = Deck()
    slide = matrix(deck, (0, 1, 0))
    for y in (215, 255, 295, 335):
        slide.line(40, y, 680, y)
    for x in (440, 555, 680):
        slide.line(x, 180, x, 335)
    assert deck.only().content.media == set()


def test_a_matrix_row_may_fill_several_cells():
    deck = Deck()
    slide = deck.question()
    rows = [
        ("Thing", "Colour", "true", "false"),
        ("snow", "white", "", ""),
        ("coal", "red", "", ""),
    ]
    slide.table(rows, 40, 182, (150, 150, 80, 80), headed=True)
    for index, y in enumerate((236, 272)):
        slide.squares([(380, y), (460, y)], index)
    response = deck.only().content.response
    assert (response.rows, response.key) == (("snow – white", "coal – red"), (0, 1))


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
