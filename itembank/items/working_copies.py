"""Keeping what someone types until they save it."""

from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.items.models import Item, WorkingCopy
from itembank.items.sheets import Sheet

NEW_ITEM, NEW_STIMULUS = "item", "stimulus"
AT_WORK = timedelta(minutes=10)


def subject_of(item: Item) -> str:
    return f"{NEW_ITEM}:{item.pk}"


def own_copies(actor: Actor, bank: Bank, subject: str) -> QuerySet[WorkingCopy]:
    """The newest first."""
    return bank.working_copies.filter(user=actor.user, subject=subject)


def sheet_in(copy: WorkingCopy) -> Sheet:
    return msgspec.convert(copy.sheet, Sheet)


@transaction.atomic
def keep(
    actor: Actor, bank: Bank, subject: str, base: int | None, sheet: Sheet, replacing: int | None
) -> WorkingCopy:
    """Each change is a new row, so two windows that began with one copy part ways."""
    require(actor, bank, Can.WRITE)
    assert actor.user
    held = own_copies(actor, bank, subject).filter(pk=replacing or 0).first()
    if held and (held.base, sheet_in(held)) == (base, sheet):
        return held  # a page that is being reloaded still names it
    discard(actor, bank, subject, replacing)
    return bank.working_copies.create(
        user=actor.user, subject=subject, base=base, sheet=msgspec.to_builtins(sheet)
    )


def discard(actor: Actor, bank: Bank, subject: str, copy: int | None) -> None:
    own_copies(actor, bank, subject).filter(pk=copy or 0).delete()


def others_at_work(actor: Actor, bank: Bank, subject: str) -> list[str]:
    recent = bank.working_copies.filter(subject=subject, at__gte=timezone.now() - AT_WORK)
    names = recent.exclude(user=actor.user).values_list("user__username", flat=True)
    return sorted(set(names))
