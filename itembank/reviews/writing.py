"""Asking someone to write a number of items of some kind."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlencode

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.banks.models import Bank, Demand, Domain, Subdomain
from itembank.banks.notices import notify
from itembank.banks.permissions import Can, people_who, require
from itembank.errors import Conflict, Refusal
from itembank.items.models import Band, DraftSave, ItemVersion, Status
from itembank.reviews.models import WritingAssignment
from itembank.reviews.remarks import remark

MAX_COUNT = 1000


@dataclass(frozen=True)
class Wanted:
    """What is None may be any. `band` runs from 1, very easy, to 5, very hard."""

    domain: Domain
    count: int
    subdomain: Subdomain | None = None
    demand: Demand | None = None
    band: int | None = None


@dataclass
class Progress:
    assignment: WritingAssignment
    written: int = 0

    @property
    def missing(self) -> int:
        return self.assignment.count - self.written

    @property
    def editor_path(self) -> str:
        """Of a new item that is classified as wanted."""
        wanted = self.assignment
        query = {
            "domain": wanted.domain.code,
            "subdomain": wanted.subdomain and wanted.subdomain.number,
            "demand": wanted.demand and wanted.demand.number,
            "band": wanted.band,
        }
        given = urlencode({name: value for name, value in query.items() if value})
        return f"{reverse('new-item', args=[wanted.domain.bank.slug])}?{given}"


@transaction.atomic
def assign_writing(
    actor: Actor,
    bank: Bank,
    author: User,
    wanted: Sequence[Wanted],
    *,
    due: date | None = None,
    note: str = "",
) -> list[WritingAssignment]:
    require(actor, bank, Can.MAINTAIN)
    if not people_who(Can.WRITE, bank).filter(pk=author.pk).exists():
        raise Refusal(_("{name} may not write items in this bank.").format(name=author.username))
    if not wanted:
        raise Refusal(_("Say which items are wanted."))
    for each in wanted:
        _check(bank, each)
    made = WritingAssignment.objects.bulk_create(
        WritingAssignment(
            user=author, assigned_by=actor.user, due=due, note=remark(note), **vars(each)
        )
        for each in wanted
    )
    audit.record(actor, bank, "assigned the writing of", made, to=author.username)
    count = sum(each.count for each in wanted)
    text = ngettext(
        "{name} asks you to write {count} item.", "{name} asks you to write {count} items.", count
    ).format(name=actor.name, count=count)
    if author != actor.user:
        notify([author], bank, text, reverse("queue", args=[bank.slug]))
    return made


@transaction.atomic
def withdraw_writing(actor: Actor, assignment: WritingAssignment) -> None:
    bank = assignment.domain.bank
    require(actor, bank, Can.MAINTAIN)
    if not standing(bank).filter(pk=assignment.pk).update(withdrawn_at=timezone.now()):
        raise Conflict(_("This assignment is withdrawn already."))
    audit.record(actor, bank, "withdrew the assignment", assignment)


def standing(bank: Bank) -> QuerySet[WritingAssignment]:
    """Those not withdrawn, fulfilled or not."""
    return WritingAssignment.objects.filter(domain__bank=bank, withdrawn_at=None)


def open_writing(bank: Bank, author: User | None = None) -> list[Progress]:
    """Those that still lack items, the most urgent first.

    An item counts for its first author's oldest assignment that it fits and that has room.
    One that has no band yet fits any.
    """
    assignments = standing(bank).filter(user=author) if author else standing(bank)
    related = assignments.select_related("domain__bank", "subdomain", "demand", "user")
    progress = [Progress(assignment) for assignment in related.order_by("pk")]
    by_author = defaultdict(list)
    for each in progress:
        by_author[each.assignment.user_id].append(each)
    for new in _new_items(bank, progress):
        fitting = (p for p in by_author[new["user"]] if p.missing and _fits(p.assignment, new))
        if found := next(fitting, None):
            found.written += 1
    unfinished = [each for each in progress if each.missing]
    return sorted(unfinished, key=lambda each: each.assignment.due or date.max)


def _new_items(bank: Bank, progress: list[Progress]) -> list[dict]:
    """Who started each item since the oldest assignment, and how it is classified now."""
    if not progress:
        return []
    earlier = ItemVersion.objects.filter(item=OuterRef("version__item"), pk__lt=OuterRef("version"))
    firsts = DraftSave.objects.filter(
        ~Exists(earlier),
        revision=1,
        user__in={each.assignment.user_id for each in progress},
        at__gte=progress[0].assignment.created_at,
        version__item__bank=bank,
        version__item__versions__is_latest=True,
    )
    now = {
        name: F(f"version__item__versions__{name}") for name in ("subdomain", "demand", "status")
    }
    now |= {name: F(f"version__item__{name}") for name in ("domain", "band")}
    rows: list[dict] = [dict(row) for row in firsts.order_by("pk").values("user", "at", **now)]
    return [row for row in rows if row["status"] != Status.RETIRED]


def _fits(assignment: WritingAssignment, new: dict) -> bool:
    return (
        new["at"] >= assignment.created_at
        and assignment.domain_id == new["domain"]
        and assignment.subdomain_id in (None, new["subdomain"])
        and assignment.demand_id in (None, new["demand"])
        and (None in (assignment.band, new["band"]) or assignment.band == new["band"])
    )


def _check(bank: Bank, wanted: Wanted) -> None:
    classes = filter(None, (wanted.subdomain, wanted.demand))
    if wanted.domain.bank_id != bank.pk or any(c.domain_id != wanted.domain.pk for c in classes):
        raise Refusal(_("The subdomain and the demand must belong to the item's domain."))
    if not 1 <= wanted.count <= MAX_COUNT:
        raise Refusal(_("Ask for 1 to {limit} items.").format(limit=MAX_COUNT))
    if wanted.band is not None and wanted.band not in Band.values:
        raise Refusal(_("A difficulty band is a number from 1 to 5."))
