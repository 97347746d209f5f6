"""Moodle XML, for the question types of a plain Moodle that score as the bank does."""

import base64
import re
from collections.abc import Iterator
from functools import partial
from html import escape

from django.utils.translation import gettext_lazy as _

from exports.snapshot import Item, Obstacle, Snapshot
from exports.xml import Element, document, element
from itembank.items import markup
from itembank.items.formats import Matrix, MultipleChoice, ShortAnswer, SingleChoice, numbers_in

# Moodle imports only grades from its own list, which has 1/k for these k.
GRADE_DENOMINATORS = {*range(1, 11), 20}

x = partial(element, None)


def scorable(item: Item) -> Obstacle | None:
    response = item.content.response
    if not isinstance(response, MultipleChoice | Matrix):
        return None
    if len(response.key) != response.max_score:
        return Obstacle("scoring", _("It is all or nothing, and Moodle would give partial credit."))
    if isinstance(response, MultipleChoice):
        if response.max_score in GRADE_DENOMINATORS:
            return None
        return Obstacle("scoring", _("Moodle has no grade for so many right options."))
    words = {markup.plain(html) for html in response.options}
    formatted = re.search("<(img|math|su[bp]|table)|&lt;[A-Za-z/!]", "".join(response.options))
    if formatted or len(words) < len(response.options):
        return Obstacle("format", _("Moodle's matching needs columns of plain, distinct words."))
    return None


def quiz(snapshot: Snapshot) -> bytes:
    questions = []
    for subdomain in snapshot.subdomains:
        path = f"$course$/top/{snapshot.name}/{subdomain.replace('/', '//')}"
        questions.append(x("question", x("category", x("text", path)), type="category"))
        questions += [_question(snapshot, i) for i in snapshot.items if i.subdomain == subdomain]
    return document(x("quiz", *questions))


def _question(snapshot: Snapshot, item: Item) -> Element:
    response, stem = item.content.response, item.stem
    if isinstance(response, ShortAnswer):
        kind = "shortanswer" if response.tolerance is None else "numerical"
        answers = _typed(response)
        if response.unit:
            # Moodle puts the answer box in place of the underscores.
            stem += f"<p>_____ {escape(markup.printable(response.unit))}</p>"
    elif isinstance(response, Matrix):
        kind, answers = "matching", _matches(snapshot, response)
    else:
        assert isinstance(response, SingleChoice | MultipleChoice)
        kind, answers = "multichoice", _choices(snapshot, response)
    return x(
        "question",
        x("name", x("text", item.title or item.id)),
        x("questiontext", *_html(snapshot, stem), format="html"),
        x("defaultgrade", item.content.max_score),
        x("penalty", 0),
        x("idnumber", item.id),
        *answers,
        type=kind,
    )


def _choices(snapshot: Snapshot, response: SingleChoice | MultipleChoice) -> Iterator[Element]:
    single = isinstance(response, SingleChoice)
    yield x("single", single)
    yield x("shuffleanswers", False)
    yield x("answernumbering", "none")
    point = 100 / response.max_score
    for index, html in enumerate(response.options):
        percent = point if index in response.key_list else 0 if single else -point
        yield x("answer", *_html(snapshot, html), fraction=f"{percent:.7g}", format="html")


def _matches(snapshot: Snapshot, response: Matrix) -> Iterator[Element]:
    """A column that no row has as its key goes in with an empty row."""
    yield x("shuffleanswers", False)
    pairs = list(zip(response.rows, response.key, strict=True))
    pairs += [("", column) for column in range(len(response.options)) if column not in response.key]
    for row, column in pairs:
        answer = x("answer", x("text", markup.plain(response.options[column])))
        yield x("subquestion", *_html(snapshot, row), answer, format="html")


def _typed(response: ShortAnswer) -> Iterator[Element]:
    if response.tolerance is not None:
        for text in response.accepted:
            number = x("text", numbers_in(text)[0])
            yield x("answer", number, x("tolerance", response.tolerance), fraction=100)
        return
    yield x("usecase", int(response.case_sensitive))
    for text in response.accepted:
        # A bare asterisk is Moodle's wildcard.
        literal = " ".join(markup.printable(text).split()).replace("*", r"\*")
        yield x("answer", x("text", literal), fraction=100)


def _html(snapshot: Snapshot, html: str) -> Iterator[Element]:
    yield x("text", markup.with_media_at(html, "@@PLUGINFILE@@/"))
    for name in dict.fromkeys(markup.media_in(html)):
        data = base64.b64encode(snapshot.read_media(name)).decode()
        yield x("file", data, name=name, path="/", encoding="base64")
