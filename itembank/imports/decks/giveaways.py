"""Words on an item's slides that state or explain its key."""

import re
from collections.abc import Iterator
from itertools import chain

from itembank.imports.decks.answers import Answer, shows_key
from itembank.imports.decks.figures import members_of
from itembank.imports.decks.geometry import around
from itembank.imports.decks.keys import named_options
from itembank.imports.decks.package import Element, attribute, find
from itembank.imports.decks.slides import Removal, Slide
from itembank.imports.decks.wording import BARE_KEY, EXPLANATION, KEY_LINE
from itembank.items.formats import Choice, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.markup import plain

_CLAUSE = re.compile(r"(?:[.?!|] | [-–] |[(\[])(?=\w{3})")
# What follows the end of the question, as in "Which is it? (C)" and "Snow is white. TRUE".
_AFTERWORD = re.compile(
    r"(?:[?.:_] ?[(\[] ?([^()\[\]]{1,80}?) ?[)\]]|\? ([^?]{1,80}?)|\. ((?i:true|false)))\.?$"
)
_FILLED = re.compile(r"(?<!_)_++([^_\s][^_]{0,40}+)_++(?!\w)|^\( ?([A-H]) ?\) ?\d+[.)]")
_WORD = re.compile(r"[^\W\d]{3}")


def check_words(slides: list[Slide], answer: Answer) -> None:
    """What is left on an item's slides must not state or explain the key."""
    concealed = {element for slide in slides for element in slide.concealed}
    area = around(spot.box for spot in answer.spots) if answer.spots else None
    for slide in slides:
        for words in _lines(slide, concealed):
            said = filter(None, map(KEY_LINE.match, _CLAUSE.split(words)))
            if any(_states_key(one[1].rstrip(")]"), answer) for one in said):
                raise shows_key(words)
            after = _AFTERWORD.search(words) if slide is slides[-1] else None
            if after and _is_key(after[after.lastindex or 0], answer):
                raise shows_key(words)
    lines = [line for block in answer.rest for line in block.paragraphs]
    for line in lines:
        if EXPLANATION.match(line.words) and (not area or line.box.top > area.top):
            raise shows_key(line.words)
    if words := next(_bare_keys(answer), ""):
        raise shows_key(words)


def _lines(slide: Slide, concealed: set[Element]) -> Iterator[str]:
    """With the title, footers and labels. Two cells side by side read as "name: value"."""
    for shape in (shape for shape in slide.shapes if shape.element not in concealed):
        for part in (shape, *shape.cells):
            shown = (line for line in part.paragraphs if line.element not in concealed)
            yield from (piece.words for line in shown for piece in line.split("\n"))
        if len(shape.rows) < 5:
            yield from (f"{row[0].words}: {row[1].words}" for row in shape.rows if len(row) == 2)


def _is_key(text: str, answer: Answer) -> bool:
    """While the key is in doubt, any option may turn out to be it."""
    response = answer.response
    if isinstance(response, SingleChoice | MultipleChoice):
        named = named_options(text, list(map(plain, response.options)))
        return named == response.key_list or bool(named and answer.doubt)
    return isinstance(response, ShortAnswer) and not answer.doubt and bool(response.score(text))


def _states_key(text: str, answer: Answer) -> bool:
    response = answer.response
    if not isinstance(response, Choice):
        return _is_key(text.rstrip("."), answer)
    options = list(map(plain, response.options))
    parts = [named_options(part, options) or [-1] for part in re.split(r"[,;] *| and | und ", text)]
    by_words = named_options(text, options) or [*chain(*parts)]
    is_key = by_words == response.key_list or (answer.doubt and -1 not in by_words)
    return bool(is_key or named_options(text, [""] * len(options)))


def _bare_keys(answer: Answer) -> Iterator[str]:
    """The key alone in a corner or a callout, under the answer box, or typed into the gap."""
    response = answer.response
    lines = [line for block in answer.rest for line in block.paragraphs]
    single = [m for b in answer.rest for m in members_of(b) if len(members_of(b)) == 1]
    alone = [m[1] for s in single if len(s.paragraphs) < 3 and (m := BARE_KEY.fullmatch(s.words))]
    for line in lines:
        usual = max(line.runs, key=lambda run: len(run.text))
        odd = [run.text for run in line.runs if {k for k in run.look - usual.look if ":" in k}]
        texts = [
            *filter(_WORD.search, odd),
            *(m[m.lastindex or 0] for m in _FILLED.finditer(line.words)),
        ]
        if isinstance(response, ShortAnswer):
            texts += odd
            if any(spot.box.gap(line.box) < -6 for spot in answer.spots):
                texts += [key for key in response.accepted if _has(line.words, key)]
        yield from (line.words for text in texts if text.strip() and _is_key(text.strip(), answer))
    if isinstance(response, ShortAnswer) and not answer.doubt:
        shown = [response.unit, *(text.removesuffix(response.unit).strip() for text in alone)]
        yield from filter(response.accepted.__contains__, shown)
    elif isinstance(response, SingleChoice | MultipleChoice):
        options = list(map(plain, response.options))
        labels = [m.words for block in answer.rest for m in (*members_of(block), *block.cells)]
        said = {*labels, *alone, *(line.words for line in lines)}
        named = {text: key for text in said if (key := named_options(text, options))}
        if len(set(map(tuple, named.values()))) == 1:  # else they label the options
            yield from (text for text in alone if text in named and _is_key(text, answer))


def drop_descriptions(slides: list[Slide], answer: Answer) -> None:
    """PowerPoint describes a picture by itself, often with the very word that is asked for."""
    response = answer.response
    if isinstance(response, SingleChoice | MultipleChoice):
        texts = [plain(option).rstrip(".") for option in response.options]
        right = {texts[index] for index in response.key_list}
    elif isinstance(response, ShortAnswer):
        right = set(texts := list(response.accepted))
    else:
        return
    own = [member for part in answer.parts for member in members_of(part)]
    for slide in slides:
        for name in (find(shape.element, "*/cNvPr") for shape in slide.body if shape not in own):
            said = attribute(name, "descr")
            named = {t for t in texts if said and _WORD.search(t) and _has(said, t)}
            if named and (named <= right or (answer.doubt and len(named) == 1)):
                name.set("descr", "")
                slide.removals.add(Removal.DESCRIPTION)


def _has(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE))
