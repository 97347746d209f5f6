"""Grids of squares with headings and row labels."""

import pytest

from tests.imports.decks.builder import (
    Deck,
)
from tests.imports.decks.layouts import matrix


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


def test_rows_that_repeat_their_options_are_a_matrix():
    deck = Deck()
    slide = deck.question()
    for row, text in enumerate(["Snow is white", "Grass is red"]):
        y = 200 + 50 * row
        slide.squares([(460, y), (600, y)], row)
        for words, x in ((text, 40), ("true", 475), ("false", 615)):
            slide.text(words, x, y - 15, 300 if x == 40 else 100)
    content = deck.only().content
    assert (content.options, content.response.key) == (("true", "false"), (0, 1))
    assert content.rows == ("Snow is white", "Grass is red")


@pytest.mark.parametrize(
    ("cells", "below"),
    [
        ([["X", "", ""], ["", "X", ""]], "Think first."),
        ([["", "", "true"], ["", "", "false"]], "Think first."),
        ([["", "", ""], ["", "", ""]], "Answers: true, false"),
    ],
)
def test_a_matrix_that_shows_its_key_is_a_problem(cells, below):
    deck = Deck()
    slide = deck.question()
    rows = [["", "true", "false", ""], ["Snow is white", *cells[0]], ["Grass is red", *cells[1]]]
    slide.table(rows, 50, 170, [400, 100, 100, 150], 40, headed=True)
    for row in (0, 1):
        slide.squares([(500, 230 + 40 * row), (600, 230 + 40 * row)], row)
    slide.text(below, 50, 400)
    assert deck.kinds() == ["unclear_layout"]
