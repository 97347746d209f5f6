"""Single and multiple choice items, from markers or letters."""

from itertools import chain, pairwise
from string import ascii_uppercase

from django.utils.translation import gettext as _

from itembank.imports.decks import emphasis, pointers
from itembank.imports.decks.answers import Answer, Spot, key_lines, shows_key
from itembank.imports.decks.dressing import Option
from itembank.imports.decks.figures import Figure
from itembank.imports.decks.geometry import around, rows_of
from itembank.imports.decks.keys import leans_elsewhere, named_options
from itembank.imports.decks.lettered import Options, find_lettered, several_questions, unlettered
from itembank.imports.decks.markers import check_alignment, dark_ones
from itembank.imports.decks.matrices import read_matrix, read_repeating
from itembank.imports.decks.notes import Notes
from itembank.imports.decks.pairing import check_for_unmarked, pair_options
from itembank.imports.decks.pointers import POINTING
from itembank.imports.decks.prose import option_html
from itembank.imports.decks.shapes import Shape, without
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.text import Paragraph
from itembank.imports.decks.wording import (
    KEY_LINE,
    asks,
    asks_for_one,
    asks_for_several,
    count_asked_for,
    is_instruction,
)
from itembank.imports.marks import unmarked
from itembank.imports.parsed import Fault
from itembank.items.formats import MultipleChoice, Response, SingleChoice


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
    for tight in (False, True):
        blocks = slide.blocks(tight=tight)
        for tables in ([], [block for block in blocks if block.rows][-1:]):
            if found := find_lettered(_opened(blocks, tables), notes.keys):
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
        return read_matrix(slide, blocks, notes)
    found = Options(paired[0], spots, paired[1])
    _check_one_question(found)
    if matrix := read_repeating(slide, found, notes):
        return matrix
    check_alignment(markers, [m for b in found.rest if isinstance(b, Figure) for m in b.members])
    check_for_unmarked([option[0] for option in found.options], found.rest)
    lettered = unlettered(found) or _by_letters_in(markers, found)
    order, found = lettered or (list(range(len(markers))), found)
    markers = [markers[index] for index in order]
    answer = _choice(slide, found, dark := dark_ones(markers), notes)
    if not (dark or lettered or answer.doubt) and 1 < len(rows_of(markers)) < len(markers):
        answer.doubt = _("In a grid, a letter is unclear. Make the right square dark magenta.")
    crossed = {i for i, m in enumerate(markers) if m.words and POINTING.fullmatch(m.words)}
    if dark and not crossed <= set(dark) and len(crossed) * 2 <= len(markers):
        answer.doubt = _("One square is dark, but another is ticked.")
    return answer


def _by_letters_in(markers: list[Shape], found: Options) -> tuple[list[int], Options] | None:
    letters = [marker.words.upper() for marker in markers]
    if sorted(letters) != list(ascii_uppercase[: len(markers)]):
        return None
    order = list(map(letters.index, sorted(letters)))
    options, spots = [found.options[i] for i in order], [found.spots[i] for i in order]
    return order, Options(options, spots, found.rest)


def _check_one_question(found: Options) -> None:
    """Two lists, each with its dark square, would pass for one of multiple choice."""
    area = around(found.extents)
    lines = [p for block in found.rest for p in block.paragraphs if p.box.gap_across(area) < 0]
    parting = [p for p in lines if found.spots[0].bottom < p.box.y < found.spots[-1].top]
    heads = [p for p in lines if p.words.endswith("?") and p.box.bottom < area.top + 10]
    abreast = any(a.box.gap_down(b.box) < 0 < a.box.gap_across(b.box) for a, b in pairwise(heads))
    if abreast or any(asks(p) or is_instruction(p) for p in parting):
        raise several_questions()


