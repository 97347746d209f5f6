"""The English and German phrases that tell a question from an instruction or a key."""

import re

from itembank.imports.decks.text import Paragraph

_ANSWER_WORDS = (
    r"(?:the )?(?:(?:correct|right) (?:answers?|options?)|answers?)|ans\.?"
    r"|(?:answer )?key|correct|accepted(?: answers?)?|solutions?"
    r"|(?:(?:richtige|korrekte) )?(?:antwort(?:en)?|lösung(?:en)?|loesung)|richtig|schlüssel"
)
_IS = r"\s+(?:is|are|ist|sind|lautet)\b"
_LETTER = r"(?-i:\(?(?:[B-H]|A(?! [a-z]{2}))(?![\w'’-]))"
# Without a colon it takes a letter or the word "correct": "The answer is even" may be an option.
KEY_LINE = re.compile(
    rf"\b(?:(?:the |die )?(?:(?:correct|right) answers?|richtige antwort){_IS}:?"
    rf"|(?:{_ANSWER_WORDS})\s*[:=]"
    rf"|(?:{_ANSWER_WORDS})(?:{_IS}|\s*[-–—]|(?<=\.))(?=\s*{_LETTER}))\s*(.*)",
    re.IGNORECASE,
)
# A line that says no more than "Answer C" or "C is correct", with any of the words left out.
BARE_KEY = re.compile(
    rf"(?:(?:{_ANSWER_WORDS})\b[:.]? )?(.+?)"
    rf"(?: (?:is|ist) (?:the )?(?:{_ANSWER_WORDS}|right))?[.!]*",
    re.IGNORECASE,
)
EXPLANATION = re.compile(
    r"(?:explanation|rationale|feedback|(?:model|sample|example|expected) (?:answer|solution)"
    r"|mark(?:ing)? scheme|erklärung|begründung|musterlösung|erwartungshorizont)\s*:[\s_.…]*\w",
    re.IGNORECASE,
)
ANSWER_TITLE = re.compile(
    r"(?:(?:the |correct )*answers?|solution|antwort|lösung)(?: (?:to|zu) \w+)?[\W\d]*",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(
    r"(?:please |bitte )?(?:"
    r"(?:select|tick|choose|check|mark|click|pick|circle|type|enter|write|give|explain|justify)\b"
    r".*\b(?:answers?|box(?:es)?|options?|appl(?:y|ies)|rows?|one|two|three|sentences|reasons?)\b"
    r"|(?:select|tick|choose|check|mark) all that\b"
    r"|(?:kreuze|wähle|markiere|klicke|trage|schreibe|gib|gebe|begründe)n?\b"
    r".*\b(?:an|aus|ein|antwort(?:en)?|lösung(?:en)?|kästchen|sätzen?)\b)",
    re.IGNORECASE,
)
_SEVERAL = re.compile(
    r"\ball (?:\w+ )?that apply|\ball (?:the )?(?:correct|right) answers"
    r"|\balle (?:richtigen|zutreffenden)|\bmehrere antworten",
    re.IGNORECASE,
)
_COUNTS = {"two": 2, "three": 3, "four": 4, "zwei": 2, "drei": 3, "vier": 4}
_COUNT = re.compile(
    rf"\b(?:select|tick|choose|check|mark|pick|circle|kreuze|wähle) (?:the |exactly |die |genau )?"
    rf"({'|'.join(_COUNTS)}|[2-4])(?: (?:correct |right |best |richtigen? )?"
    r"(?:answers|options|boxes|antworten|kästchen)\b|[.)]|$)",
    re.IGNORECASE,
)
_ONE = re.compile(
    r"\b(?:select|tick|choose|check|mark|pick|circle) (?:only )?"
    r"(?:the (?:one |correct |right |best )+(?:answer|option)|one (?:answer|box|option))\b"
    r"|\bdie richtige antwort\b",
    re.IGNORECASE,
)


def is_instruction(paragraph: Paragraph) -> bool:
    return len(paragraph.words) < 120 and bool(_INSTRUCTION.match(paragraph.words))


def is_aside(paragraph: Paragraph) -> bool:
    """A line that may follow the options in their box, and is none of them."""
    return is_instruction(paragraph) or bool(KEY_LINE.fullmatch(paragraph.words))


def asks(paragraph: Paragraph) -> bool:
    return paragraph.bold or bool(re.search(r"\?(?![”“\"»«])|[:…]$|\.\.\.$", paragraph.words))


def asks_for_one(text: str) -> bool:
    return bool(_ONE.search(text)) and not asks_for_several(text)


def count_asked_for(text: str) -> int | None:
    """As in "Select two answers"."""
    match = _COUNT.search(text)
    return (_COUNTS.get(match[1].lower()) or int(match[1])) if match else None


def asks_for_several(text: str) -> bool:
    return bool(_SEVERAL.search(text))
