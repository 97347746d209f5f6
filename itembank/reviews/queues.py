"""What waits for one person, and which item comes next."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted
from itembank.items.lookup import latest_versions
from itembank.items.models import UNAPPROVED, DraftSave, ItemVersion, Status, VersionQuerySet
from itembank.reviews.access import assigned_to
from itembank.reviews.models import ReviewAssignment


@dataclass(frozen=True)
class Entry:
    assignment: ReviewAssignment
    version: ItemVersion  # the item's latest

    @property
    def is_ready(self) -> bool:
        """Otherwise it is back with its author."""
        return self.version.status == Status.IN_REVIEW


def entries(bank: Bank, assignments: QuerySet[ReviewAssignment]) -> list[Entry]:
    """What can be reviewed now comes first, by due date."""
    latest = latest_versions(bank).filter(item__in=assignments.values("version__item"))
    by_item = {version.item_id: version for version in latest.defer("data")}
    related = assignments.select_related("version", "user", "assigned_by")
    rows = related.defer("version__data")
    found = [Entry(each, by_item[each.version.item_id]) for each in rows]
    return sorted(
        found, key=lambda e: (not e.is_ready, e.assignment.due or date.max, e.version.item_id)
    )


def to_review(actor: Actor, bank: Bank) -> list[Entry]:
    return entries(bank, assigned_to(actor, bank))


def waiting(bank: Bank) -> VersionQuerySet:
    return latest_versions(bank).filter(status__in=UNAPPROVED)


def own_drafts(actor: Actor, bank: Bank) -> VersionQuerySet:
    """The actor's unapproved items: first those sent back, last those in review."""
    if Can.WRITE not in granted(actor, bank):
        return waiting(bank).none()
    saved = DraftSave.objects.filter(version=OuterRef("pk"), user=actor.user)
    urgency = Case(
        When(status=Status.CHANGES_REQUESTED, then=0), When(status=Status.DRAFT, then=1), default=2
    )
    return waiting(bank).filter(Exists(saved)).order_by(urgency, "-pk")


def neighbours(actor: Actor, version: ItemVersion) -> tuple[ItemVersion | None, ItemVersion | None]:
    """The item before and after: in the actor's queue if it is there, else in the whole bank."""
    bank = version.item.bank
    queue = to_review(actor, bank)
    if any(entry.version == version for entry in queue):
        ready = [entry.version for entry in queue if entry.is_ready or entry.version == version]
        place = ready.index(version)
        others = ready[place + 1 :] + ready[:place]
        return (others[-1], others[0]) if others else (None, None)
    if Can.VIEW not in granted(actor, bank):
        return None, None
    open_items = waiting(bank).exclude(status=Status.CHANGES_REQUESTED)
    before, after = (open_items.filter(_beyond(version, side)) for side in ("lt", "gt"))
    return before.last(), after.first()


def _beyond(version: ItemVersion, side: str) -> Q:
    item = version.item
    place = [("domain", item.domain_id), ("number", item.number), ("position", item.position)]
    beyond, same = Q(), Q()
    for name, value in place:
        beyond |= same & Q(**{f"item__{name}__{side}": value})
        same &= Q(**{f"item__{name}": value})
    return beyond
