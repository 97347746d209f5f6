"""What stands in the way of using an item: its own rights, and those of what it shows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.items.models import Item, ItemVersion, Media, MediaUse, Status, VersionQuerySet

Obstacle = tuple[str, str]  # a code and a sentence


@dataclass(frozen=True)
class Concern:
    """Rights that are unclear or ending: an item's own, or those of its `media`."""

    version: ItemVersion
    media: Media | None
    code: str
    reason: str


def restricted_media(versions: Iterable[ItemVersion]) -> dict[int, list[Media]]:
    """For each version's key, the files it shows that have a source or rights. One query."""
    uses = MediaUse.objects.exclude(media__source="", media__rights=None)
    if isinstance(versions, QuerySet):
        uses = uses.filter(version__in=versions)
    else:
        uses = uses.filter(version__among=[version.pk for version in versions])
    found = defaultdict(list)
    for use in uses.select_related("media__rights").order_by("media__name"):
        found[use.version_id].append(use.media)
    return found


def obstacle(item: Item, media: Sequence[Media], purpose: str | None, day: date) -> Obstacle | None:
    """Why the item, showing `media`, may not be used for the purpose on that day.

    With None for the purpose, it is enough that some purpose is permitted.
    """
    owners: list[Item | Media] = [item, *media]
    return next(filter(None, (_obstacle(owner, purpose, day) for owner in owners)), None)


def credit(item: Item, media: Sequence[Media]) -> str:
    """The holders and licences to name wherever the item goes."""
    owners: list[Item | Media] = [item, *media]
    return "; ".join(dict.fromkeys(str(owner.rights) for owner in owners if owner.rights))


def with_unclear_rights(versions: VersionQuerySet) -> VersionQuerySet:
    def unclear(owner: str) -> Q:
        no_holder = Q(**{f"{owner}__rights": None}) | Q(**{f"{owner}__rights__holder": ""})
        return Q(**{f"{owner}__source__gt": ""}) & no_holder

    return versions.filter(unclear("item") | _showing(unclear("media")))


def with_ending_rights(versions: VersionQuerySet, bank: Bank) -> VersionQuerySet:
    """Expired, or expiring within the bank's warning period."""
    horizon = _horizon(bank)
    return versions.filter(
        Q(item__rights__until__lte=horizon) | _showing(Q(media__rights__until__lte=horizon))
    )


def items_maybe_unclear(bank: Bank) -> set[int]:
    """Keys, read from indexes, of at least all that `with_unclear_rights` would leave."""
    holderless = bank.rights.filter(holder="")
    return _items_with(bank, Q(source__gt="", rights=None), Q(source__gt="", rights__in=holderless))


def items_maybe_ending(bank: Bank) -> set[int]:
    """The same for `with_ending_rights`."""
    return _items_with(bank, Q(rights__in=bank.rights.filter(until__lte=_horizon(bank))))


def _items_with(bank: Bank, *conditions: Q) -> set[int]:
    """One holds of the item, or of a file that any of its versions shows."""
    shown = MediaUse.objects.filter(media__in=bank.media.filter(Q(*conditions, _connector=Q.OR)))
    # Asked for the bank's items, SQLite would read them all.
    own = (Item.objects.filter(condition).values_list("pk", "bank") for condition in conditions)
    keys = {key for rows in own for key, bank_key in rows if bank_key == bank.pk}
    return keys.union(shown.values_list("version__item", flat=True))


def in_doubt(bank: Bank) -> VersionQuerySet:
    """The latest versions of the items in use whose rights are unclear or ending."""
    suspects = (*items_maybe_unclear(bank), *items_maybe_ending(bank))
    latest = ItemVersion.objects.filter(item__among=suspects, is_latest=True)
    in_use = latest.exclude(status=Status.RETIRED).in_order().defer("data")
    return with_unclear_rights(in_use) | with_ending_rights(in_use, bank)


def concerns_of(bank: Bank, versions: Iterable[ItemVersion]) -> list[Concern]:
    """What puts each of them in doubt."""
    versions = list(versions)
    showing = ItemVersion.objects.filter(
        item__among=[v.item_id for v in versions]
    ).current_or_latest()
    item_of = dict(showing.values_list("pk", "item"))
    media: dict[int, dict[Media, None]] = defaultdict(dict)
    for pk, files in restricted_media(showing).items():
        media[item_of[pk]] |= dict.fromkeys(files)
    horizon = _horizon(bank)
    return [
        Concern(version, file, *found)
        for version in versions
        for file in (None, *media[version.item_id])
        for found in _doubts(file or version.item, horizon)
    ]


def _doubts(owner: Item | Media, horizon: date) -> Iterator[Obstacle]:
    if found := _obstacle(owner, None, timezone.localdate()):
        yield found
    elif owner.rights and owner.rights.until and owner.rights.until <= horizon:
        sentence = _("The rights end on {day}.").format(day=owner.rights.until)
        yield "rights_ending", _about(owner, sentence)


def _obstacle(owner: Item | Media, purpose: str | None, day: date) -> Obstacle | None:
    rights = owner.rights
    if owner.source and not (rights and rights.holder):
        sentence = _("The rights are unclear: it comes from {source}, and no holder is recorded.")
        return "rights_unclear", _about(owner, sentence.format(source=owner.source))
    if rights and rights.until and rights.until < day:
        sentence = _("The rights expired on {day}.")
        return "rights_expired", _about(owner, sentence.format(day=rights.until))
    permitted = rights.purposes if rights else []
    if permitted and purpose is not None and purpose.strip().casefold() not in permitted:
        sentence = _("The rights cover only these purposes: {purposes}.")
        return "rights_purpose", _about(owner, sentence.format(purposes=", ".join(permitted)))
    return None


def _about(owner: Item | Media, sentence: str) -> str:
    if isinstance(owner, Item):
        return sentence
    return _("A picture or recording in it has rights of its own. {sentence}").format(
        sentence=sentence
    )


def _showing(media: Q) -> Q:
    uses = MediaUse.objects.filter(media)
    versions = ItemVersion.objects.filter(pk__in=uses.values("version")).current_or_latest()
    return Q(item__in=versions.values("item"))


def _horizon(bank: Bank) -> date:
    return timezone.localdate() + timedelta(days=bank.rules.rights_warning_days)
