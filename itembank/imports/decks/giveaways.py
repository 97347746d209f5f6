"""Shapes and words beside the markers that would show the key. They go, or a person must look."""

import re
from collections.abc import Iterator
from itertools import chain

from django.utils.translation import gettext as _

from itembank.imports.decks.answers import Answer, shows_key
from itembank.imports.decks.figures import Figure
from itembank.imports.decks.geometry import Box, around
from itembank.imports.decks.notes import named_options
from itembank.imports.decks.package import Element, attribute, find, number
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.wording import EXPLANATION, KEY_LINE, RIGHT, WRONG
from itembank.imports.parsed import Fault
from itembank.items.formats import Choice, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.markup import plain

_POINTING = re.compile(rf"[\W_]*(?:x|right|{RIGHT}|{WRONG})?[\W_]*", re.IGNORECASE)
_CLAUSE = re.compile(r"(?:[.?!|] | [-–] |[(\[])(?=\w{3})")
_VERDICT = re.compile(rf"\b(?:{RIGHT}|{WRONG})\b", re.IGNORECASE)


def _at_option(index: int) -> Fault:
    message = _("Something at option {number} may show the key. Move or remove it.")
    return Fault("unclear_layout", message.format(number=index + 1))


def without_pointers(
    slide: Slide, options: list[Box], blocks: list[Shape], key: list[int] | None
) -> list[Shape]:
    """A tick, arrow or frame at the right option goes. At any other, a person must look."""
    slide.concealed += [
        s.element for s in slide.decoration if _pointed(s.frame, options) is not None
    ]
    rest = []
    for block in blocks:
        pointer = isinstance(block, Figure) or (block.words and _POINTING.fullmatch(block.words))
        lone = not any(isinstance(b, Figure) and not b.source for b in blocks if b is not block)
        index = _pointed(block.box, options, lone or bool(block.words)) if pointer else None
        if index is None:
            _check_no_arrow(block, options, key)
            rest.append(block)
        elif key and index in key and _is_simple(block):
            slide.concealed += [member.element for member in _members(block)]
            slide.concealed += [line.element for line in block.paragraphs]  # a cell stays
        else:
            raise _at_option(index)
    return rest


def _check_no_arrow(block: Shape, options: list[Box], key: list[int] | None) -> None:
    """A large or worded one could also be part of the item, so it is not removed."""
    drawn = [member.outline for member in _members(block)] == ["leftArrow"]
    if drawn or re.match(r"<[-=]|[←⇦⬅]", block.words):
        for index, option in enumerate(options):
            if option.top < block.box.y < option.bottom and (not key or index in key):
                raise _at_option(index)


def _members(block: Shape) -> list[Shape]:
    return block.members if isinstance(block, Figure) else [block]


def _is_simple(block: Shape) -> bool:
    """Anything more could be part of the item, and must not vanish."""
    return len(_members(block)) <= 2 and all(
        _POINTING.fullmatch(member.words) and (member.kind != "picture" or member.frame.height < 45)
        for member in _members(block)
    )


def _pointed(box: Box, options: list[Box], lone: bool = False) -> int | None:
    """The one option that the box is next to and no taller than. A lone tick may be far off."""
    near = [
        (round(box.gap(option)), abs(box.y - option.y), index)
        for index, option in enumerate(options)
        if box.gap_across(option) < 60 or (lone and box.height < 45)
        if box.top - 4 < option.y < box.bottom + 4 or option.grown(6).holds(box)
        if box.height < 1.5 * option.height + 30
    ]
    return min(near)[2] if near else None


def check_options(options: list[list[Shape]], key: list[int] | None) -> None:
    """For a ring or tick that has become part of a picture, and a column that says "correct"."""
    members = [[member for part in option for member in _members(part)] for option in options]
    fewest = min(map(len, members))
    added = [index for index, own in enumerate(members) if len(own) > fewest]
    pictured = all(any(member.kind == "picture" for member in own) for own in members)
    if pictured and added and (not key or set(added) <= set(key)):
        raise _at_option(added[0])
    for index, option in enumerate(options):
        if any(_VERDICT.fullmatch(part.words) for part in option[1:]):
            raise _at_option(index)
    names = [find(member.element, "*/cNvPr") for own in members for member in own]
    described = [name for name in names if attribute(name, "descr")]
    if any(_VERDICT.search(name.get("descr")) for name in described):
        for name in described:
            name.set("descr", "")


