"""The saves of an item: finding one, and going back to it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.errors import NotFound, Refusal
from itembank.items.content import Content
from itembank.items.lookup import find_version
from itembank.items.models import DraftSave, Item, ItemVersion, Status
from itembank.items.sheets import Sheet
from itembank.items.versions import Draft, next_number, save_draft


def saves_of(item: Item) -> QuerySet[DraftSave]:
    """Oldest first."""
    saves = DraftSave.objects.filter(version__item=item).select_related("version", "user")
    return saves.order_by("version__number", "revision")


def last_save(version: ItemVersion) -> DraftSave:
    return version.saves.get(revision=version.revision)


def find_save(item: Item, name: str) -> DraftSave:
    """`M0011111@3` is that version's third save, and the ID alone its last."""
    id, _at, revision = name.partition("@")
    # One answer for every miss, so that a guest learns nothing of other items.
    with suppress(NotFound):
        version = find_version(item.bank, id)
        revision = revision or str(version.revision)
        if revision.isdecimal() and len(revision) < 9:
            saves = saves_of(item).filter(version=version, revision=int(revision))
            if save := saves.first():
                return save
    raise NotFound(_("{id} has no save “{name}”.").format(id=item, name=name))


def find_pair(version: ItemVersion, names: Mapping[str, Any]) -> tuple[DraftSave, DraftSave]:
    """The saves named `a` and `b`. By default, the version and what came before it."""
    after = find_save(version.item, names.get("b") or version.structured_id)
    return find_save(version.item, names["a"]) if names.get("a") else _predecessor(after), after


def _predecessor(save: DraftSave) -> DraftSave:
    """The version before; in a first version the save before; for the very first, itself."""
    saves = saves_of(save.version.item)
    earlier_version = saves.filter(version__number__lt=save.version.number)
    earlier_save = saves.filter(version=save.version, revision__lt=save.revision)
    return earlier_version.last() or earlier_save.last() or save


def draft_in(save: DraftSave) -> Draft:
    content = Content.from_json(save.snapshot["content"])
    draft = Sheet.of(save.snapshot).draft(save.version.item.bank)
    return replace(draft, content=content)


@transaction.atomic
def restore(actor: Actor, save: DraftSave, seen: DraftSave) -> ItemVersion:
    """Makes the save's text the item's draft. `seen` is the newest save that the actor knew of."""
    item = save.version.item
    require(actor, item.bank, Can.WRITE)
    item.bank.lock()
    # A retired item comes back as a draft even with the text that it has.
    number = next_number(item) if item.latest.status == Status.RETIRED else None
    version = save_draft(actor, seen.version, draft_in(save), revision=seen.revision, number=number)
    if (version.pk, version.revision) == (seen.version_id, seen.revision):
        raise Refusal(_("{id} has this text already.").format(id=version))
    audit.record(actor, item.bank, "restored", version, to=str(save))
    return version
