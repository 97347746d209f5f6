"""The ways in which authors arrange options."""

from pptx.dml.color import RGBColor
from pptx.util import Pt

from tests.imports.decks.builder import (
    COLOURS,
    DARK,
    LIGHT,
    column,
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