def check_words(slides: list[Slide], answer: Answer) -> None:
    """What is left on an item's slides must not state or explain the key."""
    concealed = {element for slide in slides for element in slide.concealed}
    area = around(spot.box for spot in answer.spots) if answer.spots else None
    for slide in slides:
        for words in _lines(slide, concealed):
            said = filter(None, map(KEY_LINE.match, _CLAUSE.split(words)))
            if any(_states_key(one[1].rstrip(")]"), answer) for one in said):
                raise shows_key(words)
    lines = [line for block in answer.rest for line in block.paragraphs]
    for line in lines:
        if EXPLANATION.match(line.words) and (not area or line.box.top > area.top):
            raise shows_key(line.words)
    if not answer.doubt and (words := next(_bare_keys(answer), "")):
        raise shows_key(words)
    _check_animation(slides[-1], answer)


def _lines(slide: Slide, concealed: set[Element]) -> Iterator[str]:
    """With the title, footers and labels. Two cells side by side read as "name: value"."""
    for shape in (shape for shape in slide.shapes if shape.element not in concealed):
        for part in (shape, *shape.cells):
            shown = (line for line in part.paragraphs if line.element not in concealed)
            yield from (piece.words for line in shown for piece in line.split("\n"))
        if len(shape.rows) < 5:
            yield from (f"{row[0].words}: {row[1].words}" for row in shape.rows if len(row) == 2)


def _states_key(text: str, answer: Answer) -> bool:
    response = answer.response
    if isinstance(response, ShortAnswer):
        return not answer.doubt and bool(response.score(text.rstrip(".")))
    if not isinstance(response, Choice):
        return False
    options = list(map(plain, response.options))
    parts = [named_options(part, options) or [-1] for part in re.split(r"[,;] *| and | und ", text)]
    by_words = named_options(text, options) or [*chain(*parts)]
    is_key = by_words == response.key_list or (answer.doubt and -1 not in by_words)
    return bool(is_key or named_options(text, [""] * len(options)))


def _bare_keys(answer: Answer) -> Iterator[str]:
    """The key alone in a corner, or typed into the sentence's gap in another colour."""
    response = answer.response
    lines = [line for block in answer.rest for line in block.paragraphs]
    alone = [block.words for block in answer.rest if len(block.paragraphs) == 1]
    if isinstance(response, ShortAnswer):
        yield from filter(response.accepted.__contains__, [response.unit, *alone])
        for line in lines:
            usual = max(line.runs, key=lambda run: len(run.text))
            odd = (run.text for run in line.runs if {k for k in run.look - usual.look if ":" in k})
            yield from (text for text in odd if text.strip() in response.accepted)
    elif isinstance(response, SingleChoice | MultipleChoice):
        options = list(map(plain, response.options))
        labels = [m.words for block in answer.rest for m in (*_members(block), *block.cells)]
        texts = {*labels, *(line.words for line in lines)}
        named = {text: key for text in texts if (key := named_options(text, options))}
        if all(key == response.key_list for key in named.values()):  # else they label the options
            yield from filter(named.__contains__, alone)


def _check_animation(slide: Slide, answer: Answer) -> None:
    """What comes in on a click after the question and its options is usually the answer."""
    clicks = _clicks(slide)

    def entrance(block: Shape) -> int:
        lines = (line.element for member in _members(block) for line in member.paragraphs)
        shapes = (e for member in _members(block) for e in (member.element, *member.groups))
        return max(clicks.get(element, 0) for element in (*lines, *shapes))

    asking = [
        line.element for block in answer.rest for line in block.paragraphs if "?" in line.text
    ]
    shown = [*map(entrance, answer.parts), *(clicks.get(line, 0) for line in asking)]
    for block in answer.rest:
        if entrance(block) > max(shown, default=0):
            message = _(
                "“{text}” comes in on a click, and may show the key. Move it into the notes, or "
                "remove its animation."
            )
            text = block.paragraphs[-1].words[:60] if block.paragraphs else _("A picture")
            raise Fault("unclear_layout", message.format(text=text))


def _clicks(slide: Slide) -> dict[Element, int]:
    """After how many clicks each shape or paragraph with an entrance effect is there."""
    xml, count = slide.part.xml, 0
    shapes = {name.get("id"): name.getparent().getparent() for name in xml.iter("{*}cNvPr")}
    clicks: dict[Element, int] = {}
    for effect in xml.iterfind("{*}timing//{*}cTn[@presetClass]"):
        count += effect.get("nodeType") == "clickEffect"
        target = find(effect, "**/spTgt")
        shape = shapes.get(attribute(target, "spid"))
        if shape is None or effect.get("presetClass") != "entr":
            continue
        lines = shape.findall("{*}txBody/{*}p")
        if (part := find(target, "txEl/pRg")) is not None:
            clicks |= dict.fromkeys(lines[number(part, "st") : number(part, "end") + 1], count)
        else:
            clicks |= dict.fromkeys([shape, *lines], count)
    return clicks
