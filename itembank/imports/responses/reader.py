"""From a file of responses to a batch that is ready to store."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from django.utils import timezone

from itembank.banks.models import Bank
from itembank.imports.options import ResponseOptions
from itembank.imports.responses.answers import checked_answers
from itembank.imports.responses.examination import examine
from itembank.imports.responses.repeats import repeated_answers
from itembank.responses.batches import PreparedBatch, fingerprint_of, hash_persons, stored_form


@dataclass(frozen=True)
class Read:
    prepared: PreparedBatch
    notes: list[str]


def read_responses(
    bank: Bank,
    file_name: str,
    data: bytes,
    options: ResponseOptions,
    report: Callable[[float], None] = lambda share: None,
) -> Read:
    """Writes nothing. Any problem is a Refusal with `problems`: row, column, kind and message."""
    examined = examine(bank, file_name, data, options, report)
    layout = examined.layout
    answers = checked_answers(examined, options)
    layout.table.refuse(layout.faults)
    report(0.7)
    persons = answers.persons
    pseudonyms = hash_persons(bank, examined.identifiers.fill_null("").to_list())
    frame = stored_form(answers.frame.with_columns(pseudonyms.gather(persons)))
    fingerprint = fingerprint_of(frame)
    if not bank.batches.filter(fingerprint=fingerprint).exists():
        repeated = repeated_answers(bank, layout, frame, answers.index)
        if repeated.any():
            frame, persons = frame.filter(~repeated), persons[~repeated]
    report(0.85)
    versions = {slot.version.pk: slot.version for slot in examined.cells.slots if slot.version}
    day = options.date or timezone.localdate()
    count = int(np.count_nonzero(np.bincount(persons)))
    prepared = PreparedBatch(bank, frame, versions, day, fingerprint, count)
    report(1.0)
    return Read(prepared, layout.notes)
