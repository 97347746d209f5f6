"""The IDs that a file may bring: those of the bank's pattern, and all that it has issued."""

from functools import cached_property

from itembank.banks.ids import IdParts, IdPattern
from itembank.banks.models import Bank

_PARTS = (
    *("item__domain__code", "item__number", "number"),
    *("item__position", "subdomain__number", "demand__number"),
)


class KnownIds(IdPattern):
    def __init__(self, bank: Bank) -> None:
        super().__init__(bank.id_pattern)
        self._bank = bank

    def parse(self, text: str) -> IdParts | None:
        if (parts := super().parse(text)) or not self.fits_narrower(text):
            return parts
        return self._before_widening.get(text)

    @cached_property
    def _before_widening(self) -> dict[str, IdParts]:
        rows = self._bank.issued_ids.values_list("text", *(f"version__{part}" for part in _PARTS))
        return {text: IdParts(*parts) for text, *parts in rows if not IdPattern.parse(self, text)}
