"""What is on a slide without showing there. It may be the key, and must not come to light."""

from collections.abc import Iterator
from itertools import chain

from itembank.imports.archives import load_image
from itembank.imports.decks.figures import is_raster
from itembank.imports.decks.package import Part, find
from itembank.imports.decks.shapes import RECTANGLES, Shape, read_shapes
from itembank.imports.decks.styles import Styles


def note_covers(shapes: list[Shape]) -> None:
    """A picture's own file would show what the author has covered."""
    for index, shape in enumerate(shapes):
        if shape.kind == "picture":
            above = shapes[index + 1 :]
            shape.covers = [s for s in above if s.fill and s.frame.gap(shape.frame) < -4]


def hidden_text(shapes: list[Shape], squares: list[Shape], slide: Part, styles: Styles) -> str:
    """The first text that is covered or has the colour of the background, if there is any."""
    texts = chain(_covered(shapes, squares, slide), _camouflaged(shapes, slide, styles))
    return next((text for text in texts if text.strip("_. …")), "")


def _covered(shapes: list[Shape], squares: list[Shape], slide: Part) -> Iterator[str]:
    for index, upper in enumerate(shapes):
        if upper.outline not in RECTANGLES or not (upper.fill or upper.kind == "picture"):
            continue
        texts = [shape for shape in shapes[:index] if shape.kind == "text"]
        cells = [] if upper in squares else [c for shape in shapes[:index] for c in shape.cells]
        for line in (line for part in (*texts, *cells) for line in part.paragraphs):
            if upper.frame.encloses(line.box) and _is_opaque(upper, slide):
                yield line.words


def _is_opaque(shape: Shape, slide: Part) -> bool:
    if shape.fill:
        return find(shape.element, "**/alpha") is None
    file = slide.target(find(shape.element, "blipFill/blip"), "embed")
    if not file or not is_raster(file.data) or shape.element.xpath(".//*[@amt]"):
        return False
    return load_image(file.path, file.data).convert("RGBA").getchannel("A").getextrema()[0] == 255


def _camouflaged(shapes: list[Shape], slide: Part, styles: Styles) -> Iterator[str]:
    look = f"colour:{styles.background}"
    for shape in shapes:
        for line in shape.paragraphs:
            text = "".join(run.text for run in line.runs if look in run.look)
            if text.strip() and not any(
                (back.fill or back.kind != "text") and back.frame.gap(line.box) < 0
                for back in chain(shapes, _backdrop(slide))
            ):
                yield text


def _backdrop(slide: Part) -> Iterator[Shape]:
    layout = slide.linked("slideLayout")
    for part in filter(None, (layout, layout and layout.linked("slideMaster"))):
        yield from read_shapes(part, Styles(slide))
