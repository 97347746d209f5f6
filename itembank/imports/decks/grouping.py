"""Which slides make one item, and which are only covers and section headings."""

import re

from itembank.banks.ids import IdPattern
from itembank.imports.decks.keys import named_options
from itembank.imports.decks.lettered import label_of
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.text import EQUATION
from itembank.imports.decks.wording import ANSWER_TITLE, EXPLANATION, KEY_LINE


def id_of(slides: list[Slide]) -> str | None:
    return next((id_ for slide in slides for id_ in slide.ids), None)


def takes_answers(slide: Slide) -> bool:
    """Under an ID, a lettered list with no key may be part of a text that the item goes on from."""
    adorned = slide.divides and len(slide.squares) < 2 and not (slide.ids or slide.notes.keys)
    if slide.squares or slide.boxes:
        return not adorned
    if slide.notes.keys and not slide.ids:
        return True
    letters = {label[1] for p in slide.paragraphs if (label := label_of(p)) and label[0] != "1"}
    asks = any("?" in paragraph.words for paragraph in slide.paragraphs) or "?" in slide.title
    return {0, 1} <= letters and bool(slide.notes.keys or (asks and not slide.ids))


def tells_answer(slide: Slide) -> bool:
    """Quiz decks often follow a question with a slide that gives its answer."""
    if slide.ids or takes_answers(slide) or not slide.paragraphs:
        return False
    first = slide.paragraphs[0]
    said, label = KEY_LINE.fullmatch(first.words), label_of(first)
    repeats_option = label and label[0] in "Aa" and re.match(r"\(?\w\) ", first.words)
    return bool(
        EXPLANATION.match(first.words)
        or (repeats_option and not _is_lettered(slide))
        or (said and named_options(said[1], [""] * 8))
        or (ANSWER_TITLE.fullmatch(slide.title) and not slide.divides)
    )


def grouped(slides: list[Slide]) -> list[list[Slide]]:
    """An item runs on while its ID or title stays, up to the slide that takes the answer."""
    groups: list[list[Slide]] = []
    for slide in slides:
        if groups and _continues(groups[-1], slide):
            groups[-1].append(slide)
        else:
            groups.append([slide])
    whole: list[list[Slide]] = []
    for group in groups:
        trails = whole and id_of(group) and id_of(group) == id_of(whole[-1])
        if trails and not takes_answers(group[-1]) and not _is_lettered(group[-1]):
            whole[-1] += group
        else:
            whole.append(group)
    return whole


def _is_lettered(slide: Slide) -> bool:
    return sum(bool(label_of(paragraph)) for paragraph in slide.paragraphs) > 1


def _continues(group: list[Slide], slide: Slide) -> bool:
    id_, last = id_of(group), group[-1]
    if takes_answers(last) or tells_answer(last):
        return False
    if slide.ids and id_:
        return slide.ids == [id_]
    if last.divides or not last.body or (not id_ and _is_unkeyed_question(last, slide)):
        return False
    title = group[0].title
    sequels = (f"{title} (", f"{title} –") if title else ()
    return slide.title == title or slide.title.startswith(sequels)


def _is_unkeyed_question(slide: Slide, following: Slide) -> bool:
    """Quiz slides may all have one title. One that ends in options is no page of the next."""
    ends_lettered = _is_lettered(slide) and bool(label_of(slide.paragraphs[-1]))
    return ends_lettered and not (following.squares or following.boxes)


def divider(slides: list[Slide], pattern: IdPattern, *, first: bool) -> str:
    """Why a slide is no item and no problem, if so. One with much to read is never skipped."""
    slide = slides[0]
    words = " ".join(paragraph.words for paragraph in slide.paragraphs)
    identified = any(pattern.parse(id_) or not slide.divides for id_ in slide.ids)
    if len(slides) > 1 or identified or takes_answers(slide) or _is_lettered(slide):
        return ""
    if tells_answer(slide):
        return ""
    if {"?", EQUATION} & set(words) or any(s.kind in ("table", "object") for s in slide.body):
        return ""
    if slide.divides:
        brief = len(words) <= 400
    elif first:
        brief = len(words) <= 200 and "?" not in slide.title and _pictured(slide) < 0.12
    else:
        limit = 60 if words.endswith(".") else 120
        brief = len(words) <= limit and len(slide.paragraphs) <= 3 and "?" not in slide.title
        brief = brief and _pictured(slide) < 0.06
    return "" if not brief else "cover" if first else "section"


def _pictured(slide: Slide) -> float:
    return sum(shape.frame.area for shape in slide.body if not shape.words) / slide.page.area
