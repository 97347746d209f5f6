"""The terms under which items and pictures may be used. Many share one record of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Func, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, NotFound, Refusal
from itembank.items.markup import printable
from itembank.items.models import Item, ItemVersion, Media, Rights


@dataclass(frozen=True)
class Terms:
    holder: str = ""
    licence: str = ""
    purposes: tuple[str, ...] = ()
    until: date | None = None
    evidence: str = ""

    @staticmethod
    def of(rights: Rights | None) -> "Terms":
        if rights is None:
            return Terms()
        purposes = tuple(rights.purposes)
        return Terms(rights.holder, rights.licence, purposes, rights.until, rights.evidence)

    @property
    def fields(self) -> dict[str, Any]:
        purposes = sorted({printable(text).strip().casefold() for text in self.purposes} - {""})
        texts = {n: printable(getattr(self, n)).strip() for n in ("holder", "licence", "evidence")}
        return texts | {"purposes": purposes, "until": self.until}

    @property
    def for_audit(self) -> dict[str, Any]:
        return self.fields | {"until": self.until and self.until.isoformat()}


def rights_with(bank: Bank, terms: Terms) -> Rights | None:
    """The bank's one record of these terms. Hold the bank's lock."""
    if not any(terms.fields.values()):
        return None
    return bank.rights.filter(**terms.fields).first() or bank.rights.create(**terms.fields)


def find_rights(bank: Bank, pk: int) -> Rights:
    if rights := bank.rights.filter(pk=pk).first():
        return rights
    raise NotFound(_("The bank has no such licence."))


def licences(bank: Bank) -> QuerySet[Rights]:
    """With the numbers of items, pictures and evidence files that each has."""

    def count(model: type[Item | Media]) -> Subquery:
        rows = model.objects.filter(rights=OuterRef("pk"))
        return Subquery(rows.values(n=Func(F("pk"), function="COUNT")))

    counted = bank.rights.annotate(
        item_count=count(Item), media_count=count(Media), file_count=Count("files")
    )
    return counted.order_by("holder", "licence", "pk")


@transaction.atomic
def add_licence(actor: Actor, bank: Bank, terms: Terms) -> Rights:
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    rights = rights_with(bank, _with_holder(terms))
    assert rights is not None
    audit.record(actor, bank, "recorded the licence", rights, **terms.for_audit)
    return rights


@transaction.atomic
def edit_licence(actor: Actor, rights: Rights, terms: Terms, *, revision: int) -> Rights:
    """Changes the terms for everything that shares them. Releases keep what they froze."""
    bank = rights.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    before = Terms.of(find_rights(bank, rights.pk))
    unchanged = bank.rights.filter(pk=rights.pk, revision=revision)
    if not unchanged.update(revision=revision + 1, **_with_holder(terms).fields):
        raise Conflict(_("Someone else changed this licence in the meantime. Open it again."))
    rights = find_rights(bank, rights.pk)
    audit.record(
        actor, bank, "changed the licence", rights, **terms.for_audit, before=before.for_audit
    )
    return rights


@transaction.atomic
def set_rights(
    actor: Actor, bank: Bank, items: Sequence[Item], source: str | None, terms: Terms | Rights
) -> None:
    """With None for `source`, each item keeps its own."""
    rights = _record_of(actor, bank, terms)
    keys = [item.pk for item in items if item.bank_id == bank.pk]
    sourced = {} if source is None else {"source": printable(source)}
    Item.objects.filter(pk__among=keys).update(rights=rights, **sourced)
    latest = ItemVersion.objects.filter(item__among=keys, is_latest=True).only("structured_id")
    audit.record(actor, bank, "set the rights of", latest, **Terms.of(rights).for_audit, **sourced)


@transaction.atomic
def set_media_rights(actor: Actor, media: Media, source: str, terms: Terms | Rights) -> None:
    """They hold wherever the picture or recording is shown."""
    media.source, media.rights = printable(source), _record_of(actor, media.bank, terms)
    media.save(update_fields=["source", "rights"])
    details = Terms.of(media.rights).for_audit
    audit.record(actor, media.bank, "set the rights of", media, **details, source=source)


def _record_of(actor: Actor, bank: Bank, terms: Terms | Rights) -> Rights | None:
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    return find_rights(bank, terms.pk) if isinstance(terms, Rights) else rights_with(bank, terms)


def _with_holder(terms: Terms) -> Terms:
    if not terms.fields["holder"]:
        raise Refusal(_("A licence needs a rights holder."))
    return terms
