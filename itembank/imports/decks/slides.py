"""One slide, taken apart into heading, markers, notes and the rest."""

import re
from dataclasses import dataclass, field

from itembank.banks.ids import IdPattern
from itembank.imports.decks import figures, markers
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.headings import read_heading
from itembank.imports.decks.notes import Notes, read_notes
from itembank.imports.decks.package import Element, Part, attribute
from itembank.imports.decks.shapes import Shape, read_shapes
from itembank.imports.decks.styles import Styles
from itembank.imports.decks.text import EQUATION, Paragraph


@dataclass(eq=False)
class Slide:
    """`concealed` is what no picture of it may show. One that is not `faithful` gets none."""

    number: int
    part: Part
    page: Box
    heading: Paragraph | None
    ids: list[str]
    body: list[Shape]
    squares: list[Shape]
    boxes: list[Shape]
    decoration: list[Shape]
    notes: Notes
    divides: bool
    concealed: list[Element] = field(default_factory=list)
    faithful: bool = True

    @property
    def title(self) -> str:
        runs = self.heading.runs if self.heading else ()
        texts = (re.sub("<[^>]*>", "", run.math) if run.math else run.text for run in runs)
        return " ".join("".join(texts).replace(EQUATION, "").split())

    def blocks(self, *, tight: bool = False) -> list[Shape]:
        """Texts, tables and figures."""
        figures.check_showable(self.body, self.part)
        return figures.gather(self.body, self.squares, self.part, tight=tight)


def read_slide(number: int, part: Part, pattern: IdPattern) -> Slide:
    styles, page = Styles(part), Box(0, 0, part.deck.width, part.deck.height)
    shapes = read_shapes(part, styles)
    squares = markers.find_squares(shapes)
    heading = read_heading([shape for shape in shapes if shape not in squares], page, pattern)
    title = [heading.title.box] if heading.title else []
    boxes = [
        box
        for box in markers.find_boxes(heading.body, page)
        if not any(box.frame.holds(other) for other in (*title, *(s.frame for s in squares)))
        and not (squares and box.words)
    ]
    body = [shape for shape in heading.body if shape not in boxes]
    anchors = [*title, *(square.frame for square in squares)]
    decoration = [shape for shape in body if figures.is_decoration(shape, body, anchors, page)]
    roles = {shape.role for shape in shapes}
    return Slide(
        number,
        part,
        page,
        heading.title,
        heading.ids,
        [shape for shape in body if shape not in decoration],
        markers.visible(squares),
        boxes,
        decoration,
        read_notes(part),
        divides=attribute(styles.layout, "type") in ("title", "secHead")
        or bool(roles & {"ctrTitle", "subTitle"}),
        concealed=[shape.element for shape in (*squares, *boxes)],
    )
