"""From a file of responses to a batch that is ready to store."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl
from django.utils import timezone

from itembank.banks.models import Bank
from itembank.imports.options import ResponseOptions
from itembank.imports.responses.answers import checked_answers
from itembank.imports.responses.examination import examine
from itembank.imports.responses.repeats import repeated_answers
from itembank.items.models import ItemVersion
from itembank.responses.batches import PreparedBatch, fingerprint_of, hash_persons, stored_form

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Read:
    prepared: PreparedBatch
    notes: list[str]


class ResponseFile:
    """Checked against the bank's items. Refused at once only if it cannot be read as a table."""

    def __init__(
        self,
        bank: Bank,
        name: str,
        data: bytes,
        options: ResponseOptions,
        report: Callable[[float], None] = lambda share: None,
    ) -> None:
        self._bank, self._day = bank, options.date or timezone.localdate()
        self.examined = examine(bank, name, data, options, report)
        self._answers = checked_answers(self.examined, options)
        layout = self.examined.layout  # its cells take most of the memory
        layout.table = replace(layout.table, frame=layout.table.frame.head(_SAMPLE_ROWS))
        report(0.7)

    def read(self) -> Read:
        """Without the answers that the bank holds by now. Writes nothing.

        Any problem is a Refusal with `problems`: row, column, kind and message.
        """
        bank, layout, persons = self._bank, self.examined.layout, self._answers.persons
        layout.table.refuse(layout.faults)
        layout = replace(layout, notes=[*layout.notes], faults=[])
        frame = self._frame
        fingerprint = fingerprint_of(frame)
        if not bank.batches.filter(fingerprint=fingerprint).exists():
            repeated = repeated_answers(bank, layout, frame, self._answers.index, self._versions)
            if repeated.any():
                frame, persons = frame.filter(~repeated), persons.filter(~repeated)
        every_row = self._answers.every_row and len(frame) == len(self._frame)
        count = len(self.examined.identifiers) if every_row else persons.n_unique()
        prepared = PreparedBatch(frame, self._versions, self._day, fingerprint, count)
        return Read(prepared, layout.notes)

    @cached_property
    def _frame(self) -> pl.DataFrame:
        pseudonyms = hash_persons(self._bank, self.examined.identifiers.fill_null("").to_list())
        persons = pseudonyms.gather(self._answers.persons)
        return stored_form(self._answers.frame.with_columns(persons))

    @cached_property
    def _versions(self) -> dict[int, ItemVersion]:
        return {slot.version.pk: slot.version for slot in self.examined.cells.slots if slot.version}
