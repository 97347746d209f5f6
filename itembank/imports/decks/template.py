"""The deck that authors start from."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from django.utils.translation import gettext as _

from itembank.errors import some
from itembank.imports.decks.blank import new_deck, saved
from itembank.imports.decks.blocks import blocks_of
from itembank.imports.decks.canvas import Media
from itembank.imports.decks.writing import DeckItem, add_item, add_slide
from itembank.items.content import Content
from itembank.items.formats import (
    Essay,
    Matrix,
    MultipleChoice,
    Response,
    ShortAnswer,
    SingleChoice,
)
from itembank.items.markup import paragraphs_from_text, printable


class Branch(NamedTuple):
    """A domain of the bank's framework, by names."""

    domain: str
    subdomains: list[str]
    demands: list[str]


def template_deck(framework: Sequence[Branch] = ()) -> bytes:
    """Hidden slides with the rules and the framework, then an example of each format."""
    deck, media = new_deck(), Media(lambda name: b"")
    guides = [(_("How to write items"), _rules())]
    for domain, subdomains, demands in framework:
        lines = [_("Write one of each in an item's notes:"), f"Domain: {domain}"]
        lines += [f"Subdomain: {some(subdomains, 40)}", f"Demand: {some(demands, 40)}"]
        guides.append((_("Items for {domain}").format(domain=domain), lines))
    for title, lines in guides:
        blocks = blocks_of("".join(f"<p>{escape(printable(line))}</p>" for line in lines))
        slide = add_slide(deck, DeckItem(None, title, Content()), media, blocks, None)
        slide.element.set("show", "0")
    notes = [
        line
        for domain, subdomains, demands in framework[:1]
        for line in (f"Domain: {domain}", f"Subdomain: {subdomains[0]}", f"Demand: {demands[0]}")
    ]
    for item in _examples():
        add_item(deck, item, media, notes)
    return saved(deck)


def _rules() -> list[str]:
    return [
        _("Copy the example that fits, write over it, and delete the examples that are left."),
        _("Put a magenta square to the left of each option. Dark magenta marks a right one."),
        _("A wide magenta box takes a short answer. Write its key in the notes: Key: 12 | twelve"),
        _("A tall magenta box with no key takes an essay. Write in the notes: Points: 3"),
        _("For an item over several slides, repeat its title. The answers go on the last slide."),
        _("The notes say where an item belongs. Change them to the names on the next slides."),
        _("A new item needs no ID. To revise an item, write its ID beside the title."),
        _("Pictures, tables, charts, drawings and equations are all welcome."),
        _("Hidden slides, such as this one, are not imported."),
    ]


def _item(title: str, question: str, instruction: str, response: Response, *pages: str) -> DeckItem:
    stimulus = tuple(map(paragraphs_from_text, pages or ("",)))
    question, instruction = map(paragraphs_from_text, (question, instruction))
    return DeckItem(None, title, Content(stimulus, question, instruction, response))


def _examples() -> list[DeckItem]:
    return [
        _item(
            _("Single choice"),
            _("How many minutes are there in two and a half hours?"),
            _("Select the correct answer."),
            SingleChoice(("120", "130", "150", "250"), 2),
        ),
        _item(
            _("Multiple choice"),
            _("Which of these numbers are multiples of 6?"),
            _("Select all answers that apply."),
            MultipleChoice(("16", "18", "26", "42"), (1, 3)),
        ),
        _item(
            _("Matrix"),
            _("Is each number even or odd?"),
            _("Select one box in each row."),
            Matrix((_("even"), _("odd")), ("14", "27", "90"), (0, 1, 0)),
        ),
        _item(
            _("Short answer"),
            _("A square has sides of 3 cm. How long is its perimeter?"),
            _("Type your answer in the box."),
            ShortAnswer(("12", _("twelve")), unit="cm"),
        ),
        _item(
            _("Essay over two slides"),
            _("Which offer would you take, and why?"),
            _("Write your answer in the box."),
            Essay(3),
            _("One gym costs 30 a month. Another costs 5 a visit. You train once a week."),
            "",
        ),
    ]
