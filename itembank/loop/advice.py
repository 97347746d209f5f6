"""All that the editor points out while someone writes."""

from itembank.banks.models import Bank
from itembank.items.hints import Hint, hints_for
from itembank.items.models import Item
from itembank.items.sheets import Sheet


def advise(bank: Bank, sheet: Sheet, item: Item | None) -> list[Hint]:
    """`item` is the one being edited, and None for a new one."""
    return hints_for(bank, sheet)
