"""The LaTeX of a formula, so that one which arrived as MathML alone can be edited too."""

import re
from typing import Any

import lxml.html

_PATTERNS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
}
_AROUND = {"msqrt": r"\sqrt", "mphantom": r"\phantom", "menclose": r"\boxed"}
_ACCENTS = {"¯": "overline", "‾": "overline", "→": "vec", "^": "hat", "~": "tilde", "˙": "dot"}
_SIGNS = {"−": "-", "\xa0": r"\ ", "\\": r"\backslash ", "\u2061": "", "\u2062": ""}
_LITERAL = str.maketrans(_SIGNS | {sign: "\\" + sign for sign in "{}%&#$_"})


def latex_of(mathml: str) -> str:
    root = lxml.html.fragment_fromstring(mathml, "div")
    source = root.find(".//annotation[@encoding='application/x-tex']")
    return source.text or "" if source is not None else _latex(root).strip()


def _latex(node: Any) -> str:
    parts, text = [_latex(child) for child in node], node.text or ""
    match node.tag:
        case "mtext" | "ms" if text.strip():
            return rf"\text{{{text.replace(chr(160), ' ').translate(_LITERAL)}}}"
        case "mi" if re.fullmatch("[A-Za-z]{2,}", text) or node.get("mathvariant") == "normal":
            return rf"\mathrm{{{text}}}"
        case "mi" | "mn" | "mo" | "mtext":
            return text.translate(_LITERAL)
        case "mspace":
            return r"\,"
        case "annotation":
            return ""
        case "mtable":
            return r"\begin{matrix}" + r"\\ ".join(parts) + r"\end{matrix}"
        case "mtr":
            return "&".join(parts)
        case "mfrac" if node.get("linethickness") == "0":
            return "{" + r"\atop ".join(parts) + "}"
        case "mover" if len(parts) == 2 and parts[1] in _ACCENTS:
            return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
        case "mmultiscripts":
            return _scripts(node, parts)
        case tag if tag in _AROUND:
            return f"{_AROUND[tag]}{{{''.join(parts)}}}"
        case tag if tag in _PATTERNS:
            base, *rest = [*parts, "", "", ""]
            is_one = len(base) == 1 or not _PATTERNS[tag].startswith("{0}")
            return _PATTERNS[tag].format(base if is_one else f"{{{base}}}", *rest)
    return "".join(parts)


def _scripts(node: Any, parts: list[str]) -> str:
    """Pairs of lower and upper scripts follow the base, and after `mprescripts` precede it."""

    def pairs(scripts: list[str]) -> str:
        return "".join(f"{'_^'[n % 2]}{{{text}}}" for n, text in enumerate(scripts) if text)

    tags = [child.tag for child in node]
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    return f"{{}}{pairs(parts[split + 1 :])}{{{''.join(parts[:1])}}}{pairs(parts[1:split])}"
