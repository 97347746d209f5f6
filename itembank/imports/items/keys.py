"""The key of a choice item, as people type it."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase as LETTERS

from django.utils.translation import gettext as _

from itembank.imports.parsed import Fault
from itembank.items import markup

_BETWEEN = re.compile(r"\s*[,;|/+&]\s*|\s+(?:and|und)\s+|\s+", re.IGNORECASE)
_LETTER = re.compile(r"\(?([A-Z])[).:]?")
_NAMED = re.compile(r"^(?:option|choice|answer|antwort)[ _]", re.IGNORECASE)
_LABELLED = re.compile(r"\(?([A-Za-z])[).:]\s+(.+)", re.DOTALL)
Reading = tuple[int, ...]


def read_key(text: str, options: Sequence[str]) -> Reading:
    """The indexes of the options that the text names, provided that it can mean nothing else."""
    readings = {*_by_letter(_NAMED.sub("", text), options), *_by_text(text, options)}
    if not readings:
        readings = set(_by_run_of_letters(text, options))
    if text[:1].isdigit():
        readings |= {_by_number(text, options, first) for first in (0, 1)} - {()}
    if len(readings) == 1:
        return readings.pop()
    if readings:
        raise Fault(
            "ambiguous_key",
            _("The key “{key}” can mean {meanings}. Write it like that, with the bracket.").format(
                key=text, meanings=_(" or ").join(map(spell, sorted(readings)))
            ),
        )
    raise Fault(
        "bad_key",
        _("The key “{key}” names none of the options A to {last}.").format(
            key=text, last=LETTERS[len(options) - 1]
        ),
    )


def spell(reading: Reading) -> str:
    return ", ".join(f"{LETTERS[index]})" for index in reading)


def is_numeric(text: str) -> bool:
    return all(re.fullmatch(r"[0-9]{1,9}", part) for part in _BETWEEN.split(text))


def settle_numbers(keys: Sequence[tuple[str, Sequence[str]]]) -> list[Reading] | None:
    """The readings of a file's numeric keys, if only one way to read them fits them all."""
    ways = [[_by_number(text, options, first) for text, options in keys] for first in (0, 1)]
    texts = (list(_by_text(text, options)) for text, options in keys)
    ways.append([found[0] if len(found) == 1 else () for found in texts])
    fitting = [way for way in ways if all(way)]
    return fitting[0] if fitting and all(way == fitting[0] for way in fitting) else None


def _by_letter(text: str, options: Sequence[str]) -> Iterable[Reading]:
    matches = [_LETTER.fullmatch(part) for part in _BETWEEN.split(text.upper()) if part]
    indexes = [LETTERS.index(match[1]) for match in matches if match]
    if indexes and all(matches) and max(indexes) < len(options):
        yield tuple(indexes)


def _by_run_of_letters(text: str, options: Sequence[str]) -> Iterable[Reading]:
    """Such as "AC". In small letters that is more likely a misspelt option."""
    return _by_letter(" ".join(text), options) if re.fullmatch("[A-Z]+", text) else ()


def _by_number(text: str, options: Sequence[str], first: int) -> Reading:
    if not is_numeric(text):
        return ()
    indexes = tuple(int(part) - first for part in _BETWEEN.split(text))
    return indexes if all(0 <= index < len(options) for index in indexes) else ()


def _by_text(text: str, options: Sequence[str]) -> Iterable[Reading]:
    if not any(options):
        return
    words = [markup.plain(option) for option in options]
    whole = _matching(text, words)
    yield from ((index,) for index in whole)
    if whole:
        return
    if (labelled := _LABELLED.fullmatch(text)) and (
        index := LETTERS.index(labelled[1].upper())
    ) in _matching(labelled[2], words):
        yield (index,)
    for separator in filter(text.__contains__, ";|,"):
        parts = [_matching(part, words) for part in text.split(separator)]
        if all(len(found) == 1 for found in parts):
            yield tuple(found[0] for found in parts)


def _matching(text: str, words: Sequence[str]) -> list[int]:
    """Letter case counts only where it tells options apart, as in "Co" and "CO"."""
    wanted = markup.plain(markup.inline_from_text(text))
    exact = [index for index, word in enumerate(words) if word and word == wanted]
    return exact or [i for i, word in enumerate(words) if word and word.lower() == wanted.lower()]
