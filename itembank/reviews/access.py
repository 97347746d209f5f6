"""What a guest reviewer reaches: assigned items, for as long as they await approval.

A route that asks for less than `Can.VIEW` finds its item or file here and nowhere else.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted, people_who, require
from itembank.errors import Forbidden, NotFound
from itembank.items.content import Content
from itembank.items.lookup import find_version
from itembank.items.media import find_media
from itembank.items.models import (
    DraftSave,
    Item,
    ItemVersion,
    Media,
    Status,
    StimulusVersion,
    VersionQuerySet,
)
from itembank.reviews.models import Attempt, ReviewAssignment


def open_assignments(bank: Bank) -> QuerySet[ReviewAssignment]:
    """Derived, so that no way of approving or retiring can leave one behind."""
    settled = ItemVersion.objects.filter(
        item=OuterRef("item"),
        edition__gte=OuterRef("edition"),
        status__in=(Status.APPROVED, Status.RETIRED),
    )
    # With a join, SQLite would start from all versions and not from the few assignments.
    waiting = ItemVersion.objects.filter(~Exists(settled), pk=OuterRef("version"), bank=bank)
    return ReviewAssignment.objects.filter(Exists(waiting), withdrawn_at=None)


def assigned_to(actor: Actor, bank: Bank) -> QuerySet[ReviewAssignment]:
    return open_assignments(bank).filter(user=actor.user)


def is_assigned(actor: Actor, item: Item) -> bool:
    return assigned_to(actor, item.bank).filter(version__item=item).exists()


def reach_version(actor: Actor, bank: Bank, name: str) -> ItemVersion:
    """To a guest, an item that is not theirs looks exactly like one that does not exist."""
    if Can.VIEW in granted(actor, bank):
        return find_version(bank, name)
    try:
        version = find_version(bank, name)
    except NotFound:
        raise _not_assigned() from None
    if not is_assigned(actor, version.item):
        raise _not_assigned()
    return version


def reach_media(actor: Actor, bank: Bank, name: str) -> Media:
    if Can.VIEW not in granted(actor, bank) and not _shown_to(actor, bank, name):
        raise _not_assigned()
    return find_media(bank, name)


def require_on(actor: Actor, item: Item, can: Can) -> None:
    """For `Can.COMMENT` and `Can.DECIDE`, which a guest holds for assigned items only."""
    require(actor, item.bank, can)
    if not may(actor, item, can):
        raise _not_assigned()


def may(actor: Actor, item: Item, can: Can) -> bool:
    allowed = granted(actor, item.bank)
    everywhere = Can.REVIEW if can == Can.DECIDE else Can.VIEW
    return can in allowed and (everywhere in allowed or is_assigned(actor, item))


def readers_of(item: Item) -> QuerySet[User]:
    guests = open_assignments(item.bank).filter(version__item=item).values("user")
    seeing = Q(pk__in=people_who(Can.VIEW, item.bank)) | Q(pk__in=guests)
    return people_who(Can.ENTER, item.bank).filter(seeing)


def unanswered(actor: Actor, bank: Bank, versions: VersionQuerySet) -> VersionQuerySet:
    """Those whose key and discussion the actor is to see only after answering them."""
    allowed = granted(actor, bank)
    if actor.user is None or Can.DECIDE not in allowed:
        return versions.none()
    asked = assigned_to(actor, bank)
    if not bank.rules.answer_first:
        asked = asked.filter(answer_first=True)
    if not (bank.rules.answer_first and Can.REVIEW in allowed):
        versions = versions.filter(item__in=asked.values("version__item"))
    known = (
        Exists(model.objects.filter(version=OuterRef("pk"), user=actor.user))
        for model in (Attempt, DraftSave)
    )
    waiting = versions.exclude(status__in=(Status.APPROVED, Status.RETIRED)).exclude(format="")
    return waiting.filter(*(~each for each in known))


def must_answer(actor: Actor, item: Item) -> bool:
    latest = ItemVersion.objects.filter(item=item, is_latest=True)
    return unanswered(actor, item.bank, latest).exists()


def require_answered(actor: Actor, item: Item) -> None:
    if must_answer(actor, item):
        raise Forbidden(_("Answer {id} on its review page first.").format(id=item))


def reach_with_key(actor: Actor, bank: Bank, name: str) -> ItemVersion:
    """For what gives the key away. Those who see the whole bank know it anyway."""
    version = reach_version(actor, bank, name)
    if Can.VIEW not in granted(actor, bank):
        require_answered(actor, version.item)
    return version


def _shown_to(actor: Actor, bank: Bank, name: str) -> bool:
    items = assigned_to(actor, bank).values("version__item")
    if bank.media.filter(name=name, uses__version__item__in=items).exists():
        return True
    # A comparison also shows what an earlier save of a draft held.
    saves = DraftSave.objects.filter(version__item__in=items)
    snapshots = list(saves.values_list("snapshot", flat=True))
    stimuli = StimulusVersion.objects.filter(pk__in={each["stimulus"] for each in snapshots})
    return any(name in Content.from_json(each["content"]).media for each in snapshots) or any(
        name in Content(tuple(stimulus.pages)).media for stimulus in stimuli
    )


def _not_assigned() -> NotFound:
    return NotFound(
        _("This is not among your assigned items. An assignment ends when its item is approved.")
    )
