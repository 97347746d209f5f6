"""Importing items in three stages: read the files, plan against the bank, apply the plan."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.imports.issued import KnownIds
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.apply import apply_changes
from itembank.imports.items.plan import Plan, make_plan
from itembank.imports.items.reading import Readers, as_chosen, read_uploads
from itembank.imports.items.report import refusal_of, refusal_of_file, result_of
from itembank.imports.parsed import Parsed
from itembank.jobs.work import Work

READING = 0.8  # its share of the progress bar


def run_import(work: Work) -> None:
    try:
        options = msgspec.convert(work.arguments, ItemOptions)
    except msgspec.ValidationError as error:
        raise Refusal(_("An option is not valid: {cause}").format(cause=error)) from error
    parsed = read(work, work.uploads(), Readers(KnownIds(work.bank), options))
    with finishing(work, parsed, options):
        pass


def read(work: Work, uploads: list[tuple[str, bytes]], readers: Readers) -> Parsed:
    def report(progress: float, step: str = "") -> None:
        work.report(READING * progress, step)

    try:
        parsed = read_uploads(uploads, readers, report)
    except Refusal as refusal:
        raise refusal_of_file(refusal) from refusal
    report(1, _("Comparing with the bank"))
    return parsed


@contextmanager
def finishing(work: Work, parsed: Parsed, options: ItemOptions) -> Iterator[Plan]:
    """Plans, lets the caller have a word, and applies the plan, all in one transaction."""
    parsed = as_chosen(parsed, options)
    with work.finishing() as result:
        work.bank.lock()
        bank = Bank.objects.get(pk=work.bank.pk)  # its ID pattern may have been widened
        plan = make_plan(work.actor, bank, parsed, options)
        yield plan
        if plan.rest.problems and not options.skip_faulty:
            raise refusal_of(plan)
        result |= result_of(plan) | {"dry_run": options.dry_run}
        if not options.dry_run:
            apply_changes(work.actor, bank, plan.changes)
