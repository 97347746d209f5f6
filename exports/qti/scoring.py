"""Declarations and response processing that score as `itembank.items.formats` does."""

import unicodedata
from decimal import Decimal

from exports.choices import option_ids, row_ids
from exports.qti.dialects import Dialect
from exports.snapshot import Item
from exports.xml import Element
from itembank.items import markup
from itembank.items.formats import Matrix, MultipleChoice, ShortAnswer, SingleChoice, numbers_in

RESPONSE = "RESPONSE"
Scoring = tuple[Element, Element | None]


def scoring(q: Dialect, item: Item) -> Scoring:
    """The response's declaration, and its processing unless people score it."""
    options = option_ids(item)
    match item.content.response:
        case SingleChoice(key=key):
            return _choices(q, "single", "identifier", [options[key]])
        case MultipleChoice(key=keys, partial_credit=partial):
            right = [options[key] for key in keys]
            points = {o: 1 if o in right else -1 for o in options} if partial else None
            return _choices(q, "multiple", "identifier", right, points)
        case Matrix(key=keys, partial_credit=partial):
            right = [f"{row} {options[key]}" for row, key in zip(row_ids(item), keys, strict=True)]
            points = dict.fromkeys(right, 1) if partial else None
            return _choices(q, "multiple", "directedPair", right, points)
        case ShortAnswer() as response:
            return _text(q, response) if response.tolerance is None else _number(q, response)
    return _declaration(q, "single", "string", []), None


def outcomes(q: Dialect, item: Item) -> list[Element]:
    points = item.content.max_score
    by_people = q.is_qti3 and not item.content.machine_scorable
    return [
        q(
            "outcomeDeclaration",
            q("defaultValue", q("value", default)),
            identifier=name,
            cardinality="single",
            baseType="float",
            **more,
        )
        for name, default, more in (
            (
                "SCORE",
                0,
                {"normalMaximum": points, "externalScored": "human" if by_people else None},
            ),
            ("MAXSCORE", points, {}),
        )
    ]


def _declaration(
    q: Dialect, cardinality: str, base_type: str, right: list[str], mapping: Element | None = None
) -> Element:
    return q(
        "responseDeclaration",
        q("correctResponse", *(q("value", value) for value in right)) if right else None,
        mapping,
        identifier=RESPONSE,
        cardinality=cardinality,
        baseType=base_type,
    )


def _mapping(q: Dialect, points: dict[str, int], case_sensitive: bool = True) -> Element:
    entries = (
        q("mapEntry", mapKey=key, mappedValue=value, caseSensitive=case_sensitive)
        for key, value in points.items()
    )
    return q("mapping", *entries, lowerBound=0, defaultValue=0)


def _choices(
    q: Dialect,
    cardinality: str,
    base_type: str,
    right: list[str],
    points: dict[str, int] | None = None,
) -> Scoring:
    mapping = _mapping(q, points) if points else None
    template = q.template.format("map_response" if points else "match_correct")
    return (
        _declaration(q, cardinality, base_type, right, mapping),
        q("responseProcessing", template=template),
    )


def _text(q: Dialect, response: ShortAnswer) -> Scoring:
    """The mapping alone would fail an answer with a stray space, so patterns come first."""
    texts = {
        response.comparable(text): " ".join(unicodedata.normalize("NFC", text).split())
        for text in map(markup.printable, reversed(response.accepted))
    }
    accepted = list(reversed(texts.values()))
    mapping = _mapping(q, dict.fromkeys(accepted, 1), response.case_sensitive)
    tests = [_spelled(q, text, response.case_sensitive) for text in texts]
    return (
        _declaration(q, "single", "string", accepted[:1], mapping),
        _one_point_if(q, tests, q("mapResponse", identifier=RESPONSE)),
    )


def _spelled(q: Dialect, text: str, case_sensitive: bool) -> Element:
    """QTI's patterns must match the whole answer, but some players only search for them.

    Ruling out any answer with more characters makes both readings agree.
    """
    letters = "".join(_letter(character, case_sensitive) for character in text)
    longer = rf"(\s*\S){{{len(text.replace(' ', '')) + 1}}}[\s\S]*"
    return q(
        "and",
        q("patternMatch", _answer(q), pattern=rf"\s*{letters}\s*"),
        q("not", q("patternMatch", _answer(q), pattern=longer)),
    )


def _letter(character: str, case_sensitive: bool) -> str:
    capital = character.upper()
    if character == " ":
        return r"\s+"
    if not case_sensitive and capital != character and capital.lower() == character:
        return f"[{character}{capital}]"
    if character == "$":
        return "[$]"
    return f"\\{character}" if character in r"\|.?*+(){}[]^" else character


def _number(q: Dialect, response: ShortAnswer) -> Scoring:
    """Bounds in decimal arithmetic, so that an answer exactly on one is right."""
    keys = [Decimal(repr(numbers_in(text)[0])) for text in response.accepted]
    tolerance = Decimal(repr(response.tolerance))
    tests = [
        q(
            "and",
            q("gte", _answer(q), _float(q, key - tolerance)),
            q("lte", _answer(q), _float(q, key + tolerance)),
        )
        for key in keys
    ]
    return (
        _declaration(q, "single", "float", [f"{keys[0].normalize():f}"]),
        _one_point_if(q, tests, _float(q, 0)),
    )


def _one_point_if(q: Dialect, tests: list[Element], otherwise: Element) -> Element:
    def score(value: Element) -> Element:
        return q("setOutcomeValue", value, identifier="SCORE")

    return q(
        "responseProcessing",
        q(
            "responseCondition",
            q("responseIf", q("isNull", _answer(q)), score(_float(q, 0))),
            q("responseElseIf", q("or", *tests), score(_float(q, 1))),
            q("responseElse", score(otherwise)),
        ),
    )


def _answer(q: Dialect) -> Element:
    return q("variable", identifier=RESPONSE)


def _float(q: Dialect, value: Decimal | int) -> Element:
    return q("baseValue", value, baseType="float")
