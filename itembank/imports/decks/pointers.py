"""Shapes and signs at an option that would show the key. They go, or a person must look."""

import re

from django.utils.translation import gettext as _

from itembank.imports.decks.dressing import Option
from itembank.imports.decks.emphasis import paint_of, words_of
from itembank.imports.decks.figures import Figure, members_of
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import attribute, find
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Removal, Slide
from itembank.imports.decks.wording import asks, is_instruction
from itembank.imports.marks import RIGHT, WRONG, suspect
from itembank.imports.parsed import Fault

POINTING = re.compile(rf"[\W_]*(?:x|right|{RIGHT}|{WRONG})?[\W_]*", re.IGNORECASE)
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
        pointer = isinstance(block, Figure) or (block.words and POINTING.fullmatch(block.words))
        lone = not any(isinstance(b, Figure) and not b.source for b in blocks if b is not block)
        lone = lone and (block.box.width < 70 or _is_arrow(block))
        index = _pointed(block.box, options, lone or bool(block.words)) if pointer else None
        if index is None:
            _check_no_arrow(block, options, key)
            if pointer:
                _check_not_above_or_below(block, blocks, options, key)
            rest.append(block)
        elif key and index in key and _is_simple(block):
            slide.removals |= set() if block.words else {Removal.SHAPE}
            slide.concealed += [member.element for member in members_of(block)]
            slide.concealed += [line.element for line in block.paragraphs]  # a cell stays
        else:
            raise _at_option(index)
    return rest


def _is_arrow(block: Shape) -> bool:
    ends = block.element.xpath(".//*[contains(local-name(), 'End')][@type != 'none']")
    return bool(ends) or any("Arrow" in member.outline for member in members_of(block))


def _check_no_arrow(block: Shape, options: list[Box], key: list[int] | None) -> None:
    """A large or worded one could also be part of the item, so it is not removed."""
    drawn = [member.outline for member in members_of(block)] == ["leftArrow"]
    if drawn or re.match(r"<[-=]|[←⇦⬅]", block.words):
        for index, option in enumerate(options):
            if option.top < block.box.y < option.bottom and (not key or index in key):
                raise _at_option(index)


def _check_not_above_or_below(
    block: Shape, blocks: list[Shape], options: list[Box], key: list[int] | None
) -> None:
    """Where the options stand side by side. Several things in a row are no pointer."""
    box = block.box
    if max(box.size) > 70 or any(b is not block and b.box.gap_down(box) < 0 for b in blocks):
        return
    for index, option in enumerate(options):
        in_row = any(other is not option and other.gap_down(option) < 0 for other in options)
        near = box.gap_across(option) < 0 and box.gap_down(option) < 40
        if in_row and near and (not key or index in key):
            raise _at_option(index)


def _is_simple(block: Shape) -> bool:
    """Anything more could be part of the item, and must not vanish."""
    return len(members_of(block)) <= 2 and all(
        POINTING.fullmatch(member.words) and (member.kind != "picture" or member.frame.height < 45)
        for member in members_of(block)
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
    members = [[member for part in option for member in members_of(part)] for option in options]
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


def doubt_of_signs(options: list[Option], key: list[int] | None) -> str:
    """For what is left after levelling. With no key, a key file would mend the doubt unseen."""
    if not options or not (found := suspect(list(map(words_of, options)), key)):
        return ""
    if not key:
        raise _at_option(found[0])
    return _doubt(f"“{found[1]}”", found[0])


def doubt_of_outlines(options: list[Option], key: list[int]) -> str:
    """A drawing cannot be levelled, since its colour may be what the item asks about."""
    drawn = [
        [member for part in option for member in members_of(part) if member.kind == "drawing"]
        for option in options
    ]
    looks = [frozenset().union(*map(paint_of, own)) for own in drawn]
    wrong = [look for index, look in enumerate(looks) if index not in key]
    if all(drawn) and len(wrong) > len(set(wrong)) == 1 and looks[key[0]] not in wrong:
        return _doubt(_("The colour or outline"), key[0])
    return ""


def doubt_of_remarks(options: list[Box], blocks: list[Shape], key: list[int]) -> str:
    """Words beside the right option alone, which are no picture's caption."""
    shown = [block.frame for block in blocks if not block.paragraphs]
    beside = {
        index: block.words
        for block in blocks
        if block.paragraphs and not any(asks(p) or is_instruction(p) for p in block.paragraphs)
        if (index := _pointed(block.box, options, lone=True)) is not None
        if block.box.x > options[index].x and all(block.box.gap(box) > 30 for box in shown)
    }
    if beside and set(beside) <= set(key):
        return _doubt(f"“{beside[min(beside)][:60]}”", min(beside))
    return ""


def _doubt(what: str, index: int) -> str:
    message = _(
        "{what} at option {number} may show the key. Remove it, or confirm the key if it is part "
        "of the item."
    )
    return message.format(what=what, number=index + 1)
