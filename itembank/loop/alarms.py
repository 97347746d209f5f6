"""Deciding on a drift alarm, with the work that the decision sets off."""

from django.db import transaction

from itembank.accounts.actors import Actor
from itembank.analyses.orders import calibration_order
from itembank.drift.decisions import record_decision
from itembank.drift.lookup import check_order
from itembank.drift.models import Action
from itembank.items.models import ItemVersion
from itembank.jobs.models import Job
from itembank.jobs.queue import submit
from itembank.parameters.history import current_records


@transaction.atomic
def decide(
    actor: Actor, version: ItemVersion, action: str, reason: str = "", *, foreground: bool = False
) -> Job:
    """Returns the job that follows: a recalibration, which a person adopts, or else a new check."""
    decision = record_decision(actor, version, Action(action), reason)
    domain = version.item.domain
    order = check_order(domain)
    if action == Action.RECALIBRATE:
        model = current_records([version])[version.pk].model
        order = calibration_order(domain, model, since={version.structured_id: decision.since})
    return submit(actor, domain.bank, order, foreground=foreground)
