"""Whether a column that may hold either holds scores or answers, as far as the file shows it."""

import math
from collections import Counter
from collections.abc import Mapping

from itembank.imports.options import ResponseOptions
from itembank.imports.responses.cells import Slot
from itembank.imports.responses.missing import whole_number
from itembank.items.formats import Choice, ShortAnswer, SingleChoice

SCORES, ANSWERS, UNCLEAR = "scores", "answers", "unclear"
Texts = Mapping[Slot, Counter[str]]


def settle_digits(texts: Texts, options: ResponseOptions) -> dict[Slot, str]:
    """`texts` counts each item's cells in its answer column, without missing codes."""
    choices = {slot: seen for slot, seen in texts.items() if isinstance(_response(slot), Choice)}
    said = {"scores": SCORES, "options": ANSWERS, None: None}[options.values]
    of_choices = said or _of_choices(choices)
    settled = {}
    for slot, seen in texts.items():
        either = slot.source.may_be_scores
        if said == SCORES:
            settled[slot] = SCORES
        elif slot in choices:
            # Among letters, a 0 or a 1 is as likely a code for a missing answer.
            mixed = any(text[0].isalpha() and len(text) == 1 for text in seen)
            doubtful = not said and (mixed or (of_choices == SCORES and not either))
            settled[slot] = UNCLEAR if doubtful else of_choices
        elif not either:
            settled[slot] = ANSWERS
        elif isinstance(response := _response(slot), ShortAnswer):
            settled[slot] = _of_short_answer(response, seen, said, of_choices)
        else:
            settled[slot] = SCORES
    return settled


def _response(slot: Slot) -> object:
    return slot.version and slot.version.content.response


def _of_choices(choices: Texts) -> str:
    """Option numbers are believed only where people pick the key more often than by chance."""
    numbers: set[int] = set()
    above_chance = variance = 0.0
    for slot, seen in choices.items():
        response = _response(slot)
        for text, count in seen.items():
            if (number := whole_number(text)) is None:
                continue
            numbers.add(number)
            if isinstance(response, SingleChoice) and 1 <= number <= len(response.options):
                chance = 1 / len(response.options)
                above_chance += count * ((number - 1 == response.key) - chance)
                variance += count * chance * (1 - chance)
    if 0 in numbers:
        return SCORES
    varied = {1, 2, 3} <= numbers
    return ANSWERS if varied and above_chance > 4 * math.sqrt(variance) else UNCLEAR


def _of_short_answer(
    response: ShortAnswer, seen: Counter[str], said: str | None, of_choices: str
) -> str:
    others = [text for text in seen if whole_number(text) not in (0, 1)]
    if not others:
        if not (response.score("0") or response.score("1")):
            return SCORES
        return said or (SCORES if of_choices == SCORES else UNCLEAR)
    # A lone 9 among zeros and ones is a missing code, even if 9 is the key.
    typed = any(map(response.score, others)) and len(others) >= min(len(seen), 3)
    return ANSWERS if said or typed else SCORES
