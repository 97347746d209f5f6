"""Whether an item may be used, and for what."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.items.models import Item, ItemVersion, Rights, VersionQuerySet


@dataclass(frozen=True)
class Terms:
    holder: str = ""
    licence: str = ""
    purposes: tuple[str, ...] = ()
    until: date | None = None
    evidence: str = ""


def rights_with(bank: Bank, terms: Terms) -> Rights | None:
    """The bank's one record of these terms. Hold the bank's lock."""
    purposes = sorted({purpose.strip().casefold() for purpose in terms.purposes} - {""})
    fields = asdict(terms) | {"purposes": purposes}
    if not any(fields.values()):
        return None
    return bank.rights.filter(**fields).first() or bank.rights.create(**fields)


@transaction.atomic
def set_rights(actor: Actor, bank: Bank, items: Sequence[Item], source: str, terms: Terms) -> None:
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    chosen = bank.items.filter(pk__in=[item.pk for item in items])
    chosen.update(source=source, rights=rights_with(bank, terms))
    details = asdict(terms) | {"source": source, "until": terms.until and terms.until.isoformat()}
    latest = ItemVersion.objects.filter(item__in=chosen, is_latest=True)
    audit.record(actor, bank, "set the rights of", latest, **details)


def obstacle(item: Item, purpose: str, day: date) -> tuple[str, str] | None:
    """A code and a sentence, if the item may not be used for the purpose on that day."""
    rights = item.rights
    if item.source and not (rights and rights.holder):
        return "rights_unclear", _(
            "The rights are unclear: it comes from {source}, and no holder is recorded."
        ).format(source=item.source)
    if rights and rights.until and rights.until < day:
        return "rights_expired", _("The rights expired on {day}.").format(day=rights.until)
    if rights and rights.purposes and purpose.strip().casefold() not in rights.purposes:
        return "rights_purpose", _("The rights cover only these purposes: {purposes}.").format(
            purposes=", ".join(rights.purposes)
        )
    return None


def with_unclear_rights(versions: VersionQuerySet) -> VersionQuerySet:
    return versions.exclude(item__source="").filter(
        Q(item__rights=None) | Q(item__rights__holder="")
    )


def with_ending_rights(versions: VersionQuerySet, bank: Bank) -> VersionQuerySet:
    """Expired, or expiring within the bank's warning period."""
    horizon = timezone.localdate() + timedelta(days=bank.rules.rights_warning_days)
    return versions.filter(item__rights__until__lte=horizon)
