"""Options that carry a letter, typed or automatic, in place of a marker."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from itembank.imports.decks.geometry import Box, around, reading_order
from itembank.imports.decks.pairing import pair_options
from itembank.imports.decks.shapes import Shape, without
from itembank.imports.decks.text import Paragraph
from itembank.imports.decks.wording import asks, is_aside
from itembank.imports.marks import AFTER_LETTER, BEFORE_LETTER
from itembank.imports.parsed import Fault

_NAME = r"[A-Za-z]|\d\d?"
_LABEL = re.compile(
    rf"\s*(?:{BEFORE_LETTER}|(?:Option|Choice) )?(?:[(\[]?({_NAME}){AFTER_LETTER}?"
    r"(?:[)\]）．]\s*|[.:](?:\s+|$)|(?<=[A-H])\.(?!\w\.))"
    r"|([A-Z])(?:\t\s*|\s*$)|([A-H]) [-–] (?![A-Z]\b))"
)
_NEXT = rf"[(\[]?(?:{_NAME}){AFTER_LETTER}?[.):\]]\s"
_BEFORE_LABEL = rf"(?<!\s)(?: *[\n\t]\s*+(?=(?:{BEFORE_LETTER})?{_NEXT})| {{2,}}+(?=\*?{_NEXT}))"


@dataclass
class Options:
    """Each option's parts, where it is ticked, and what else is on the slide."""

    options: list[list[Shape]]
    spots: list[Box]
    rest: list[Shape]
    numbered: bool = False
    labels: list[list[Shape]] = field(default_factory=list)  # the letters, where they are typed

    @property
    def extents(self) -> list[Box]:
        return [
            around([spot, *(part.box for part in option)])
            for spot, option in zip(self.spots, self.options, strict=True)
        ]


def several_questions() -> Fault:
    return Fault("unsupported", _("The slide has several questions. Give each its own slide."))


def label_of(paragraph: Paragraph) -> tuple[str, int, Paragraph] | None:
    """The kind of label ("A", "a", "A -" or "1"), its index from 0, and the text after it."""
    if paragraph.numbering in ("A", "a", "1"):
        return paragraph.numbering, paragraph.count - 1, replace(paragraph, numbering="")
    if not (match := _LABEL.match(paragraph.text)):
        return None
    name = match[1] or match[2] or match[3]
    kind = _kind(name)
    index = int(name) - 1 if name.isdigit() else ord(name) - ord(kind)
    rest = replace(paragraph.between(match.end()), numbering="")
    return "A -" if match[3] else kind, index, rest  # with a dash, it may be a figure's legend


def _kind(name: str) -> str:
    return "1" if name.isdigit() else "A" if name.isupper() else "a"


def _letter(block: Shape, line: Paragraph, text: Paragraph) -> list[Shape]:
    return [replace(block, paragraphs=[line.between(0, len(line.text) - len(text.text))])]


def unlettered(found: Options) -> tuple[list[int], Options] | None:
    """Options that have letters as well as markers follow their letters, and lose them."""
    order, options, letters = {}, {}, {}
    for position, option in enumerate(found.options):
        text = next((part for part in option if part.paragraphs), None)
        if not text or not (label := label_of(text.paragraphs[0])) or label[0] == "1":
            return None
        lines = [line for line in (label[2], *text.paragraphs[1:]) if line.words]
        parts = [replace(text, paragraphs=lines) if part is text else part for part in option]
        order[label[1]] = position
        letters[label[1]] = _letter(text, text.paragraphs[0], label[2])
        options[label[1]] = [part for part in parts if part.paragraphs or part.kind == "figure"]
    indexes = range(len(found.options))
    if not all(options.get(index) for index in indexes):
        return None
    positions = [order[index] for index in indexes]
    spots = [found.spots[position] for position in positions]
    labels = [letters[index] for index in indexes]
    return positions, Options([options[i] for i in indexes], spots, found.rest, labels=labels)


class _Entry(NamedTuple):
    place: int  # in the alphabet, from 0
    block: Shape
    line: Paragraph
    text: Paragraph  # the line without its label


def find_lettered(blocks: list[Shape], keys: list[str]) -> Options | None:
    """Of several lists, such as statements and then options, the last holds the options."""
    blocks = [replace(b, paragraphs=_lines(b)) if b.paragraphs else b for b in blocks]
    lists: dict[str, list[_Entry]] = {}
    for block in reading_order(blocks):
        for line in block.paragraphs:
            if (label := label_of(line)) and (keys or label[0] != "1"):
                entry = _Entry(label[1], block, line, label[2])
                lists[label[0]] = [*lists.pop(label[0], []), entry]
    lists = {kind: found for kind, found in lists.items() if min(e.place for e in found) == 0}
    if "1" in lists and _come_before_question(lists["1"], blocks):
        del lists["1"]
    if not lists:
        return None
    first = re.match(r"\(?(\w)\b", keys[0]) if keys else None
    keyed = _kind(first[1]) if first else ""  # how the key is written
    kind = max(
        lists,
        key=lambda kind: (len(lists[kind]) > 1, kind in ("A", "a", keyed), list(lists).index(kind)),
    )
    entries = _without_stem(lists[kind])
    if sum(bool(entry.text.words) for entry in entries) > 1:  # then a bare letter labels a figure
        entries = [entry for entry in entries if entry.text.words or len(entry.line.words) > 1]
    entries.sort(key=lambda entry: entry.place)
    count = min(set(range(len(entries) + 1)) - {entry.place for entry in entries})
    # "I." or "z. B." is no option.
    entries = [entry for entry in entries if entry.place <= count + 1]
    if not entries:
        return None
    if len(entries) != count:
        raise Fault(
            "unclear_layout",
            _("The options' letters repeat or leave a gap. Letter them A, B, C and so on, once."),
        )
    options = _options(entries, blocks, kind == "1")
    if {kind, keyed} == {"A", "a"} and len(lists.get(keyed, ())) > 1:
        message = _("The key is lettered like the first of two lists. Put the options last.")
        raise Fault("unclear_layout", message)
    return options


