"""MathML as PowerPoint's equations (OMML), and as a line of text for other programs."""

from html import escape

from itembank.imports.decks.equations import SCRIPTS
from itembank.imports.decks.package import Element

_STRUCTURES = {mathml: (name, *parts) for name, (mathml, *parts) in SCRIPTS.items()}
_TOKENS = ("mi", "mn", "mo", "mtext", "ms")
_UNSHOWN = ("annotation", "mphantom", "none", "mprescripts")
_LINEAR = {"mfrac": "/", "msup": "^", "msub": "_", "mover": "^", "munder": "_"}


def omml(node: Element) -> str:
    if node.tag in _TOKENS:
        text = node.text_content()
        upright = len(text) > 1 or node.get("mathvariant") == "normal"
        style = '<m:sty m:val="p"/>' if upright else ""
        settings = _wrap("rPr", "<m:nor/>" if node.tag == "mtext" else style)
        font = '<a:rPr><a:latin typeface="Cambria Math"/></a:rPr>'
        return _wrap("r", settings + font + _wrap("t", escape(text)))
    parts = [] if node.tag in _UNSHOWN else [omml(child) for child in node]
    return _structure(node, parts) or "".join(parts)


def _structure(node: Element, parts: list[str]) -> str:
    match node.tag, parts:
        case "msqrt", _:
            return _wrap("rad", _setting("rad", "degHide", "on"), deg="", e="".join(parts))
        case "mroot", [base, degree]:
            return _wrap("rad", deg=degree, e=base)
        case "munderover", [base, under, over]:
            return _wrap("limUpp", e=_wrap("limLow", e=base, lim=under), lim=over)
        case "mmultiscripts", [base, "", under, over]:
            return _wrap("sPre", sub=under, sup=over, e=base)
        case "mfrac", [upper, lower] if node.get("linethickness") == "0":
            return _wrap("f", _setting("f", "type", "noBar"), num=upper, den=lower)
        case "menclose", _:
            return _wrap("borderBox", e="".join(parts))
        case "mtable", _:
            return _wrap("m", "".join(parts))
        case "mtr", _:
            return _wrap("mr", "".join(_wrap("e", cell) for cell in parts))
    name, *roles = _STRUCTURES.get(node.tag, ("",))
    if name and len(roles) == len(parts):
        return _wrap(name, **dict(zip(roles, parts, strict=True)))
    return ""


def _wrap(name: str, inner: str = "", /, **parts: str) -> str:
    return f"<m:{name}>{inner}{''.join(_wrap(*part) for part in parts.items())}</m:{name}>"


def _setting(owner: str, name: str, value: str) -> str:
    return _wrap(f"{owner}Pr", f'<m:{name} m:val="{value}"/>')


def linear(node: Element) -> str:
    if node.tag in _TOKENS:
        return node.text_content()
    parts = [] if node.tag in _UNSHOWN else [linear(child) for child in node]
    closed = [part if len(part) < 2 or part.isdigit() else f"({part})" for part in parts]
    match node.tag, closed:
        case name, [_, _] if name in _LINEAR:
            return _LINEAR[name].join(closed)
        case "msubsup" | "munderover", [base, under, over]:
            return f"{base}_{under}^{over}"
        case "mroot", [base, degree]:
            return f"{base}^(1/{degree})"
        case "msqrt", _:
            return f"√({''.join(parts)})"
    return {"mtable": "; ", "mtr": ", "}.get(node.tag, "").join(parts)
