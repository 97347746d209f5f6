"""What waits for one person, and which item comes next."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Case, Exists, F, OuterRef, QuerySet, Subquery, When

from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted
from itembank.items.lookup import latest_versions, loaded
from itembank.items.models import UNAPPROVED, DraftSave, ItemVersion, Status, VersionQuerySet
from itembank.reviews.access import assigned_to, open_assignments
from itembank.reviews.approval import barring_saves
from itembank.reviews.models import ReviewAssignment

SHOWN = 200


@dataclass(frozen=True)
class Entry:
    assignment: ReviewAssignment
    version: ItemVersion  # the item's latest

    @property
    def is_ready(self) -> bool:
        """Otherwise it is back with its author."""
        return self.version.status == Status.IN_REVIEW


def in_turn(
    assignments: QuerySet[ReviewAssignment],
) -> QuerySet[ReviewAssignment, tuple[int, int, str]]:
    """Each one's key, with the key and the status of its item's latest version.

    What can be reviewed now comes first, by due date.
    """
    latest = ItemVersion.objects.filter(item=OuterRef("version__item"), is_latest=True)
    rows = assignments.annotate(
        latest=Subquery(latest.values("pk")), status=Subquery(latest.values("status"))
    )
    with_author = Case(When(status=Status.IN_REVIEW, then=0), default=1)
    ordered = rows.order_by(with_author, F("due").asc(nulls_last=True), "version__item_id", "pk")
    return ordered.values_list("pk", "latest", "status")


def entries(turns: Iterable[tuple[int, int, str]]) -> list[Entry]:
    """For some of what `in_turn` gives."""
    latest = {assignment: version for assignment, version, _status in turns}
    related = ReviewAssignment.objects.select_related("user", "assigned_by")
    assignments = related.in_bulk(latest)
    versions = loaded(latest.values())
    return [Entry(assignments[key], version) for key, version in zip(latest, versions, strict=True)]


def to_review(actor: Actor, bank: Bank) -> list[Entry]:
    """The first of the actor's reviews."""
    return entries(in_turn(assigned_to(actor, bank))[:SHOWN])


def waiting(bank: Bank) -> VersionQuerySet:
    return latest_versions(bank).filter(status__in=UNAPPROVED)


def for_anyone(actor: Actor, bank: Bank) -> VersionQuerySet:
    """In review with no reviewer named, and open to the actor's decision."""
    if Can.REVIEW not in granted(actor, bank):
        return waiting(bank).none()
    assigned = open_assignments(bank).values("version__item")
    unassigned = waiting(bank).filter(status=Status.IN_REVIEW).exclude(item__in=assigned)
    return unassigned.exclude(Exists(barring_saves(actor, bank).filter(version=OuterRef("pk"))))


def own_drafts(actor: Actor, bank: Bank) -> VersionQuerySet:
    """The actor's unapproved items: first those sent back, last those in review."""
    if Can.WRITE not in granted(actor, bank):
        return waiting(bank).none()
    saved = DraftSave.objects.filter(version=OuterRef("pk"), user=actor.user)
    urgency = Case(
        When(status=Status.CHANGES_REQUESTED, then=0), When(status=Status.DRAFT, then=1), default=2
    )
    drafts = waiting(bank).filter(Exists(saved)).select_related(None).defer("data")
    return drafts.order_by(urgency, "-pk").prefetch_related("item")


def neighbours(actor: Actor, version: ItemVersion) -> tuple[ItemVersion | None, ItemVersion | None]:
    """The item before and after: in the actor's queue if it is there, else in the whole bank."""
    bank = version.item.bank
    queue = list(in_turn(assigned_to(actor, bank)))
    ready = [key for _pk, key, status in queue if status == Status.IN_REVIEW or key == version.pk]
    if version.pk in ready:
        place = ready.index(version.pk)
        if not (others := ready[place + 1 :] + ready[:place]):
            return None, None
        before, after = loaded([others[-1], others[0]])
        return before, after
    if Can.VIEW not in granted(actor, bank):
        return None, None
    open_items = waiting(bank).exclude(status=Status.CHANGES_REQUESTED)
    return (
        open_items.filter(place__lt=version.place).last(),
        open_items.filter(place__gt=version.place).first(),
    )
