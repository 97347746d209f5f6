"""What an animation brings onto a slide."""

from django.utils.translation import gettext as _

from itembank.imports.decks.answers import Answer
from itembank.imports.decks.figures import members_of
from itembank.imports.decks.package import Element, attribute, find, number
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Slide
from itembank.imports.parsed import Fault


def check_animation(slide: Slide, answer: Answer) -> None:
    """What comes in on a click after the question and its options is usually the answer."""
    clicks = _clicks(slide)

    def entrance(block: Shape) -> int:
        lines = (line.element for member in members_of(block) for line in member.paragraphs)
        shapes = (e for member in members_of(block) for e in (member.element, *member.groups))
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
