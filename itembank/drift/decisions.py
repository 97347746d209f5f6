"""What a maintainer does about an item that has drifted."""

from django.db import transaction
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.drift.models import Action, Decision, Verdict
from itembank.errors import Refusal
from itembank.items.models import ItemVersion, Status
from itembank.items.versions import retire, send_to_revision
from itembank.reviews.tasks import ALARM, settle


def change_of(version: ItemVersion) -> tuple[str, str] | None:
    """The first and last month of a change that can be decided on: an alarm, or one on watch."""
    verdict = Verdict.objects.filter(version=version).first()
    if verdict is None or version.status == Status.RETIRED or verdict.is_superseded:
        return None
    alarm = version.tasks.filter(kind=ALARM, closed_at=None).first()
    since = verdict.since or (alarm.details["since"] if alarm else "")
    return (since, max([since, *verdict.timeline["period"]])) if since else None


def require_change(version: ItemVersion) -> tuple[str, str]:
    if change := change_of(version):
        return change
    raise Refusal(_("{id} has no drift to decide on.").format(id=version.label))


@transaction.atomic
def record_decision(actor: Actor, version: ItemVersion, action: Action, reason: str) -> Decision:
    """Closes the alarm, and retires the item or sends it to revision if that was decided.

    After a recalibration the alarm lasts as long as the old parameters do.
    """
    bank = version.item.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    version.refresh_from_db(fields=["status"])
    reason = reason.strip()
    change = require_change(version)
    if action == Action.ACCEPT and not reason:
        raise Refusal(_("Say why the change is acceptable."))
    decision = version.drift_decisions.create(
        action=action, reason=reason, since=change[0], through=change[1], user=actor.user
    )
    if action != Action.RECALIBRATE:
        settle(actor, version.tasks.filter(kind=ALARM), f"{action.label}. {reason}".strip())
    audit.record(actor, bank, "decided on the drift of", version, action=action, reason=reason)
    if action == Action.RETIRE:
        retire(actor, version.item, reason or _("It has drifted."))
    elif action == Action.REVISE:
        send_to_revision(actor, version)
    return decision
