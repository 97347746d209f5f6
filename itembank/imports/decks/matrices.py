"""Matrix items: a grid of markers with a heading over each column and a label on each row."""

import re
from itertools import chain

from django.utils.translation import gettext as _

from itembank.imports.decks import emphasis
from itembank.imports.decks.answers import Answer, Spot
from itembank.imports.decks.dressing import Option
from itembank.imports.decks.geometry import Box, around, rows_of
from itembank.imports.decks.keys import named_options
from itembank.imports.decks.lettered import Options
from itembank.imports.decks.markers import dark_ones
from itembank.imports.decks.notes import Notes
from itembank.imports.decks.pairing import check_for_unmarked, pair, widened
from itembank.imports.decks.pointers import POINTING
from itembank.imports.decks.prose import option_html
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Slide
from itembank.imports.parsed import Fault
from itembank.items.formats import Matrix

_LAST_WORDS = re.compile(r"(?:[(\[]|[-–—:=→.] )([^-–—:=→.(\[]{1,40}?)[)\]]?\.?$")


def read_matrix(slide: Slide, blocks: list[Shape], notes: Notes) -> Answer | None:
    grid = rows_of(slide.squares)
    width = len(grid[0])
    if width < 2 or not all(
        len(row) == width
        and all(a.box.gap_across(b.box) < 4 for a, b in zip(row, grid[0], strict=True))
        for row in grid
    ):
        return None
    if not (columns := pair([marker.box for marker in grid[0]], blocks, "above")):
        return None
    return _with_rows(slide, grid, [[label] for label in columns.labels], columns.rest, notes)


def read_repeating(slide: Slide, found: Options, notes: Notes) -> Answer | None:
    """Where each row of squares repeats its options, such as "true" and "false"."""
    grid, texts = rows_of(slide.squares), list(map(option_html, found.options))
    if len(set(texts)) == len(texts) or not 1 < len(grid) < len(texts):
        return None
    width = len(grid[0])
    if {len(row) for row in grid} == {width} and texts == texts[:width] * len(grid):
        slide.faithful &= not emphasis.standing_out(found.options)
        columns = emphasis.level(slide, found.options, None)[:width]
        if answer := _with_rows(slide, grid, columns, found.rest, notes):
            return answer
    message = _("The options repeat. Make them the headings of a grid, with a label on each row.")
    raise Fault("unclear_layout", message)


def _with_rows(
    slide: Slide, grid: list[list[Shape]], columns: list[Option], blocks: list[Shape], notes: Notes
) -> Answer | None:
    rows = pair([row[0].box for row in grid], blocks, "left")
    if not (rows := rows or pair([row[-1].box for row in grid], blocks, "right")):
        return None
    labels, rest = widened([row[0].box for row in grid], rows, ["left"])
    if len(grid) > 1:
        below = [block for block in rest if block.box.y > grid[0][0].box.y]
        check_for_unmarked(rows.labels, below)
    area = around(marker.box for marker in slide.squares).grown(15)
    headings = [emphasis.words_of(column).lower() for column in columns]
    _check_no_verdicts(area, headings, labels, rest)
    slide.concealed += [s.element for s in slide.decoration if area.grown(15).encloses(s.frame)]
    key, doubt = _key(grid, headings, notes)
    emphasis.level_cells(slide, [square.box for square in slide.squares])
    plain = emphasis.level_rows(slide, labels, None if doubt else key)
    slide.faithful &= plain is labels  # rows that are all green would still tell something
    response = Matrix(
        tuple(map(option_html, columns)),
        tuple(map(option_html, plain)),
        key,
        notes.says_yes("partial credit"),
    )
    spots = [Spot(m.box, c, r) for r, row in enumerate(grid) for c, m in enumerate(row)]
    return Answer(response, spots, rest, doubt, [*chain(*labels, *columns)])


def _check_no_verdicts(
    area: Box, headings: list[str], labels: list[Option], rest: list[Shape]
) -> None:
    """A sign among the squares, or a column's name or initial after the rows."""
    names = {name for heading in headings for name in (heading, heading[:1])} - {""}
    beside = [block for block in rest if area.top < block.box.y < area.bottom]
    after = [block.words.lower() for block in beside if block.words and block.box.x > area.right]
    ends = [_LAST_WORDS.search(emphasis.words_of(label).lower()) for label in labels]
    if (
        any(area.holds(block.box) or block.words.lower() in {*headings} - {""} for block in beside)
        or any(words in names or POINTING.fullmatch(words) for words in after)
        or sum(bool(end and end[1] in names) for end in ends) * 2 >= len(labels)
    ):
        raise Fault("unclear_layout", _("Something at the rows may show the key. Remove it."))


def _key(grid: list[list[Shape]], headings: list[str], notes: Notes) -> tuple[tuple[int, ...], str]:
    width = len(grid[0])
    dark = dark_ones([marker for row in grid for marker in row])
    written = [named_options(key, [""] * width) for key in notes.keys]
    keys = {tuple(key) for key in written if key and len(key) == len(grid)}
    initials = [ord(heading[0]) - ord("a") if heading else -1 for heading in headings]
    # Under "base" and "acid", A may be the first column or the second.
    if any({*key} <= {*initials} and any(initials[c] != c for c in key) for key in keys):
        keys.clear()
    if dark and [index // width for index in dark] == list(range(len(grid))):
        keys.add(tuple(index % width for index in dark))
    elif dark != []:
        keys.clear()
    if len(keys) == 1:
        return keys.pop(), ""
    return (0,) * len(grid), _(
        "No clear key: each row needs exactly one dark magenta square, and the notes must agree."
    )
