"""The English and German phrases that tell a question from an instruction or a key."""

import re

from itembank.imports.decks.text import Paragraph

_ANSWER_WORDS = (
    r"(?:the )?(?:correct|right) (?:answers?|options?)|answers?"
    r"|(?:answer )?key|correct|accepted(?: answers?)?|solutions?"
    r"|(?:(?:richtige|korrekte) )?(?:antwort(?:en)?|lösung(?:en)?|loesung)|richtig|schlüssel"
)
KEY_LINE = re.compile(rf"(?:{_ANSWER_WORDS})\s*[:=]\s*(.*)", re.IGNORECASE)
_INSTRUCTION = re.compile(
    r"(?:please |bitte )?(?:"
    r"(?:select|tick|choose|check|mark|click|pick|circle|type|enter|write|give|explain|justify)\b"
    r".*\b(?:answers?|box(?:es)?|options?|appl(?:y|ies)|rows?|one|two|three|sentences|reasons?)\b"
    r"|(?:kreuze|wähle|markiere|klicke|trage|schreibe|gib|gebe|begründe)n?\b"
    r".*\b(?:an|aus|ein|antwort(?:en)?|lösung(?:en)?|kästchen|sätzen?)\b)",
    re.IGNORECASE,
)
_SEVERAL = re.compile(
    r"\ball (?:\w+ )?that apply|\ball (?:the )?(?:correct|right) answers"
    r"|\balle (?:richtigen|zutreffenden)|\bmehrere antworten",
    re.IGNORECASE,
)


def is_instruction(paragraph: Paragraph) -> bool:
    return len(paragraph.words) < 120 and bool(_INSTRUCTION.match(paragraph.words))


def is_aside(paragraph: Paragraph) -> bool:
    """A line that may follow the options in their box, and is none of them."""
    return is_instruction(paragraph) or bool(KEY_LINE.fullmatch(paragraph.words))


def asks(paragraph: Paragraph) -> bool:
    return paragraph.bold or bool(re.search(r"\?(?![”“\"»«])|[:…]$|\.\.\.$", paragraph.words))


def asks_for_several(text: str) -> bool:
    return bool(_SEVERAL.search(text))
