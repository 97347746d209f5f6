"""Items with wording of their own, and the IDs that a filter leaves."""

from itembank.accounts.actors import OPERATOR
from itembank.items.attributes import Attributes, set_attributes
from itembank.items.custom_fields import save_field
from itembank.items.models import CustomField
from itembank.items.versions import NewItem, create_items
from itembank.loop.filters import ItemFilter
from tests.builders import draft


def write(domain, question="What is it?", title="", actor=OPERATOR, **fields):
    new = NewItem(draft(domain, title=title, question=f"<p>{question}</p>"), **fields)
    return create_items(actor, domain.bank, [new])[0]


def describe(*versions, **change):
    changes = [(version.item, Attributes(**change)) for version in versions]
    set_attributes(OPERATOR, versions[0].item.bank, changes)


def add_field(bank, name, kind="text", choices=()):
    return save_field(OPERATOR, CustomField(bank=bank), name, kind, choices)


def found(bank, **filters):
    """By the whole list, which the page's own way of reading must agree with."""
    versions = list(ItemFilter(bank, filters).checked())
    assert ItemFilter(bank, filters).window(1).versions == versions[:50]
    return versions
