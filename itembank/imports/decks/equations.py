"""PowerPoint's equations (OMML) as MathML."""

import re
import unicodedata
from collections.abc import Callable
from html import escape

from django.utils.translation import gettext as _

from itembank.imports.decks.package import Element, M, attribute, find, tag
from itembank.imports.parsed import Fault

_RAISED = "⁰¹²³⁴-⁹"
_TOKEN = re.compile(
    rf"(?P<mn>\d+(?:[.,]\d+)*|[{_RAISED}]+)|(?P<mi>[^\W\d_{_RAISED}]+|[∞∅])"
    r"|(?P<mtext>\s+)|(?P<mo>.)"
)
_LETTER = re.compile("[\U0001d400-\U0001d4cf\U0001d6a4-\U0001d7ffℎ]")
_DOUBLE_STRUCK = str.maketrans("CNPQRZ", "ℂℕℙℚℝℤ")
_ACCENTS = dict(zip("\u0302\u0303\u0304\u0305\u0307\u0308\u20d7\u20d6", "^~¯¯˙¨→←", strict=True))
SCRIPTS = {
    "f": ("mfrac", "num", "den"),
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
}


def mathml(equation: Element, display: bool) -> str:
    opening = '<math display="block">' if display else "<math>"
    return f"{opening}{''.join(_children(equation))}</math>"


def _children(parent: Element) -> list[str]:
    nodes: list[str] = []
    for child in () if parent is None else parent:
        if tag(child) == "r":
            nodes += _tokens(child)
        elif not tag(child).endswith("Pr"):
            nodes.append(_structure(child))
    return nodes


def _row(parent: Element) -> str:
    nodes = _children(parent)
    return nodes[0] if len(nodes) == 1 else _node("mrow", *nodes)


def _node(name: str, *children: str) -> str:
    return f"<{name}>{''.join(children)}</{name.split()[0]}>"


def _operator(character: str) -> str:
    return _node("mo", escape(character, quote=False)) if character else ""


def _setting(element: Element, name: str, default: str = "") -> str:
    setting = element.find(f"{M}{tag(element)}Pr/{M}{name}")
    return default if setting is None else attribute(setting, f"{M}val", "on")


def _is_on(element: Element, name: str) -> bool:
    return _setting(element, name) in ("on", "1", "true")


def _tokens(run: Element) -> list[str]:
    text = "".join(part.text or "" for part in run.iterfind("{*}t"))
    # Only the mathematical letters: on all text, NFKC would turn m² into m2.
    text = _LETTER.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    if _is_on(run, "nor"):
        return [_node("mtext", escape(text.replace(" ", "\xa0"), quote=False))]
    if _setting(run, "scr") == "double-struck":
        text = text.translate(_DOUBLE_STRUCK)
    upright = _setting(run, "sty") in ("p", "b") or attribute(run.find("{*}rPr[@i]"), "i") == "0"
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, token = str(match.lastgroup), escape(match[0], quote=False)
        if kind == "mi" and not upright:
            tokens += [_node("mi", letter) for letter in token]
        elif kind == "mi" and len(token) == 1:
            tokens.append(_node('mi mathvariant="normal"', token))
        else:
            tokens.append(_node(kind, "\xa0" if kind == "mtext" else token.replace("-", "−")))
    return tokens


def _structure(element: Element) -> str:
    name = tag(element)

    def part(name: str) -> str:
        return _row(find(element, name))

    if name == "f" and _setting(element, "type") in ("lin", "skw"):
        return _node("mrow", part("num"), _operator("/"), part("den"))
    if name == "f" and _setting(element, "type") == "noBar":
        return _node('mfrac linethickness="0"', part("num"), part("den"))
    if name in SCRIPTS:
        return _node(SCRIPTS[name][0], *map(part, SCRIPTS[name][1:]))
    match name:
        case "rad" if _is_on(element, "degHide") or not _children(find(element, "deg")):
            return _node("msqrt", part("e"))
        case "rad":
            return _node("mroot", part("e"), part("deg"))
        case "sPre":
            scripts = "<mprescripts></mprescripts>", part("sub"), part("sup")
            return _node("mmultiscripts", part("e"), *scripts)
        case "func":
            return _node("mrow", part("fName"), '<mspace width="0.17em"></mspace>', part("e"))
        case "box":
            return part("e")
        case "borderBox":
            return _node('menclose notation="box"', part("e"))
        case "phant":
            return _node(
                "mphantom" if _setting(element, "show") in ("0", "off") else "mrow", part("e")
            )
        case "acc" | "bar" | "groupChr":
            return _marked(element, part("e"))
        case "nary":
            return _large_operator(element, part)
        case "d":
            return _brackets(element)
        case "m" | "eqArr":
            return _table(element)
    raise Fault(
        "unreadable",
        _("An equation has a part of unknown kind (“{name}”). Type it again.").format(name=name),
    )


def _marked(element: Element, base: str) -> str:
    mark = _setting(element, "chr", {"acc": "^", "bar": "¯", "groupChr": "⏟"}[tag(element)])
    above = tag(element) == "acc" or _setting(element, "pos") == "top"
    name = 'mover accent="true"' if above else 'munder accentunder="true"'
    return _node(name, base, _operator(_ACCENTS.get(mark, mark)))


def _large_operator(element: Element, part: Callable[[str], str]) -> str:
    sign = _setting(element, "chr", "∫")
    beside = _setting(element, "limLoc", "subSup" if sign in "∫∬∭∮" else "undOvr") == "subSup"
    limits = (
        "<mrow></mrow>" if _is_on(element, f"{name}Hide") else part(name) for name in ("sub", "sup")
    )
    operator = _node("msubsup" if beside else "munderover", _operator(sign), *limits)
    return _node("mrow", operator, part("e"))


def _brackets(element: Element) -> str:
    opening, between, closing = (
        _operator(_setting(element, name, default))
        for name, default in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
    )
    return _node("mrow", opening, between.join(map(_row, element.iterfind(f"{M}e"))), closing)


def _table(element: Element) -> str:
    if tag(element) == "m":
        rows = [
            [_row(cell) for cell in row.iterfind(f"{M}e")] for row in element.iterfind(f"{M}mr")
        ]
    else:  # in a stack of equations, & only aligns
        rows = [[_row(row).replace(_operator("&"), "")] for row in element.iterfind(f"{M}e")]
    return _node("mtable", *(_node("mtr", *(_node("mtd", cell) for cell in row)) for row in rows))
