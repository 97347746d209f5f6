"""One slide, taken apart into heading, markers, notes and the rest."""

from dataclasses import dataclass, field
from enum import Enum

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from itembank.banks.ids import IdPattern
from itembank.imports.decks import figures, gathering, hiding, markers
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.headings import read_heading
from itembank.imports.decks.notes import Notes, read_notes
from itembank.imports.decks.package import Element, Part, attribute
from itembank.imports.decks.shapes import Shape, read_shapes
from itembank.imports.decks.styles import Styles
from itembank.imports.decks.text import Paragraph, Run
from itembank.imports.parsed import Fault
from itembank.items.markup import plain


class Removal(Enum):
    """What was taken to show the key, though it may be part of the item, as in "A*"."""

    MARK = gettext_lazy("a star or an x was taken for a mark of the key and removed")
    SHAPE = gettext_lazy("a shape at the right option was taken for a pointer and removed")
    DESCRIPTION = gettext_lazy("a picture's description named the key and was removed")


@dataclass(eq=False)
class Slide:
    """No picture may show what is `concealed` or `erased`. One not `faithful` gets no picture."""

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
    hidden_text: str
    concealed: list[Element] = field(default_factory=list)
    erased: list[Run] = field(default_factory=list)
    faithful: bool = True
    removals: set[Removal] = field(default_factory=set)

    @property
    def title(self) -> str:
        runs = self.heading.runs if self.heading else ()
        return " ".join("".join(plain(run.math) if run.math else run.text for run in runs).split())

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [p for shape in self.body for part in (shape, *shape.cells) for p in part.paragraphs]

    def blocks(self, *, tight: bool = False) -> list[Shape]:
        """Texts, tables and figures."""
        if self.hidden_text:  # it would be imported although nobody sees it, and may be a key
            message = _(
                "“{text}” lies under a shape, or has the background's colour. Show or remove it."
            )
            raise Fault("unclear_layout", message.format(text=self.hidden_text[:60]))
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
    hiding.note_covers([shape for shape in heading.body if shape not in squares])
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
        hidden_text=hiding.hidden_text(heading.body, squares, part, styles),
        concealed=[shape.element for shape in (*squares, *boxes)],
    )
