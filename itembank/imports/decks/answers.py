"""The answer area of an item's last slide: its format, its key and where answers go."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from itembank.imports.decks.figures import Figure, members_of
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.notes import RAISED, Notes
from itembank.imports.decks.shapes import Shape, without
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.text import EQUATION, Paragraph
from itembank.imports.decks.wording import KEY_LINE, is_aside
from itembank.imports.parsed import Fault
from itembank.items.formats import Essay, Response, ShortAnswer, SingleChoice

ESSAY_HEIGHT = 64
MAX_UNIT = 20
MAX_SHORT_ANSWER = 60
# Alternatives, a range, a remark or a worked solution.
_SAYS_MORE = re.compile(
    r"\w (?:or|oder|because|since|weil) \w|\w \(\w\w|[^\W\d]{2}(?:[,;]| /) [^\W\d]{2}|\n|±"
    r"|\d (?:to|and|bis|und) \d|(?:\.| [-–—]) [^\W\d]+ \w+ \w|\d ?[-+×x*·÷/:] ?\d+ ?= ?\d"
    r"|^(?:\S+ ){6}|^[\d.]+[,;] \d"
)
_NO_ANSWER = re.compile(
    r"^(?:\?+|tb[acd]|todo|n/a)\.?$|^s(?:ee|iehe) \w|\b(?:vary|varies)\b", re.IGNORECASE
)
_VERDICTS = (("True", "False"), ("Richtig", "Falsch"), ("Wahr", "Falsch"))


class Spot(NamedTuple):
    box: Box
    option: int | None = None
    row: int | None = None


@dataclass
class Answer:
    """`doubt` says why the key is only a stand-in. `rest` is the slide without its answer area."""

    response: Response
    spots: list[Spot]
    rest: list[Shape]
    doubt: str = ""
    parts: list[Shape] = field(default_factory=list)


def key_lines(blocks: list[Shape]) -> dict[Paragraph, str]:
    """Lines such as "Answer: B" on the slide itself."""
    return {
        line: match[1]
        for block in blocks
        for line in block.paragraphs
        if (match := KEY_LINE.fullmatch(line.words)) and match[1].strip("_.… ")
    }


def shows_key(words: str) -> Fault:
    message = _("“{line}” may show the key. Move it into the notes.")
    return Fault("unclear_layout", message.format(line=words[:100]))


def read_written(slide: Slide, notes: Notes) -> Answer:
    """A short answer or an essay. A slide with a key in its notes needs no box."""
    if len(slide.boxes) > 1:
        raise Fault(
            "unsupported",
            _("The slide has several answer boxes, and an item takes one. Split it into items."),
        )
    spots = [Spot(box.frame) for box in slide.boxes]
    keys = {tuple(filter(None, map(str.strip, key.split("|")))) for key in notes.keys} - {()}
    accepted = min(keys, default=())
    rest = _without_shown_key(slide, accepted)
    typed = " ".join(box.words for box in slide.boxes).strip("_.… ")
    named = notes.settings.get("format", "")
    tall = bool(spots) and spots[0].box.height >= ESSAY_HEIGHT
    if named == "essay" or (
        tall and not named and not 0 < len(min(accepted, key=len, default="")) <= MAX_SHORT_ANSWER
    ):
        if typed and not re.search("(?i)answer|antwort|here|hier", typed[:40]):
            raise Fault(
                "unclear_layout",
                _("The answer box has text in it. Move it out of the box, or into the notes."),
            )
        return Answer(Essay(int(notes.amount("points", whole=True) or 1)), spots, rest)
    unit, rest = _around_box(spots[0].box, rest) if spots else ("", rest)
    doubt = ""
    if len(keys) != 1 or EQUATION in "".join(accepted):
        doubt = _("The notes need one line with the key as plain text, such as “Key: 12 | twelve”.")
    elif not named and any(map(_NO_ANSWER.search, accepted)):
        doubt = _("The key seems to be a remark. Write the answer itself, or “Format: essay”.")
    elif len(accepted) == 1 and not named and _SAYS_MORE.search(accepted[0]):
        doubt = _("The key may be several answers, or hold a remark. Write “Key: 12 | twelve”.")
    unit = notes.settings.get("unit", unit)
    spellings = dict.fromkeys(one for text in accepted for one in _as_typed(text, unit))
    response = ShortAnswer(
        ("0",) if doubt else tuple(spellings),
        notes.amount("tolerance"),
        notes.says_yes("case sensitive"),
        unit,
    )
    return Answer(response, spots, rest, doubt)


def _as_typed(key: str, unit: str) -> list[str]:
    """The unit stands beside the box. Quotes and a full stop may be the author's, or the key's."""
    key = re.sub(rf"(?<=\d)\s*(?:{re.escape(unit)})?\.?$", "", key)
    bare = re.fullmatch(r"[\"“„]([^\"“”]+)[\"”“]\.?|([^.]+)\.", key)
    return [bare[1] or bare[2], key] if bare else [key]


def read_true_or_false(slide: Slide, notes: Notes) -> Answer | None:
    """A statement whose key is "True" has options, even if the slide does not show them."""
    keys = {key.lower().rstrip(".") for key in notes.keys}
    pairs = (pair for pair in _VERDICTS if keys <= {word.lower() for word in pair})
    if len(keys) != 1 or "format" in notes.settings or not (options := next(pairs, None)):
        return None
    words = "|".join(options)
    only_options = re.compile(
        rf"[\W_]*(?:{words})(?:(?:\W+|\W+or\W+)(?:{words}))?\W*", re.IGNORECASE
    )
    blocks = [
        block
        for block in slide.blocks()  # tiles that say "True" and "False" are a figure by now
        if not all(only_options.fullmatch(part.words) for part in block.cells or members_of(block))
    ]
    shown = [line for line in slide.paragraphs if only_options.fullmatch(line.words)]
    for line in shown:
        if any(isinstance(block, Figure) and block.frame.holds(line.box) for block in blocks):
            raise shows_key(line.words)
    if len(shown) > 1 and any(_is_next_option(line, shown[-1]) for line in slide.paragraphs):
        return None
    slide.faithful = False  # it has no place to answer, and may mark the right word
    key = [word.lower() for word in options].index(keys.pop())
    return Answer(SingleChoice(options, key), [], without(blocks, shown))


def _is_next_option(line: Paragraph, last: Paragraph) -> bool:
    """Such as "Not given"."""
    is_brief = line.words.count(" ") < 3 and not is_aside(line)
    return is_brief and line.element is last.element.getnext()


def _without_shown_key(slide: Slide, accepted: tuple[str, ...]) -> list[Shape]:
    blocks = slide.blocks()
    shown = []
    for line, key in key_lines(blocks).items():
        if key.split("|")[0].strip() in accepted:
            shown.append(line)
        elif any(line.box.top > box.frame.bottom for box in slide.boxes):
            raise shows_key(line.words)
    slide.concealed += [line.element for line in shown]
    return without(blocks, shown)


def _around_box(box: Box, blocks: list[Shape]) -> tuple[str, list[Shape]]:
    """The unit after the box. A sentence that the box interrupts keeps a gap there."""
    beside = [
        block
        for block in blocks
        if len(block.paragraphs) == 1 and box.top < block.box.y < box.bottom
        if block.box.gap_across(box) > -8 and block.frame.gap_across(box) < 40
    ]
    before = next((block.paragraphs[0] for block in beside if block.box.x < box.x), None)
    after = next((block.paragraphs[0] for block in beside if block.box.x > box.x), None)
    if before and KEY_LINE.fullmatch(before.words):  # a bare "Answer:"
        blocks, before = without(blocks, [before]), None
    if not after:
        return "", blocks
    if len(after.words) <= MAX_UNIT and EQUATION not in after.words and after.words.count(" ") < 2:
        texts = (
            run.text.translate(RAISED) if "sup" in run.look else run.text for run in after.runs
        )
        return "".join(texts).strip(), without(blocks, [after])
    gap = replace(after.runs[0], text=" _____ ", math="", look=frozenset())
    line = replace(after, runs=(*(before.runs if before else ()), gap, *after.runs))
    rest = without(blocks, [after, *([before] if before else [])])
    return "", [*rest, Shape(None, "text", line.box, [line])]
