"""What happens without anyone asking. Nothing is ever adopted that way."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.drift.lookup import check_order, is_up_to_date, watched_domains
from itembank.imports.flow.pending import discard_expired
from itembank.jobs.models import UNFINISHED, State
from itembank.jobs.queue import Order, submit

PAUSE_AFTER_FAILURE = timedelta(hours=6)


def maintenance_order() -> Order:
    return Order("maintain", _("Maintenance"), Can.MAINTAIN)


def next_maintenance(bank: Bank) -> datetime | None:
    if not (days := bank.rules.maintenance_days):
        return None
    last = bank.maintenance_reports.first()
    return (last or bank).created_at + timedelta(days=days)


def keep_schedules() -> None:
    """Starts maintenance where it is due, and a drift check where an adoption has outdated one."""
    discard_expired()
    for bank in Bank.objects.all():
        if _orders_due(bank):
            _submit_due(bank)


def _orders_due(bank: Bank) -> list[Order]:
    due = next_maintenance(bank)
    if due and due <= timezone.now() and bank.items.exists():
        if bank.jobs.filter(kind="maintain", state__in=UNFINISHED).exists():
            return []
        if not _is_held(bank, maintenance_order()):
            return [maintenance_order()]  # which includes the checks
    outdated = (check_order(d) for d in watched_domains(bank) if not is_up_to_date(d))
    return [order for order in outdated if not _is_held(bank, order)]


@transaction.atomic
def _submit_due(bank: Bank) -> None:
    """Looks again under the lock, as another timer or a job may just have done the work."""
    bank.lock()
    for order in _orders_due(bank):
        submit(OPERATOR, bank, order)


def _is_held(bank: Bank, order: Order) -> bool:
    alike = bank.jobs.filter(kind=order.kind, arguments=order.arguments)
    stopped = alike.filter(
        state__in=(State.FAILED, State.CANCELLED),
        finished_at__gt=timezone.now() - PAUSE_AFTER_FAILURE,
    )
    return (alike.filter(state__in=UNFINISHED) | stopped).exists()
