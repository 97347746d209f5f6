"""Importing items in three stages: read the files, plan against the bank, apply the plan."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.imports.issued import KnownIds
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.apply import apply_changes, build_new_items
from itembank.imports.items.plan import Plan, make_plan
from itembank.imports.items.reading import Readers, as_chosen, read_uploads
from itembank.imports.items.report import refusal_of, refusal_of_file, result_of
from itembank.imports.orders import checked
from itembank.imports.parsed import Parsed
from itembank.jobs.work import Work

READING, PLANNED = 0.6, 0.75  # how far the progress bar is by then


def run_import(work: Work) -> None:
    options = checked(work.arguments, ItemOptions)
    parsed = read(work, work.uploads(), Readers(KnownIds(work.bank), options))
    carry_out(work, parsed, options)


def read(work: Work, uploads: list[tuple[str, bytes]], readers: Readers) -> Parsed:
    def report(progress: float, step: str = "") -> None:
        work.report(READING * progress, step)

    try:
        parsed = read_uploads(uploads, readers, report)
    except Refusal as refusal:
        raise refusal_of_file(refusal) from refusal
    report(1, _("Comparing with the bank"))
    return parsed


def carry_out(
    work: Work,
    parsed: Parsed,
    options: ItemOptions,
    agree: Callable[[Plan], None] = lambda plan: None,
) -> None:
    """Plans first, so that others wait only while it writes. `agree` runs in its transaction."""
    parsed = as_chosen(parsed, options)
    state = _state(work.bank)
    plan, summary = _planned(work, parsed, options)
    work.report(PLANNED, "" if options.dry_run else _("Storing the items"))
    with work.finishing() as result:
        work.bank.lock()
        if not options.dry_run and _state(work.bank) != state:
            plan, summary = _planned(work, parsed, options)
        agree(plan)
        if plan.rest.problems and not options.skip_faulty:
            raise refusal_of(plan)
        result |= summary
        if not options.dry_run:
            apply_changes(work.actor, plan.bank, plan.changes)


def _planned(work: Work, parsed: Parsed, options: ItemOptions) -> tuple[Plan, dict[str, Any]]:
    bank = Bank.objects.get(pk=work.bank.pk)  # its ID pattern may have been widened
    plan = make_plan(work.actor, bank, parsed, options)
    if not options.dry_run:
        build_new_items(bank, plan.changes)
    return plan, result_of(plan, with_content=options.dry_run) | {"dry_run": options.dry_run}


def _state(bank: Bank) -> int:
    """Every change to a bank adds to its audit trail."""
    return bank.audit.count()
