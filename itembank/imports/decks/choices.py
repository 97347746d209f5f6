"""Single choice, multiple choice and matrix items, from markers or letters."""

import re
from dataclasses import replace
from itertools import pairwise
from string import ascii_uppercase

from django.utils.translation import gettext as _

from itembank.imports.decks import giveaways
from itembank.imports.decks.answers import Answer, Spot, key_lines
from itembank.imports.decks.figures import Figure
from itembank.imports.decks.geometry import Box, around, rows_of
from itembank.imports.decks.lettered import Lettered, find_lettered, label_of
from itembank.imports.decks.markers import check_for_odd_square, dark_ones
from itembank.imports.decks.notes import Notes, named_options
from itembank.imports.decks.pairing import pair, pair_options
from itembank.imports.decks.shapes import Shape, without
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.text import inline_html
from itembank.imports.decks.wording import asks, asks_for_several, is_instruction
from itembank.imports.parsed import Fault
from itembank.items.formats import Matrix, MultipleChoice, Response, SingleChoice


def read_marked(slide: Slide, notes: Notes) -> Answer:
    spots = [square.box for square in slide.squares]
    _check_count(len(spots))
    if slide.boxes:
        raise Fault(
            "unsupported",
            _("The slide has both option squares and an answer box. Split it into two items."),
        )
    for tight in (False, True):
        blocks = slide.blocks(tight=tight)
        tables = [b for b in blocks if b.rows and any(b.frame.grown(40).holds(s) for s in spots)]
        inside = [table for table in tables if any(table.frame.holds(spot) for spot in spots)]
        for opened in (inside, tables)[: 1 + (inside != tables)]:
            if answer := _from_markers(slide, _opened(blocks, opened), notes):
                return answer
    raise Fault(
        "unclear_layout",
        _(
            "It is not clear which option each magenta square belongs to. "
            "Put one square just left of each option, and remove any others."
        ),
    )


def read_lettered(slide: Slide, notes: Notes) -> Answer | None:
    blocks = slide.blocks()
    for tables in ([], [block for block in blocks if block.rows][-1:]):
        if found := find_lettered(_opened(blocks, tables), numbers=bool(notes.keys)):
            _check_count(len(found.options))
            return _choice(slide, found, [], notes)
    return None


def _check_count(count: int) -> None:
    if count < 2:
        raise Fault("too_few_options", _("The item has only one option. It needs at least two."))


def _opened(blocks: list[Shape], tables: list[Shape]) -> list[Shape]:
    cells = [cell for table in tables for cell in table.cells if cell.paragraphs]
    return [block for block in blocks if block not in tables] + cells


def _from_markers(slide: Slide, blocks: list[Shape], notes: Notes) -> Answer | None:
    markers = slide.squares
    spots = [marker.box for marker in markers]
    paired = None if notes.settings.get("format") == "matrix" else pair_options(spots, blocks)
    if not paired:
        return _matrix(slide, blocks, notes)
    options, rest = paired
    check_for_odd_square(
        markers, [b.members[0] for b in rest if isinstance(b, Figure) and len(b.members) == 1]
    )
    _check_for_unmarked(options, rest)
    order, options = _unlettered(options)
    found = Lettered(options, [spots[index] for index in order], rest, numbered=False)
    return _choice(slide, found, dark_ones([markers[index] for index in order]), notes)


def _check_for_unmarked(options: list[list[Shape]], rest: list[Shape]) -> None:
    """A text or picture set just like the options is one whose square is missing."""
    labels = [option[0] for option in options]
    step = max(max(abs(b.box.y - a.box.y), abs(b.box.x - a.box.x) / 4) for a, b in pairwise(labels))
    for block in rest:
        if any(asks(p) or is_instruction(p) for p in block.paragraphs) or key_lines([block]):
            continue
        for label in labels:
            one, other = block.frame, label.frame
            same = block.kind == label.kind and abs(one.height - other.height) < 0.2 * other.height
            same = same and [p.size for p in block.paragraphs[:1]] == [
                p.size for p in label.paragraphs[:1]
            ]
            stacked = abs(one.left - other.left) < 4 and abs(one.y - other.y) < 1.3 * step
            abreast = abs(one.top - other.top) < 4 and one.gap_across(other) < other.width
            sized = abs(one.width - other.width) < 0.1 * other.width
            follows = stacked and one.y > labels[0].frame.y
            if same and (follows or (sized and (abreast or (stacked and block.kind == "text")))):
                raise Fault(
                    "unclear_layout",
                    _("“{text}” looks like an option but has no magenta square.").format(
                        text=block.words or _("A picture")
                    ),
                )


def _unlettered(options: list[list[Shape]]) -> tuple[list[int], list[list[Shape]]]:
    """Options that have letters as well as markers follow their letters, and lose them."""
    texts = [next((part for part in option if part.paragraphs), None) for option in options]
    labels = [found for text in texts if text and (found := label_of(text.paragraphs[0]))]
    bare = [
        not label[2].words and len(option) == 1 and len(option[0].paragraphs) == 1
        for label, option in zip(labels, options, strict=False)
    ]
    order = list(range(len(options)))
    if sorted(label[1] for label in labels) != order or any(bare) or labels[0][0] == "1":
        return order, options
    stripped = []
    for option, text, label in zip(options, texts, labels, strict=True):
        lines = [line for line in (label[2], *(text.paragraphs[1:] if text else ())) if line.words]
        stripped.append(
            [
                replace(p, paragraphs=lines) if p is text else p
                for p in option
                if p is not text or lines
            ]
        )
    order.sort(key=lambda index: labels[index][1])
    return order, [stripped[index] for index in order]


