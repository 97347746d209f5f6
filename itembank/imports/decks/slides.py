"""One slide, taken apart into heading, markers, notes and the rest."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from itembank.banks.ids import IdPattern
from itembank.imports.decks import figures, gathering, markers
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.headings import read_heading
from itembank.imports.decks.notes import Notes, read_notes
from itembank.imports.decks.package import Element, Part, attribute
from itembank.imports.decks.shapes import Shape, read_shapes
from itembank.imports.decks.styles import Styles
from itembank.imports.decks.text import Paragraph
from itembank.imports.parsed import Fault
from itembank.items.markup import plain


@dataclass(eq=False)
class Slide:
    """`concealed` is what no picture of it may show. One that is not `faithful` gets none."""

    number: int
    part: Part
    page: Box
    heading: Paragraph | None
    ids: list[str]
    shapes: list[Shape]
    body: list[Shape]
    squares: list[Shape]
    boxes: list[Shape]
    decoration: list[Shape]
    notes: Notes
    divides: bool
    covered: str
    concealed: list[Element] = field(default_factory=list)
    faithful: bool = True
    lost_stars: bool = False  # taken for marks of the key, though an option may be "A*"

    @property
    def title(self) -> str:
        runs = self.heading.runs if self.heading else ()
        return " ".join("".join(plain(run.math) if run.math else run.text for run in runs).split())

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [p for shape in self.body for part in (shape, *shape.cells) for p in part.paragraphs]

    def blocks(self, *, tight: bool = False) -> list[Shape]:
        """Texts, tables and figures."""
        if self.covered:  # it would be imported although nobody sees it, and may be a key
            message = _(
                "“{text}” lies hidden under a shape. Remove one, or bring the text forward."
            )
            raise Fault("unclear_layout", message.format(text=self.covered[:60]))
        figures.check_showable(self.body, self.part)
        return gathering.gather(self.body, self.squares, self.part, tight=tight)


def read_slide(number: int, part: Part, pattern: IdPattern) -> Slide:
    styles, page = Styles(part), Box(0, 0, part.deck.width, part.deck.height)
    shapes = read_shapes(part, styles)
    notes = read_notes(part)
    heading = read_heading(shapes, page, pattern)
    title = heading.title.box if heading.title else None
    squares, boxes = markers.find_markers(heading.body, title, page, keyed=bool(notes.keys))
    body = [shape for shape in heading.body if shape not in (*squares, *boxes)]
    decoration = gathering.decorations(body, squares, title, page)
    roles = {shape.role for shape in shapes}
    return Slide(
        number,
        part,
        page,
        heading.title,
        heading.ids,
        shapes,
        [shape for shape in body if shape not in decoration],
        markers.visible(squares),
        boxes,
        decoration,
        notes,
        divides=attribute(styles.layout, "type") in ("title", "secHead")
        or bool(roles & {"ctrTitle", "subTitle"}),
        covered=gathering.covered_text(heading.body),
        concealed=[shape.element for shape in (*squares, *boxes)],
    )
