"""The characters behind the codes of symbol fonts."""

from django.utils.translation import gettext as _

from itembank.imports.parsed import Fault

_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?", 0x20)),
    **dict(enumerate("≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x40)),
    **dict(enumerate("‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x60)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵", 0xA0)),
    **dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", 0xC0)),
    **dict(enumerate("◊⟨®©™∑", 0xE0)),
    **dict(enumerate("⟩∫", 0xF1)),
}
_WINGDINGS = {
    0x20: " ",
    **dict(enumerate("☺😐☹", 0x4A)),
    **dict(enumerate("●❍■□□❑❒", 0x6C)),
    **dict(enumerate("▪□", 0xA7)),
    0xAB: "★",
    0xD8: "➢",
    **dict(enumerate("←→↑↓↖↗↙↘←→↑↓", 0xDF)),
    **dict(enumerate("⇦⇨⇧⇩⬄⇳", 0xEF)),
    **dict(enumerate("✗✓☒☑", 0xFB)),
}
_WINGDINGS_2 = {0x20: " ", **dict(enumerate("✗✓☒☑☒☒", 0x4F)), 0xA3: "□"}
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}


def is_symbolic(font: str) -> bool:
    return font.lower().startswith(("symbol", "wingdings", "webdings"))


def in_unicode(text: str, font: str, symbol_font: str) -> str:
    """`font` draws a run's letters, and `symbol_font` its codes from U+F020 up."""
    lettered = is_symbolic(font)
    characters = []
    for character in text:
        code = ord(character)
        private = 0xF020 <= code <= 0xF0FF
        if private or (lettered and 0x20 < code <= 0xFF and code != 0xA0):
            name = (symbol_font or font) if private else font
            if not (character := _FONTS.get(name.lower(), {}).get(code & 0xFF, "")):
                raise Fault(
                    "unreadable",
                    _(
                        "A character in the font “{font}” has no known meaning (code {code}). "
                        "Insert it again from an ordinary font."
                    ).format(font=name, code=code & 0xFF),
                )
        characters.append(character)
    return "".join(characters)
