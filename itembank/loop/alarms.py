"""Deciding on a drift alarm, with the work that the decision sets off."""

from dataclasses import replace

from django.db import transaction

from itembank.accounts.actors import Actor
from itembank.analyses.orders import calibration_order
from itembank.banks.permissions import Can, require
from itembank.drift.decisions import record_decision, require_change
from itembank.drift.lookup import awaiting_adoption, check_order
from itembank.drift.models import Action
from itembank.items.models import ItemVersion
from itembank.jobs.models import Job, State
from itembank.jobs.queue import Order, submit
from itembank.parameters.history import current_records
from itembank.responses.lookup import batches_in


@transaction.atomic
def decide(
    actor: Actor, version: ItemVersion, action: str, reason: str = "", *, foreground: bool = False
) -> Job:
    """Returns the job that follows: a recalibration, which a person adopts, or else a new check."""
    domain = version.item.domain
    require(actor, domain.bank, Can.MAINTAIN)
    if action == Action.RECALIBRATE:
        order = _recalibration(version, reason)
    else:
        record_decision(actor, version, Action(action), reason)
        order = check_order(domain)
    return submit(actor, domain.bank, order, foreground=foreground)


def run_to_adopt(version: ItemVersion) -> int | None:
    """The ID of the run that a decision to recalibrate made, for as long as it waits."""
    bank = version.item.bank
    if version.pk not in awaiting_adoption(bank):
        return None
    jobs = bank.jobs.filter(
        kind="calibrate", state=State.DONE, arguments__decision__id=str(version)
    )
    return jobs.values_list("result__run", flat=True).first()


def _recalibration(version: ItemVersion, reason: str) -> Order:
    """On the batches that hold the item since its change. The job records the decision."""
    since, _through = require_change(version)
    record, domain = current_records([version])[version.pk], version.item.domain
    since = max(since, record.since)
    holding = batches_in(domain).filter(items__version__item=version.item)
    batches = holding.filter(last_date__gte=f"{since}-01").distinct()
    order = calibration_order(domain, record.model, batches, since={str(version): since})
    decision = {"id": str(version), "reason": reason}
    return replace(order, arguments=order.arguments | {"decision": decision})
