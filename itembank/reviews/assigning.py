"""Sending drafts for review, and saying who reviews them by when."""

from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted, people_who, require
from itembank.errors import Conflict, Refusal, some
from itembank.items.models import ItemVersion, Status
from itembank.reviews.access import open_assignments
from itembank.reviews.approval import Reviewed, as_reviewed, written_by
from itembank.reviews.models import Outcome, ReviewAssignment, Step
from itembank.reviews.telling import Concern, tell
from itembank.rows import insert


@dataclass(frozen=True)
class Appointment:
    reviewer: User
    due: date | None = None
    answer_first: bool = False


def appointment(
    reviewer: User | None, due: date | None = None, answer_first: bool = False
) -> Appointment | None:
    """None leaves the review to anyone."""
    if reviewer is None and (due or answer_first):
        raise Refusal(_("Choose the reviewer to whom this applies."))
    return Appointment(reviewer, due, answer_first) if reviewer else None


def possible_reviewers(actor: Actor, bank: Bank) -> QuerySet[User]:
    """Only a maintainer may name a guest, since that shows items to someone outside the team."""
    can = Can.DECIDE if Can.MAINTAIN in granted(actor, bank) else Can.REVIEW
    return people_who(can, bank).order_by("username")


@transaction.atomic
def send_for_review(
    actor: Actor, bank: Bank, sent: Reviewed, appointment: Appointment | None = None
) -> None:
    """Earlier assignments stand. Naming their reviewer again changes their date and mode."""
    require(actor, bank, Can.WRITE)
    bank.lock()
    versions = latest_as_reviewed(bank, sent)
    new = [version for version in versions if version.status != Status.IN_REVIEW]
    if not new and not appointment:
        raise Conflict(_("In review already: {ids}.").format(ids=some(list(map(str, versions)))))
    record_steps(actor, new, Outcome.SUBMITTED)
    audit.record(actor, bank, "sent for review", new)
    concerns = _assign(actor, bank, versions, appointment) if appointment else []
    ids = {version.item_id: str(version) for version in new}
    standing = open_assignments(bank).filter(version__item__among=ids)
    pairs = list(standing.values_list("user", "version__item"))
    concerns += [(person, ids[item]) for person, item in pairs]
    tell(actor, bank, concerns, _("{name} asks you to review {ids}."))
    if for_anyone := ids.keys() - {item for _person, item in pairs}:
        others = people_who(Can.REVIEW, bank).exclude(username=actor.name)
        # The installation's administrators are told only where no member can review.
        team = others.filter(memberships__bank=bank) or others
        concerns = [(person.pk, ids[item]) for person in team for item in for_anyone]
        tell(actor, bank, concerns, _("{name} sent {ids} for review."), "review")


@transaction.atomic
def withdraw_review(actor: Actor, assignment: ReviewAssignment) -> None:
    bank = assignment.version.item.bank
    require(actor, bank, Can.WRITE)
    if assignment.assigned_by != actor.user:
        require(actor, bank, Can.MAINTAIN)
    bank.lock()
    if not open_assignments(bank).filter(pk=assignment.pk).update(withdrawn_at=timezone.now()):
        raise Conflict(_("This assignment has ended already."))
    audit.record(
        actor, bank, "withdrew the review of", assignment.version, of=assignment.user.username
    )


def latest_as_reviewed(bank: Bank, reviewed: Reviewed) -> list[ItemVersion]:
    """Like `as_reviewed`, which lets an answered version pass after the next one has started."""
    versions = as_reviewed(bank, reviewed)
    if replaced := [str(version) for version in versions if not version.is_latest]:
        raise Conflict(
            _("Changed since you looked, so review again: {ids}.").format(ids=some(replaced))
        )
    return versions


def record_steps(
    actor: Actor, versions: list[ItemVersion], outcome: Outcome, **checklist: list[str]
) -> None:
    """An outcome is also the status that it leads to."""
    ItemVersion.objects.filter(pk__among=[version.pk for version in versions]).update(
        status=outcome
    )
    saves = ((version.pk, version.revision) for version in versions)
    insert(Step, "version revision", saves, user=actor.user, outcome=outcome.value, **checklist)


def _assign(
    actor: Actor, bank: Bank, versions: list[ItemVersion], appointment: Appointment
) -> list[Concern]:
    reviewer, due = appointment.reviewer, appointment.due
    name = reviewer.username
    if not possible_reviewers(actor, bank).filter(pk=reviewer.pk).exists():
        message = _("{name} is no reviewer here, or a guest whom only a maintainer assigns.")
        raise Refusal(message.format(name=name))
    if own := written_by(Actor(reviewer), bank, versions):
        message = _("{name} wrote {ids}. Choose another reviewer.")
        raise Refusal(message.format(name=name, ids=some(own)))
    if due and due < timezone.localdate():
        raise Refusal(_("The due date {day} has passed.").format(day=due))
    earlier = open_assignments(bank).filter(
        user=reviewer, version__item__among=[version.item_id for version in versions]
    )
    by_others = earlier.exclude(assigned_by=actor.user)
    if Can.MAINTAIN not in granted(actor, bank) and by_others.exists():
        message = _("Someone else has assigned {name} already. Only a maintainer can change that.")
        raise Conflict(message.format(name=name))
    earlier.update(withdrawn_at=timezone.now())
    terms = {"due": due, "answer_first": appointment.answer_first}
    keys = ((version.pk,) for version in versions)
    insert(ReviewAssignment, "version", keys, user=reviewer, assigned_by=actor.user, **terms)
    audit.record(actor, bank, "assigned the review of", versions, to=name, due=due and str(due))
    return [(reviewer.pk, str(version)) for version in versions]
