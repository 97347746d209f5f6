"""The demo bank's tags, bands, custom field and saved views."""

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.banks.models import Bank
from itembank.demo.catalogue import DemoItem
from itembank.items.attributes import Attributes, set_attributes
from itembank.items.custom_fields import save_field
from itembank.items.lookup import latest_versions
from itembank.items.models import CustomField, FieldKind
from itembank.items.saved_views import save_view
from itembank.loop.coverage import band_of

YEARS = ("7", "8", "9")


def describe(bank: Bank, items: dict[str, DemoItem]) -> None:
    save_field(OPERATOR, CustomField(bank=bank), "School year", FieldKind.CHOICE, YEARS)
    changes = [(v.item, _attributes(items[v.structured_id])) for v in latest_versions(bank)]
    set_attributes(OPERATOR, bank, changes)
    save_view(OPERATOR, bank, _("With a figure"), "tag=figure", shared=True)
    save_view(OPERATOR, bank, _("Hardest first"), "sort=-b", shared=True)


def _attributes(item: DemoItem) -> Attributes:
    words = " ".join((item.stimulus, item.question, item.unit, *item.options))
    tags = {"figure": item.picture, "money": "€" in words, "percent": "%" in words}
    demand = item.classes[1]
    return Attributes(
        band=demand + 1 if item.b is None else band_of(item.b),
        expected_seconds=30 + 30 * demand,
        add_tags=tuple(tag for tag, applies in tags.items() if applies),
        fields={"School year": YEARS[demand - 1]},
    )
