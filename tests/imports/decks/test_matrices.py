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