def _choice(slide: Slide, found: Options, dark: list[int] | None, notes: Notes) -> Answer:
    words = [unmarked(emphasis.words_of(option)) for option in found.options]
    shown = _shown_keys(found, words)
    slide.concealed += [line.element for line in shown]
    written = [_unordered(named_options(key, words, numbered=found.numbered)) for key in notes.keys]
    key, doubt = _agreed(dark, [*written, *shown.values()], marked=bool(slide.squares))
    unclear = [text for text, named in zip(notes.keys, written, strict=True) if not named]
    if key and any(leans_elsewhere(text, words, key) for text in unclear):
        key, doubt = None, _("The notes seem to give another key than the dark square.")
    rest = without(found.rest, list(shown))
    if key and (doubt := _contradiction(key, found, rest, notes, by_squares=bool(dark))):
        key = None
    options, rest, suspicion = _without_giveaways(slide, found, rest, key)
    html = tuple(map(option_html, options))
    if len(set(html)) < len(set(map(option_html, found.options))):
        message = _("Two options differ only in a sign or emphasis that may show the key.")
        raise Fault("unclear_layout", message)
    several = asks_for_several(" ".join(block.words for block in rest))
    named = notes.settings.get("format")
    key = key or [0]
    response: Response = SingleChoice(html, key[0])
    if len(key) > 1 or named == "multiple_choice" or (several and named != "single_choice"):
        response = MultipleChoice(html, tuple(key), notes.says_yes("partial credit"))
    spots = [Spot(box, index) for index, box in enumerate(found.spots)]
    return Answer(response, spots, rest, doubt or suspicion, list(chain(*options)))


def _unordered(key: list[int] | None) -> list[int] | None:
    """Keys such as "C, A, D, B" and "A, B, A" answer a task of ordering or matching."""
    is_sequence = key and (len(set(key)) < len(key) or (len(key) > 2 and key != sorted(key)))
    return None if is_sequence else key


def _without_giveaways(
    slide: Slide, found: Options, rest: list[Shape], key: list[int] | None
) -> tuple[list[Option], list[Shape], str]:
    """The options, the rest of the slide, and a doubt about what could not be removed."""
    pointers.check_options(found.options, key)
    rest = pointers.without_pointers(slide, found.extents, rest, key)
    emphasis.level_cells(slide, found.spots)
    labels = emphasis.level(slide, found.labels, key)
    options = emphasis.level(slide, found.options, key)
    doubt = pointers.doubt_of_signs(options, key) or pointers.doubt_of_signs(labels, key)
    if key and not doubt:
        doubt = pointers.doubt_of_outlines(options, key)
        doubt = doubt or pointers.doubt_of_remarks(found.extents, rest, key)
    return options, rest, doubt


def _contradiction(
    key: list[int], found: Options, rest: list[Shape], notes: Notes, *, by_squares: bool
) -> str:
    if by_squares:
        stressed = emphasis.ticked(found.options) | emphasis.ticked(found.labels)
    else:
        stressed = emphasis.singled_out(found.options) | emphasis.singled_out(found.labels)
    if not stressed <= set(key):
        return _("The key names one option, but another is ticked or emphasised.")
    text = " ".join(block.words for block in rest)
    if (count := count_asked_for(text)) and count != len(key):
        message = _("The slide asks for {count} answers, but the key has {actual}.")
        return message.format(count=count, actual=len(key))
    swapped = by_squares and 1 < len(key) == len(found.options) - 1
    if swapped and "format" not in notes.settings and asks_for_one(text):
        return _("The slide asks for one answer, but all squares except one are dark.")
    return ""


def _shown_keys(found: Options, words: list[str]) -> dict[Paragraph, list[int]]:
    """Lines such as "Answer: B" on the slide. Above the options only a letter is taken for one."""
    shown = {}
    for line, text in key_lines(found.rest).items():
        below = line.box.top > found.spots[0].top
        if key := named_options(
            text, words if below else [""] * len(words), numbered=found.numbered
        ):
            shown[line] = key
    area = around(found.extents)
    for block in (
        *without(found.rest, list(shown)),
        *(p for option in found.options for p in option),
    ):
        for line in (line for paragraph in block.paragraphs for line in paragraph.split("\n")):
            match = KEY_LINE.fullmatch(line.words)
            inside = line.box.top > area.top and line.box.gap_across(area) < 0
            if match and match[1].strip("_.… ") and inside:
                raise shows_key(line.words)
    return shown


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
