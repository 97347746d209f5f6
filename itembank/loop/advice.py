"""All that the editor points out while someone writes."""

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.items.duplicates import twins_of
from itembank.items.hints import Hint, hints_for
from itembank.items.models import Item
from itembank.items.sheets import Sheet


def advise(bank: Bank, sheet: Sheet, item: Item | None) -> list[Hint]:
    """`item` is the one being edited, and None for a new one."""
    twins = twins_of(bank, sheet.body, item.pk if item else None)
    if item and twins:  # enemies are known to be alike
        known = set(item.enemies.values_list("pk", flat=True))
        twins = [twin for twin in twins if twin.version.item_id not in known]
    text = _("Another item says nearly the same. If both stay, make them enemies.")
    return [*hints_for(bank, sheet), *(Hint("near_duplicate", text, t.version) for t in twins[:3])]
