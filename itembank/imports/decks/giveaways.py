"""What would show the key beside the markers: emphasis, ticks and frames around one option."""

import re
from copy import deepcopy
from dataclasses import replace

from django.utils.translation import gettext as _

from itembank.imports.decks.figures import Figure
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import A, Element, find, remove, tag
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.styles import FILLS
from itembank.imports.decks.text import Paragraph, Run
from itembank.imports.parsed import Fault

TICK = re.compile(
    r"^\s*[*✓✔☑✅]\s*"
    r"|(?<!\s)\s*(?:[*✓✔☑✅]|[(\[](?:correct(?: answer)?|right|key|richtig|korrekt)[)\]])\s*$",
    re.IGNORECASE,
)
_POINTING = re.compile(r"[\W_]*(?:x|correct|richtig|right)?[\W_]*", re.IGNORECASE)
_EMPHASIS = ("b", "i", "u", "strike", "sz")
_PAINT = (*FILLS, "ln", "highlight", "effectLst")


def _runs(option: list[Shape]) -> list[Run]:
    return [r for part in option for p in part.paragraphs for r in p.runs if r.text.strip()]


def _looks(option: list[Shape]) -> set[str]:
    looks = {look for run in _runs(option) for look in run.look} - {"sub", "sup"}
    for part in option:
        line = find(part.element, "spPr/ln/solidFill/*")
        looks |= {f"fill:{part.fill}"} if part.fill else set()
        looks |= {f"line:{line.get('val')}"} if line is not None else set()
        looks |= (
            {"tick"}
            if any(TICK.search(p.text) and len(p.words) > 1 for p in part.paragraphs)
            else set()
        )
    return looks


def standing_out(options: list[list[Shape]]) -> dict[str, set[int]]:
    """Each look that some options have and others lack, with the options that have it."""
    looks = [_looks(option) for option in options]
    having = {
        look: {index for index, own in enumerate(looks) if look in own}
        for look in set().union(*looks)
    }
    return {look: indexes for look, indexes in having.items() if len(indexes) < len(options)}


def singled_out(options: list[list[Shape]]) -> set[int]:
    """The options that an author seems to have marked as right: ticked, or wholly emphasised."""
    return {
        index
        for look, indexes in standing_out(options).items()
        for index in indexes
        if look == "tick"
        or (
            look.split(":")[0] in ("b", "u", "colour", "highlight")
            and len(indexes) * 2 <= len(options)
            and (runs := _runs(options[index]))
            and all(look in run.look for run in runs)
        )
    }


def level(options: list[list[Shape]], key: list[int] | None) -> tuple[list[list[Shape]], bool]:
    """The options without any look that tells the key, on the slide too; with no key, any at all.

    The flag is false if an equation is involved, whose stored picture cannot be changed.
    """
    everyone = set(range(len(options)))
    right = set(key or ())
    telling = {
        look: indexes
        for look, indexes in standing_out(options).items()
        if not key or look == "tick" or indexes <= right or indexes == everyone - right
    }
    if not telling:
        return options, True
    marks = [sum(index in indexes for indexes in telling.values()) for index in everyone]
    model = options[min(everyone, key=lambda index: (index in right, marks[index]))]
    for option in options:
        _dress(option, model, set(telling))
    plain = [
        [
            replace(part, paragraphs=[_plain(p, set(telling)) for p in part.paragraphs])
            if part.paragraphs
            else part
            for part in option
        ]
        for option in options
    ]
    return plain, not any(run.math for option in options for run in _runs(option))


def _plain(paragraph: Paragraph, looks: set[str]) -> Paragraph:
    if "tick" in looks and (tick := TICK.search(paragraph.text)):
        paragraph = (
            paragraph.between(0, tick.start()) if tick.start() else paragraph.between(tick.end())
        )
    return paragraph.without(looks)


def _dress(option: list[Shape], model: list[Shape], looks: set[str]) -> None:
    """Makes the option look like the model in the copy that is drawn."""
    sample = deepcopy(next((find(r.element, "rPr") for r in _runs(model) if not r.math), None))
    for part, other in zip(option, model, strict=False):
        if part.element is not other.element and any(k.startswith(("fill", "line")) for k in looks):
            name = "tcPr" if part.kind == "cell" else "spPr"
            _copy_paint(find(part.element, name), find(other.element, name))
            style, wanted = find(part.element, "style"), find(other.element, "style")
            if style is not None and wanted is not None:
                style[:] = deepcopy(wanted)[:]
        for paragraph in part.paragraphs:
            for run in paragraph.element.iterfind("{*}r"):
                _copy_emphasis(run, sample)
            if "tick" in looks and (tick := TICK.search(paragraph.text)):
                for run in paragraph.between(*tick.span()).runs:
                    _erase(run)


def _erase(run: Run) -> None:
    if (text := find(run.element, "t")) is not None:
        # A symbol font's tick is stored under another code, in a run of its own.
        text.text = "".join(text.text.rsplit(run.text, 1)) if run.text in text.text else ""


def _copy_emphasis(run: Element, sample: Element) -> None:
    if find(run, "rPr") is None:
        run.insert(0, run.makeelement(f"{A}rPr"))
    own = find(run, "rPr")
    for name in _EMPHASIS:
        own.attrib.pop(name, None)
        if sample is not None and name in sample.attrib:
            own.set(name, sample.get(name))
    _copy_paint(own, sample)


def _copy_paint(target: Element, source: Element) -> None:
    if target is None:
        return
    for child in [child for child in target if tag(child) in _PAINT]:
        remove(child)
    start = sum(
        tag(child) in ("xfrm", "prstGeom", "custGeom", "lnL", "lnR", "lnT", "lnB")
        for child in target
    )
    target[start:start] = [
        deepcopy(c) for c in (() if source is None else source) if tag(c) in _PAINT
    ]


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
            rest.append(block)
        elif key and index in key and _is_simple(block):
            slide.concealed += [member.element for member in getattr(block, "members", [block])]
        else:
            message = _("A shape at option {number} may show the key. Move or remove it.")
            raise Fault("unclear_layout", message.format(number=index + 1))
    return rest


def _is_simple(block: Shape) -> bool:
    """Anything more could be part of the item, and must not vanish."""
    members = getattr(block, "members", [block])
    return len(members) <= 2 and all(
        _POINTING.fullmatch(member.words) and (member.kind != "picture" or member.frame.height < 45)
        for member in members
    )


def _pointed(box: Box, options: list[Box], lone: bool = False) -> int | None:
    """The one option that the box is next to and no taller than. A lone tick may be far off."""
    near = [
        (round(box.gap(option)), abs(box.y - option.y), index)
        for index, option in enumerate(options)
        if box.gap_across(option) < 60 or (lone and box.height < 45)
        if box.top - 4 < option.y < box.bottom + 4 and box.height < 1.5 * option.height + 30
    ]
    return min(near)[2] if near else None
