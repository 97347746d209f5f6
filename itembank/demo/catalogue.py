"""The demo's items as the files that a content expert would bring: a deck and a table."""

import csv
import io
from datetime import date, timedelta
from importlib.resources import files
from string import ascii_lowercase
from typing import Any

import msgspec
from django.core.files.base import ContentFile

from itembank.banks.ids import DEFAULT_PATTERN, IdParts, IdPattern
from itembank.demo.pictures import draw
from itembank.imports.decks import DeckItem, write_deck
from itembank.items.content import Content
from itembank.items.formats import (
    Essay,
    Matrix,
    MultipleChoice,
    Response,
    ShortAnswer,
    SingleChoice,
)
from itembank.items.markup import paragraphs_from_text

IDS = IdPattern(DEFAULT_PATTERN)
LICENCE_ENDS_IN = timedelta(days=21)


class DemoItem(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    classes: tuple[int, int] = msgspec.field(name="class")
    question: str
    stimulus: str = ""
    instruction: str = ""
    picture: str = ""
    options: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    unit: str = ""
    key: str = ""
    typed_key: str = ""  # a wrong key, which the bank gets in place of the right one
    points: int = 1
    b: float | None = None
    drift: float = 0.0
    licensed: bool = False

    @property
    def response(self) -> Response:
        """With the right key."""
        if self.rows:
            return Matrix(self.options, self.rows, (0,) * len(self.rows)).with_key(self.key)
        if "," in self.key:
            return MultipleChoice(self.options, (0,)).with_key(self.key)
        if self.options:
            return SingleChoice(self.options, 0).with_key(self.key)
        return ShortAnswer((self.key,), unit=self.unit) if self.key else Essay(self.points)


def load() -> dict[str, DemoItem]:
    """By the ID that each gets."""
    data = files(__package__).joinpath("items.toml").read_bytes()
    items = msgspec.toml.decode(data, type=dict[str, list[DemoItem]])["items"]

    return {
        IDS.format(IdParts("M", n, 1, 1, *item.classes)): item for n, item in enumerate(items, 1)
    }


def as_deck(items: dict[str, DemoItem]) -> ContentFile:
    slides, media = [], {}
    for id, item in items.items():
        if item.picture:
            picture = draw(item.picture)
            media[picture.name] = picture.data
            figure = f'<p><img src="media/{picture.name}" alt="The figure of {item.title}"></p>'
            content = Content(
                pages=(paragraphs_from_text(item.stimulus) + figure,),
                question=paragraphs_from_text(item.question),
                response=item.response,
            )
            slides.append(DeckItem(id, item.title, content))
    return ContentFile(write_deck(slides, media.__getitem__, IDS), "figures.pptx")


def as_table(items: dict[str, DemoItem], today: date) -> ContentFile:
    rows = [_row(id, item, today) for id, item in items.items() if not item.picture]
    text = io.StringIO()
    writer = csv.DictWriter(text, list({column: None for row in rows for column in row}))
    writer.writeheader()
    writer.writerows(rows)
    return ContentFile(text.getvalue().encode(), "items.csv")


def _row(id: str, item: DemoItem, today: date) -> dict[str, Any]:
    row: dict[str, Any] = {
        "id": id,
        "title": item.title,
        "format": item.response.name,
        "stimulus": item.stimulus,
        "question": item.question,
        "instruction": item.instruction,
        "key": item.typed_key or item.key,
        "unit": item.unit,
        "max_score": item.points,
        "origin": "Model-written for this demo",
        **{f"option_{ascii_lowercase[n]}": text for n, text in enumerate(item.options)},
        **{f"row_{n}": text for n, text in enumerate(item.rows, 1)},
    }
    if item.licensed:
        row |= {
            "source": "A made-up source, to show rights",
            "rights_holder": "A made-up publisher",
            "rights_licence": "Use in tests for one year",
            "rights_until": today + LICENCE_ENDS_IN,
        }
    return row
