"""Small files that show what an import takes. Their responses are made up."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import NotFound
from itembank.items.models import ItemVersion
from itembank.spreadsheets import csv_rows

_ITEMS = ["example-1", "example-2", "example-3"]
_ANSWERS = {
    "001": ["C", "B,D", "12"],
    "002": ["A", "B", "twelve"],
    "003": ["C", "omitted", "9"],
    "004": ["C", "not reached", "not reached"],
}
_CHOICES = {
    "001": ["A", "B", "B"],
    "002": ["B", "omitted", "A"],
    "003": ["A", "not reached", "not reached"],
}
_EXCEL_READS_UTF8 = b"\xef\xbb\xbf"


def example(bank: Bank, name: str) -> bytes:
    if name == "template.pptx":
        return _template(bank)
    if name not in _TABLES:
        raise NotFound(_("There is no such example."))
    return _EXCEL_READS_UTF8 + csv_rows(_TABLES[name](bank))


def _template(bank: Bank) -> bytes:
    from itembank.imports.decks.template import Branch, template_deck

    return template_deck(
        [
            Branch(d.name, [s.name for s in d.subdomains.all()], [s.name for s in d.demands.all()])
            for d in bank.domains.prefetch_related("subdomains", "demands")
        ]
    )


def _item_table(bank: Bank) -> list[list[str]]:
    domain = bank.domains.all()[0]
    place = [domain.code, domain.subdomains.all()[0].name, domain.demands.all()[0].name]
    rows = [
        [_("How many minutes are 2.5 hours?"), "120", "130", "150", "250", "C"],
        [_("Which are multiples of 6?"), "16", "18", "26", "42", "B,D"],
        [_(r"What is \(3 \cdot 2^2\)?"), "", "", "", "", "12 | twelve"],
    ]
    header = ["source_id", "domain", "subdomain", "demand", "question"]
    header += [*(f"option_{letter}" for letter in "abcd"), "key"]
    return [header, *([name, *place, *row] for name, row in zip(_ITEMS, rows, strict=True))]


def _answers(bank: Bank) -> tuple[list[str], dict[str, list[str]]]:
    """To three of the bank's own items, or else to those of the example table."""
    own = ItemVersion.objects.filter(bank=bank, is_latest=True, format="single_choice")
    ids = list(own.order_by("pk").values_list("structured_id", flat=True)[:3])
    if len(ids) < 3 or bank.items.filter(source_id=_ITEMS[0]).exists():
        return _ITEMS, _ANSWERS
    return ids, _CHOICES


def _wide(bank: Bank) -> list[list[str]]:
    items, persons = _answers(bank)
    return [["person", *items], *([person, *answers] for person, answers in persons.items())]


def _long(bank: Bank) -> list[list[str]]:
    items, persons = _answers(bank)
    rows = [
        [person, item, answer, str(position)]
        for person, answers in persons.items()
        for position, (item, answer) in enumerate(zip(items, answers, strict=True), 1)
    ]
    return [["person", "item", "answer", "position"], *rows]


_TABLES: dict[str, Callable[[Bank], list[list[str]]]] = {
    "items.csv": _item_table,
    "responses-wide.csv": _wide,
    "responses-long.csv": _long,
}
EXAMPLES = ["template.pptx", *_TABLES]
