"""Matrix items: a grid of markers with a heading over each column and a label on each row."""

from itertools import chain

from django.utils.translation import gettext as _

from itembank.imports.decks import emphasis
from itembank.imports.decks.answers import Answer, Spot
from itembank.imports.decks.emphasis import Option
from itembank.imports.decks.geometry import around, rows_of
from itembank.imports.decks.lettered import Options
from itembank.imports.decks.markers import dark_ones
from itembank.imports.decks.notes import Notes, named_options
from itembank.imports.decks.pairing import check_for_unmarked, pair, widened
from itembank.imports.decks.prose import option_html
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Slide
from itembank.imports.parsed import Fault
from itembank.items.formats import Matrix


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
    headings = {part.words.lower() for part in chain(*columns)} - {""}
    beside = (block for block in rest if area.top < block.box.y < area.bottom)
    if any(area.holds(block.box) or block.words.lower() in headings for block in beside):
        raise Fault("unclear_layout", _("Something among the squares may show the key. Remove it."))
    slide.concealed += [s.element for s in slide.decoration if area.grown(15).encloses(s.frame)]
    key, doubt = _key(grid, notes)
    emphasis.level_cells(slide)
    plain = emphasis.level(slide, labels, None, only=emphasis.PAINT)
    slide.faithful &= plain is labels  # rows that are all green would still tell something
    response = Matrix(
        tuple(map(option_html, columns)),
        tuple(map(option_html, plain)),
        key,
        notes.says_yes("partial credit"),
    )
    spots = [Spot(m.box, c, r) for r, row in enumerate(grid) for c, m in enumerate(row)]
    return Answer(response, spots, rest, doubt, [*chain(*labels, *columns)])


def _key(grid: list[list[Shape]], notes: Notes) -> tuple[tuple[int, ...], str]:
    width = len(grid[0])
    dark = dark_ones([marker for row in grid for marker in row])
    written = [named_options(key, [""] * width) for key in notes.keys]
    keys = {tuple(key) for key in written if key and len(key) == len(grid)}
    if dark and [index // width for index in dark] == list(range(len(grid))):
        keys.add(tuple(index % width for index in dark))
    elif dark != []:
        keys.clear()
    if len(keys) == 1:
        return keys.pop(), ""
    return (0,) * len(grid), _(
        "No clear key: each row needs exactly one dark magenta square, and the notes must agree."
    )
