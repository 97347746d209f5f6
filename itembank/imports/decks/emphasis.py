"""Looks that single out an option, such as bold, a fill or a tick, and how they are levelled."""

from collections import Counter
from dataclasses import replace

from itembank.imports.decks.dressing import EDGES, Option, dress, properties, runs_of
from itembank.imports.decks.figures import members_of
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import children, find, spelt
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Removal, Slide
from itembank.imports.decks.text import TAGS, Paragraph
from itembank.imports.marks import MARKS, marks_in, speaks_of_variables

# These show in a picture only, so no meaning is lost with them.
_PAINT = frozenset({"colour", "highlight", "effect", "fill", "edge", "tick", "cross"})
_WHOLLY = "wholly "
_STRESS = ("b", "u", "colour", "highlight")


def _kind(look: str) -> str:
    return look.removeprefix(_WHOLLY).partition(":")[0]


def words_of(option: Option) -> str:
    return " ".join(part.words for part in option).strip()


def paint_of(part: Shape) -> set[str]:
    edges = [e for e in children(properties(part), EDGES) if len(e) or e.attrib]
    found = {"fill": part.fill, "edge": spelt(edges)}
    return {f"{kind}:{value}" for kind, value in found.items() if value}


def _looks(option: Option) -> set[str]:
    """A bold word is "b", and a bold option is "wholly b" as well."""
    runs = [run.look - {"sub", "sup"} for run in runs_of(option)] or [frozenset()]
    looks = set().union(*runs) | {_WHOLLY + look for look in frozenset.intersection(*runs)}
    for part in option:
        if part.paragraphs or members_of(part)[0].kind != "drawing":  # else they are its content
            looks |= paint_of(part)
        for paragraph in part.paragraphs:
            looks |= {name for name, _match in marks_in(paragraph.text)}
            if bullet := children(find(paragraph.element, "pPr"), ("buClr", "buChar", "buBlip")):
                looks.add(f"bullet:{spelt(bullet)}")
    return looks


def standing_out(options: list[Option]) -> dict[str, set[int]]:
    """Each look that some options have and others lack, with the options that have it."""
    looks = [_looks(option) for option in options]
    having = {
        look: {index for index, own in enumerate(looks) if look in own}
        for look in set().union(*looks)
    }
    if not all(MARKS.keys() & own for own in looks):  # then "□ + 3" is a sum
        having = {look: having[look] for look in having.keys() - {"empty", "filled"}}
    bare = [words_of(o) for o, own in zip(options, looks, strict=True) if "x" not in own]
    if "empty" not in having and speaks_of_variables(bare):
        having.pop("x", None)
    return {look: indexes for look, indexes in having.items() if len(indexes) < len(options)}


def ticked(options: list[Option]) -> set[int]:
    looks = standing_out(options)
    return {index for name in ("tick", "x") for index in looks.get(name, ())}


def singled_out(options: list[Option]) -> set[int]:
    """The options that an author seems to have marked as right: ticked, or wholly emphasised."""
    looks = standing_out(options)
    kinds = Counter(_kind(look) for look in looks if not look.startswith(_WHOLLY))

    def stresses(look: str) -> bool:
        if kinds[_kind(look)] > 2:  # each option has a colour of its own
            return False
        if _kind(look) == "fill":
            return len(looks[look]) == 1 and len(options) > 2
        is_whole = look.startswith(_WHOLLY) and _kind(look) in _STRESS
        return look == "star" or (is_whole and len(looks[look]) * 2 <= len(options))

    return ticked(options).union(*(looks[look] for look in filter(stresses, looks)))


def level(
    slide: Slide, options: list[Option], key: list[int] | None, only: frozenset[str] | None = None
) -> list[Option]:
    """The options without the looks that tell the key, on the slide too. With no key, any may."""
    everyone, right = set(range(len(options))), set(key or ())
    telling = {
        look.removeprefix(_WHOLLY): indexes
        for look, indexes in sorted(standing_out(options).items())
        if not key or look in ("tick", "cross") or indexes <= right or indexes == everyone - right
        if only is None or _kind(look) in only
    }
    if not telling:
        return options
    rare = [indexes for indexes in telling.values() if len(indexes) * 2 <= len(options)]
    model = options[min(everyone, key=lambda i: (i in right, sum(i in each for each in rare)))]
    for option in options:
        dress(option, model, set(map(_kind, telling)))
    # The stored picture of an equation cannot be changed.
    slide.faithful &= not any(run.math for option in options for run in runs_of(option))
    if telling.keys() & {"star", "x"}:
        slide.removals.add(Removal.MARK)
    return [
        [
            replace(part, paragraphs=[_plain(slide, p, set(telling)) for p in part.paragraphs])
            if part.paragraphs
            else part
            for part in option
        ]
        for option in options
    ]


def level_rows(slide: Slide, rows: list[Option], key: tuple[int, ...] | None) -> list[Option]:
    """A matrix's rows keep a stressed word, but no mark or stress of all rows of one column."""
    columns = [{row for row, own in enumerate(key) if own == one} for one in key] if key else None
    kinds = {
        _kind(look)
        for look, indexes in standing_out(rows).items()
        if look in MARKS or (look.startswith(_WHOLLY) and _kind(look) in TAGS)
        if columns is None or indexes in columns
    }
    return level(slide, rows, None, only=_PAINT | kinds)


def _plain(slide: Slide, paragraph: Paragraph, looks: set[str]) -> Paragraph:
    while mark := next((match for name, match in marks_in(paragraph.text) if name in looks), None):
        slide.erased += paragraph.between(*mark.span()).runs
        paragraph = paragraph.cut(*mark.span())
    return paragraph.without(looks)


def level_cells(slide: Slide, spots: list[Box]) -> None:
    """In a table of options, the cells under the squares and the empty ones may be shaded."""
    cells = [
        cell
        for shape in slide.body
        for cell in shape.cells
        if any(cell.frame.top < spot.y < cell.frame.bottom for spot in spots)
        if not cell.words and any(shape.frame.grown(40).holds(spot) for spot in spots)
    ]
    if len({cell.fill for cell in cells}) > 1:
        slide.concealed += [cell.element for cell in cells]