def _html(parts: list[Shape]) -> str:
    pieces = [p.html if isinstance(p, Figure) else inline_html(p.paragraphs) for p in parts]
    html = (" – " if all(part.kind == "cell" for part in parts) else " ").join(pieces)
    return html.replace('<math display="block">', "<math>")


def _choice(slide: Slide, found: Lettered, dark: list[int] | None, notes: Notes) -> Answer:
    words = [giveaways.TICK.sub("", " ".join(part.words for part in o)) for o in found.options]
    shown = {
        line: text
        for line, text in key_lines(found.rest).items()
        if named_options(text, words, numbered=found.numbered) or line.box.top > found.spots[0].top
    }
    slide.concealed += [line.element for line in shown]
    written = [
        named_options(k, words, numbered=found.numbered) for k in (*notes.keys, *shown.values())
    ]
    key, doubt = _agreed(dark, written, marked=bool(slide.squares))
    if key and not dark and not giveaways.singled_out(found.options) <= set(key):
        key, doubt = None, _("The notes name one key, but another option is emphasised.")
    rest = _without_pointers(slide, found, without(found.rest, list(shown)), key)
    options, slide.faithful = giveaways.level(found.options, key)
    html = tuple(map(_html, options))
    several = asks_for_several(" ".join(block.words for block in rest))
    named = notes.settings.get("format")
    key = sorted(set(key or [0]))
    response: Response = SingleChoice(html, key[0])
    if len(key) > 1 or named == "multiple_choice" or (several and named != "single_choice"):
        response = MultipleChoice(html, tuple(key), notes.says_yes("partial credit"))
    spots = [Spot(box, index) for index, box in enumerate(found.spots)]
    return Answer(response, spots, rest, doubt, [part for option in options for part in option])


def _agreed(
    dark: list[int] | None, written: list[list[int] | None], *, marked: bool
) -> tuple[list[int] | None, str]:
    """The key that the markers and the notes agree on, or else why there is none."""
    if dark is None:
        return None, _("The squares have shades between light and dark magenta. Use two shades.")
    keys = {tuple(sorted(set(key))) for key in (dark, *written) if key}
    if len(keys) > 1:
        named = " / ".join(",".join(ascii_uppercase[i % 26] for i in key) for key in sorted(keys))
        return None, _("The slide and its notes give different keys: {keys}.").format(keys=named)
    if not dark and None in written:
        return None, _("The key in the notes does not name options clearly. Write “Key: B”.")
    if keys:
        return list(keys.pop()), ""
    if marked:
        return None, _("No key: all squares have one shade. Make the right one dark magenta.")
    return None, _("No key: write a line such as “Key: B” in the slide's notes.")


def _without_pointers(
    slide: Slide, found: Lettered, blocks: list[Shape], key: list[int] | None
) -> list[Shape]:
    """A tick, arrow or frame at the right option goes. At any other, a person must look."""
    extents = [
        around([spot, *(part.box for part in o)])
        for spot, o in zip(found.spots, found.options, strict=True)
    ]

    def pointed(box: Box) -> set[int]:
        near = [
            i
            for i, e in enumerate(extents)
            if box.gap_across(e) < 60 and box.top - 4 < e.y < box.bottom + 4
        ]
        near = sorted(near, key=lambda i: (round(box.gap(extents[i])), abs(box.y - extents[i].y)))[
            :1
        ]
        return {i for i in near if box.height < 1.5 * extents[i].height + 20}

    slide.concealed += [shape.element for shape in slide.decoration if pointed(shape.frame)]
    rest = []
    for block in blocks:
        tick = re.fullmatch(r"(?i)[\W_]*(x|correct|richtig|right)?[\W_]*", block.words)
        indexes = (
            pointed(block.box) if isinstance(block, Figure) or (block.words and tick) else set()
        )
        if not indexes:
            rest.append(block)
        elif key and indexes <= set(key):
            slide.concealed += [
                m.element for m in (block.members if isinstance(block, Figure) else [block])
            ]
        else:
            raise Fault(
                "unclear_layout",
                _("A shape at option {letter} may show the key. Move or remove it.").format(
                    letter=ascii_uppercase[min(indexes) % 26]
                ),
            )
    return rest


def _matrix(slide: Slide, blocks: list[Shape], notes: Notes) -> Answer | None:
    grid = rows_of(slide.squares)
    width = len(grid[0])
    if width < 2 or not all(
        len(row) == width
        and all(a.box.gap_across(b.box) < 4 for a, b in zip(row, grid[0], strict=True))
        for row in grid
    ):
        return None
    rows = pair([row[0].box for row in grid], blocks, "left")
    rows = rows or pair([row[-1].box for row in grid], blocks, "right")
    columns = rows and pair([marker.box for marker in grid[0]], rows.rest, "above")
    if not rows or not columns:
        return None
    if len(grid) > 1:
        below = [block for block in columns.rest if block.box.y > grid[0][0].box.y]
        _check_for_unmarked([[label] for label in rows.labels], below)
    key, doubt = _matrix_key(grid, notes)
    response = Matrix(
        tuple(_html([label]) for label in columns.labels),
        tuple(_html([label]) for label in rows.labels),
        key,
        notes.says_yes("partial credit"),
    )
    spots = [Spot(m.box, c, r) for r, row in enumerate(grid) for c, m in enumerate(row)]
    return Answer(response, spots, columns.rest, doubt, [*rows.labels, *columns.labels])


def _matrix_key(grid: list[list[Shape]], notes: Notes) -> tuple[tuple[int, ...], str]:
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