def _come_before_question(entries: list[_Entry], blocks: list[Shape]) -> bool:
    """Then they are the steps or facts that it asks about."""
    asking = [line for block in blocks for line in block.paragraphs if line.words.endswith("?")]
    return bool(asking) and all(line.box.top > entries[-1].line.box.y for line in asking)


def _without_stem(entries: list[_Entry]) -> list[_Entry]:
    """A question that begins "E. coli" is no fifth option."""
    first, *others = entries
    if len(others) > 1 and others[0].place == 0:
        above, start = first.line.box, others[0].line.box
        if above.y < start.top and above.gap_across(start) < 0:
            return others
    return entries


def _lines(block: Shape) -> list[Paragraph]:
    lines = []
    for paragraph in block.paragraphs:
        parts = paragraph.split(_BEFORE_LABEL)
        lines += parts if len(parts) > 1 else [paragraph]
    return [*lines[:-1], *_run_on(lines[-1])]


def _run_on(line: Paragraph) -> list[Paragraph]:
    """One space parts the options in "C) blue D) grey", but not in "C. Dwight D. Eisenhower"."""
    if not (first := re.match(r"\s*(\(?)([A-Ga-g])([.)]) ", line.text)):
        return [line]
    labels = []
    for letter in map(chr, range(ord(first[2]) + 1, ord(first[2]) + 8)):
        if f" {first[1]}{letter}{first[3]} " not in line.text:
            break
        labels.append(re.escape(f"{first[1]}{letter}{first[3]} "))
    enough = 1 if first[3] == ")" else 2
    return line.split(f" (?={'|'.join(labels)})") if len(labels) >= enough else [line]


def _options(entries: list[_Entry], blocks: list[Shape], numbered: bool) -> Options | None:
    labelled = [entry.line for entry in entries]
    options, taken = [], list(labelled)
    for _index, block, paragraph, text in entries:
        following = block.paragraphs[block.paragraphs.index(paragraph) + 1 :]
        end = next((i for i, line in enumerate(following) if line in labelled), None)
        if end is None:  # after a box's last option, only an indented line goes on with it
            alone = sum(line in labelled for line in block.paragraphs) == 1
            goes_on = (
                (alone or line.indent > paragraph.indent) and not asks(line) and not is_aside(line)
                for line in following
            )
            end = [*goes_on, False].index(False)
        taken += following[:end]
        lines = [line for line in (text, *following[:end]) if line.words]
        options.append([replace(block, paragraphs=lines)] if lines else [])
    rest = without(blocks, taken)
    _check_ends(entries, taken)
    _check_one_question([line for line in taken if line not in labelled], rest)
    if not any(options):
        if not (paired := pair_options([line.box for line in labelled], rest)):
            return None
        options, rest = paired
    elif not all(options):
        raise Fault("unclear_layout", _("An option has a letter but no text."))
    # Just before the letter, so that the length of a starred option tells nothing.
    edges = [
        (line.box.left - (line.indent if line.numbering else 0) - 3, line) for line in labelled
    ]
    spots = [
        Box(x - p.size, p.box.top + 0.1 * p.size, x, p.box.top + 1.1 * p.size) for x, p in edges
    ]
    return Options(options, spots, rest, numbered, [_letter(*entry[1:]) for entry in entries])


def _check_one_question(among_options: list[Paragraph], rest: list[Shape]) -> None:
    others = [line for block in rest for line in block.paragraphs]
    is_listing = sum(bool(label and label[0] in "Aa") for label in map(label_of, others)) > 1
    questions = [line for line in (*among_options, *others) if line.words.endswith("?")]
    if len(questions) > 1 and (is_listing or questions[0] in among_options):
        raise several_questions()


def _check_ends(entries: list[_Entry], taken: list[Paragraph]) -> None:
    """A list may have taken in the question, or have left out its last line."""
    asking = [entry.text.words.endswith("?") for entry in entries]
    if asking[0] and not any(asking[1:]):
        message = _("The question is lettered or numbered like an option. Remove its label.")
        raise Fault("unclear_layout", message)
    _place, block, last, _text = entries[-1]
    for line in block.paragraphs[block.paragraphs.index(last) + 1 :][:1]:
        is_labelled = re.match(rf"(?i)\W?{chr(ord('a') + len(entries) % 26)}\W?\s", line.words)
        is_alike = (
            line.element is last.element.getnext()
            and (line.size, line.words.endswith(".")) == (last.size, last.words.endswith("."))
            and not (line in taken or asks(line) or is_aside(line) or label_of(line))
            and not re.search(r"^[(\[]|:", line.words)
        )
        if is_labelled or is_alike:
            message = _(
                "“{text}” looks like an option. Letter it like the others, or put an empty line "
                "before it."
            )
            raise Fault("unclear_layout", message.format(text=line.words[:60]))
