"""What a slide inherits from its layout, master and theme: places, text styles and colours."""

import colorsys
import re
from typing import cast

from PIL import ImageColor

from itembank.imports.decks.package import Element, Part, attribute, children, find, number, tag

Colour = tuple[float, float, float]
FILLS = ("noFill", "solidFill", "gradFill", "pattFill", "blipFill", "grpFill")
_SLOTS = ("dk1", "lt1", "dk2", "lt2", "hlink", "folHlink", *(f"accent{n}" for n in range(1, 7)))
TITLES = ("title", "ctrTitle")
FOOTERS = ("ftr", "dt", "sldNum", "hdr")


def placeholder(shape: Element) -> Element:
    return shape.find("*/{*}nvPr/{*}ph")


def role(shape: Element) -> str:
    """The type of a placeholder, and nothing for any other shape."""
    mark = placeholder(shape)
    return "" if mark is None else mark.get("type", "body")


def _family(shape: Element) -> str:
    kind = role(shape)
    return "title" if kind in TITLES else kind if kind in FOOTERS or not kind else "body"


class Styles:
    def __init__(self, slide: Part) -> None:
        layout = slide.linked("slideLayout")
        master = layout and layout.linked("slideMaster")
        theme = slide.linked("themeOverride") or (master and master.linked("theme"))
        self.layout, self._master, self._theme = (
            part.xml if part else None for part in (layout, master, theme)
        )
        self._slide = slide.xml
        self._defaults = find(slide.deck.main.xml, "defaultTextStyle")
        maps = [find(xml, "clrMapOvr/overrideClrMapping") for xml in (slide.xml, self.layout)]
        self._map = next((m for m in maps if m is not None), find(self._master, "clrMap"))

    def lineage(self, shape: Element) -> list[Element]:
        """The shape, then the placeholders that it inherits from."""
        if not role(shape):
            return [shape]
        layout, master = (
            [] if xml is None else [other for other in xml.iterfind(".//{*}sp") if role(other)]
            for xml in (self.layout, self._master)
        )
        index = number(placeholder(shape), "idx")
        alike = [other for other in layout if _family(other) == _family(shape)]
        parents = [other for other in alike if number(placeholder(other), "idx") == index] or alike
        return [shape, *parents[:1], *[m for m in master if _family(m) == _family(shape)][:1]]

    def lists(self, lineage: list[Element]) -> list[Element]:
        """The list styles that apply to a shape's text, the nearest first."""
        name = {"title": "titleStyle", "body": "bodyStyle"}.get(_family(lineage[0]))
        last = find(self._master, f"txStyles/{name}") if name else self._defaults
        return [*(find(shape, "txBody/lstStyle") for shape in lineage), last]

    def fill(self, lineage: list[Element]) -> Colour | None:
        for shape in lineage:
            if (fill := own_fill(find(shape, "spPr"))) is not None:
                group = shape.getparent()
                while fill is not None and tag(fill) == "grpFill" and group is not None:
                    fill, group = own_fill(find(group, "grpSpPr")), group.getparent()
                return self.paint(fill)
            if number(reference := find(shape, "style/fillRef"), "idx"):
                return self.paint(reference)
        return None

    @property
    def background(self) -> Colour | None:
        """The slide's colour, if it has a single one."""
        found = (find(xml, "cSld/bg/*") for xml in (self._slide, self.layout, self._master))
        if (paint := next((one for one in found if one is not None), None)) is None:
            return (1, 1, 1)
        if tag(paint) == "bgRef":  # the theme's first background is its plain one
            return self.paint(paint) if number(paint, "idx") == 1001 else None
        return self.paint(find(paint, "solidFill"))

    def paint(self, fill: Element) -> Colour | None:
        """The colour of a fill; of a gradient or pattern, the mean."""
        named = () if fill is None or tag(fill) == "blipFill" else fill.iter()
        colours = [c for e in named if tag(e).endswith("Clr") and (c := self._colour(e))]
        if not colours:
            return None
        return cast(Colour, tuple(sum(part) / len(colours) for part in zip(*colours, strict=True)))

    def _colour(self, element: Element) -> Colour | None:
        source = element
        if tag(element) == "schemeClr":
            slot = attribute(self._map, element.get("val", ""), element.get("val", ""))
            source = find(self._theme, f"**/clrScheme/{slot}/*") if slot in _SLOTS else None
        colour = None if source is None else _literal(source)
        for change in element if colour else ():
            colour = _changed(cast(Colour, colour), tag(change), number(change, "val") / 1e5)
        return colour


def own_fill(properties: Element) -> Element:
    return next(iter(children(properties, FILLS)), None)


def _literal(element: Element) -> Colour | None:
    if tag(element) == "scrgbClr":
        return cast(Colour, tuple(max(number(element, c) / 1e5, 0) ** (1 / 2.2) for c in "rgb"))
    if tag(element) == "hslClr":
        light, saturation = number(element, "lum") / 1e5, number(element, "sat") / 1e5
        return colorsys.hls_to_rgb(number(element, "hue") / 216e5, light, saturation)
    name = element.get("lastClr") or element.get("val", "")
    if tag(element) == "prstClr":
        name = re.sub("^lt", "light", re.sub("^dk", "dark", name))
    try:
        channels = ImageColor.getrgb(name if tag(element) == "prstClr" else f"#{name}")
    except ValueError:
        return None
    return channels[0] / 255, channels[1] / 255, channels[2] / 255


def _changed(colour: Colour, change: str, value: float) -> Colour:
    hue, light, saturation = colorsys.rgb_to_hls(*colour)
    changed: tuple[float, ...] = colour
    if change in ("lumMod", "lumOff"):
        light = light * value if change == "lumMod" else light + value
        changed = colorsys.hls_to_rgb(hue, min(max(light, 0), 1), saturation)
    elif change == "satMod":
        changed = colorsys.hls_to_rgb(hue, light, min(saturation * value, 1))
    elif change in ("shade", "tint"):  # these two work on linear light
        white = 1 - value if change == "tint" else 0
        changed = tuple(max(c**2.2 * value + white, 0) ** (1 / 2.2) for c in colour)
    elif change == "alpha":
        changed = tuple(c * value + 1 - value for c in colour)
    return cast(Colour, tuple(min(max(c, 0), 1) for c in changed))
