"""A new batch of responses, and what it sets in motion."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from django.db.models import Max
from django.utils.translation import gettext as _

from itembank.analyses.orders import classical_order
from itembank.drift.lookup import check_order, watched_domains
from itembank.imports.flow.pending import close, pending_of, uploads_of
from itembank.imports.options import ResponseOptions
from itembank.imports.orders import unused_name
from itembank.imports.responses import ResponseFile
from itembank.jobs.work import Work
from itembank.responses.batches import store_batch


def run_import(work: Work) -> None:
    with _importing(work, work.uploads()):
        pass


def run_confirmed(work: Work) -> None:
    pending = pending_of(work)
    with _importing(work, uploads_of(pending)):
        close(pending)


@contextmanager
def _importing(work: Work, uploads: list[tuple[str, bytes]]) -> Iterator[None]:
    """The block is the last step of the transaction that stores the batch."""
    options = msgspec.convert(work.arguments["options"], ResponseOptions)
    work.report(0, _("Reading and checking the answers"))
    compared = work.bank.batches.aggregate(pk=Max("pk", default=0))["pk"]
    file_name = uploads[0][0]
    file = ResponseFile(work.bank, *uploads.pop(), options, work.report)  # and let go of its bytes
    read = file.read()
    work.report(0.9, _("Storing the batch"))
    with work.finishing() as result:
        work.bank.lock()
        if work.bank.batches.filter(pk__gt=compared).exists():  # it may hold some of these answers
            read = file.read()
        name = work.arguments["name"] or unused_name(work.bank, file_name)
        batch, is_new = store_batch(
            work.actor, work.bank, read.prepared, name, timed_paper=work.arguments["timed_paper"]
        )
        answered = watched_domains(work.bank).filter(items__versions__batch_items__batch=batch)
        orders = [*map(check_order, answered.distinct())] if is_new else []
        if is_new and batch.persons >= work.bank.rules.min_answers:
            orders.append(classical_order(batch))
        result.update(
            next_jobs=[work.follow_with(order).pk for order in orders],
            batch=batch.name,
            batch_id=batch.pk,
            persons=batch.persons,
            responses=batch.responses,
            new=is_new,
            notes=read.notes,
        )
        yield
