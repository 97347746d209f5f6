"""Creating items, and the life of their versions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.ids import IdParts
from itembank.banks.models import Bank, Demand, Domain, Subdomain
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, Refusal
from itembank.items import duplicates, markup, search
from itembank.items.attributes import Attributes, Vocabulary, record_differences
from itembank.items.content import Content
from itembank.items.models import Item, ItemVersion, Rights, Status, StimulusVersion
from itembank.items.recording import record_saves
from itembank.items.searchable import searchable
from itembank.rows import create


@dataclass(frozen=True)
class Draft:
    """Everything that approval freezes."""

    title: str
    subdomain: Subdomain
    demand: Demand
    content: Content
    stimulus: StimulusVersion | None = None

    @staticmethod
    def of(version: ItemVersion) -> "Draft":
        return Draft(
            version.title, version.subdomain, version.demand, version.content, version.stimulus
        )


@dataclass(frozen=True)
class NewItem:
    """`number`, `position` and `version` come from an ID that the item brings along."""

    draft: Draft
    number: int | None = None
    position: int = 1
    version: int = 1
    source_id: str = ""
    source: str = ""
    origin: dict[str, Any] = field(default_factory=dict)
    rights: Rights | None = None


@dataclass(frozen=True)
class Edit:
    """`revision` is the save of `base` that the editor started from.

    `number` starts a version with a number that an imported ID prescribes.
    """

    base: ItemVersion
    draft: Draft
    revision: int
    number: int | None = None


_DRAFT_FIELDS = (
    *("structured_id", "status", "revision", "title", "subdomain", "demand", "stimulus"),
    *("data", "format", "max_score", "sort_title", "saved_at"),
)


@transaction.atomic
def create_items(actor: Actor, bank: Bank, new_items: Sequence[NewItem]) -> list[ItemVersion]:
    """Each item's first version, as a draft. The number of queries does not grow with them."""
    require(actor, bank, Can.WRITE)
    bank.lock()
    domains = bank.domains.in_bulk()
    for new in new_items:
        domain = domains[new.draft.subdomain.domain_id]
        domain.last_number = max(domain.last_number, new.number or 0)
    versions = []
    for new in new_items:
        domain = domains[new.draft.subdomain.domain_id]
        domain.last_number += new.number is None
        number = domain.last_number if new.number is None else new.number
        item = Item(bank=bank, domain=domain, number=number, position=new.position)
        item.source_id, item.source = new.source_id, new.source
        item.origin, item.rights = new.origin, new.rights
        versions.append(first_version(item, new.version, new.draft))
    store_items(actor, bank, versions, [None] * len(versions), imported=False)
    return versions


def first_version(item: Item, number: int, draft: Draft) -> ItemVersion:
    """Unsaved, like the item. A long import builds these before it takes the bank's lock."""
    version = _fill(ItemVersion(item=item, number=number, edition=number), draft, timezone.now())
    version.words  # noqa: B018  (worked out now, and kept)
    return version


def store_items(
    actor: Actor,
    bank: Bank,
    versions: Sequence[ItemVersion],
    attributes: Sequence[Attributes | None],
    *,
    imported: bool,
) -> None:
    """Saves first versions and their items. The caller has checked the role and holds the lock."""
    items = [version.item for version in versions]
    domains = bank.domains.in_bulk()
    for item in items:
        domain = domains[item.domain_id]
        domain.last_number = max(domain.last_number, item.number)
    Domain.objects.bulk_update(domains.values(), ["last_number"])
    given = [(version, each) for version, each in zip(versions, attributes, strict=True) if each]
    changes = [(version.item, each) for version, each in given]
    differences = Vocabulary(bank).differences(changes) if changes else []
    # Rows are written as they are to stay, since an update would enter every index again.
    for difference in differences:
        vars(difference.item).update(difference.columns)
    create(items)
    now = timezone.now()
    for version, item in zip(versions, items, strict=True):
        shared = version.stimulus  # which may have had no key until now either
        vars(version).update(item_id=item.pk, stimulus_id=shared and shared.pk, saved_at=now)
    create(versions)
    record_saves(actor, bank, versions, "imported" if imported else "created")
    if described := [(v, d) for (v, _each), d in zip(given, differences, strict=True) if d]:
        record_differences(actor, bank, described)
    search.index(versions)
    duplicates.remember(bank, versions)


def save_draft(
    actor: Actor, base: ItemVersion, draft: Draft, *, revision: int, number: int | None = None
) -> ItemVersion:
    """Saves over an open draft, or starts the version after a frozen one."""
    edit = Edit(base, draft, revision, number)
    return save_drafts(actor, base.item.bank, [edit])[0]


@transaction.atomic
def save_drafts(
    actor: Actor, bank: Bank, edits: Sequence[Edit], *, imported: bool = False
) -> list[ItemVersion]:
    """`save_draft` for many different items. The number of queries does not grow with them."""
    require(actor, bank, Can.WRITE)
    bank.lock()
    held = ItemVersion.objects.filter(item__among=_keys_in(bank, [e.base.item for e in edits]))
    last = dict(held.values_list("item").annotate(Max("number")))
    current = held.filter(is_latest=True).prefetch_related("subdomain", "demand", "stimulus")
    latest = {version.item_id: version for version in current}
    versions, changed, reworded, succeeded = [], [], [], []
    now = timezone.now()
    for edit in edits:
        version = _unchanged_since(edit, latest[edit.base.item_id])
        before = version.content
        content = _without_outdated_slides(edit.draft.content.sanitised(), before)
        draft = replace(edit.draft, content=content)
        if draft != Draft.of(version) or edit.number is not None:
            if version.frozen or edit.number is not None:
                succeeded.append(version.pk)
                number = max(edit.number or 0, last[version.item_id] + 1)
                version = ItemVersion(item=version.item, number=number, edition=number)
            else:
                version.revision += 1
                version.status = Status.DRAFT
            changed.append(_fill(version, draft, now))
            if content != before:
                reworded.append(version)
        versions.append(version)
    ItemVersion.objects.filter(pk__among=succeeded).update(is_latest=False, frozen=True)
    ItemVersion.objects.bulk_create(
        (version for version in changed if version.pk),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=_DRAFT_FIELDS,
    )
    create([version for version in changed if not version.pk])
    record_saves(actor, bank, changed, "imported" if imported else "edited")
    search.index(changed)
    duplicates.remember(bank, reworded)
    return versions


def _unchanged_since(edit: Edit, latest: ItemVersion) -> ItemVersion:
    if (latest.pk, latest.revision) != (edit.base.pk, edit.revision):
        raise Conflict(
            _("{id} was changed by someone else in the meantime. Your text was not saved.").format(
                id=latest
            )
        )
    latest.item = edit.base.item
    return latest


@transaction.atomic
def correct_key(actor: Actor, wrong: ItemVersion, key: str) -> ItemVersion:
    """A version with another key that takes the place of `wrong` and inherits its raw answers."""
    bank = wrong.item.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    wrong = wrong.item.versions.filter(edition=wrong.edition).latest("number")
    response = wrong.content.response
    if not wrong.frozen or response is None:
        raise Refusal(
            _("{id} is an open draft or has no key. Edit it instead.").format(id=wrong.label)
        )
    try:
        corrected = response.with_key(key)
    except ValueError as error:
        raise Refusal(f"{wrong.label}: {error}") from error
    if corrected == response:
        raise Refusal(_("The key of {id} is {key} already.").format(id=wrong.label, key=key))
    ItemVersion.objects.filter(pk=wrong.pk).update(is_latest=False, status=Status.RETIRED)
    version = ItemVersion(
        item=wrong.item,
        number=next_number(wrong.item),
        edition=wrong.edition,
        is_latest=wrong.is_latest,
        status=wrong.status,
        frozen=True,
    )
    content = msgspec.structs.replace(wrong.content, response=corrected)
    _fill(version, replace(Draft.of(wrong), content=content), timezone.now()).save()
    record_saves(actor, bank, [version], "corrected the key of")
    search.reindex([version.item])
    return version


def retire(actor: Actor, item: Item, reason: str) -> None:
    """Takes the item out of future releases. A later edit starts a new draft of it."""
    retire_items(actor, item.bank, [item], reason)


@transaction.atomic
def retire_items(actor: Actor, bank: Bank, items: Sequence[Item], reason: str) -> None:
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    versions = ItemVersion.objects.filter(item__among=_keys_in(bank, items))
    in_use = versions.exclude(status=Status.RETIRED)
    retiring = set(in_use.values_list("item", flat=True))
    if retired := next((item for item in items if item.pk not in retiring), None):
        raise Conflict(_("{id} is retired already.").format(id=retired))
    in_use.update(status=Status.RETIRED, frozen=True)
    latest = versions.filter(is_latest=True).only("structured_id")
    audit.record(actor, bank, "retired", latest, reason=reason)


@transaction.atomic
def send_to_revision(actor: Actor, version: ItemVersion) -> ItemVersion:
    """Retires the version, and leaves the item with a draft that asks for changes."""
    bank = version.item.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    draft = version.item.latest
    if draft.pk == version.pk:
        number = next_number(version.item)
        draft = save_draft(actor, draft, Draft.of(draft), revision=draft.revision, number=number)
        draft.status = Status.CHANGES_REQUESTED
        draft.save(update_fields=["status"])
    ItemVersion.objects.filter(pk=version.pk).update(status=Status.RETIRED)
    audit.record(actor, bank, "sent to revision", version)
    return draft


def freeze(versions: Iterable[ItemVersion]) -> None:
    """For versions that answers or parameters are about to refer to. Hold the bank's lock."""
    seen = {version.pk: version for version in versions if not version.frozen}
    held = ItemVersion.objects.filter(pk__among=seen)
    for pk, revision in held.values_list("pk", "revision"):
        if revision != seen[pk].revision:
            raise Conflict(_("{id} was edited in the meantime.").format(id=seen[pk]))
        seen[pk].frozen = True
    held.update(frozen=True)


def next_number(item: Item) -> int:
    return item.versions.aggregate(last=Max("number"))["last"] + 1


def _keys_in(bank: Bank, items: Sequence[Item]) -> list[int]:
    return [item.pk for item in items if item.bank_id == bank.pk]


def _without_outdated_slides(content: Content, before: Content) -> Content:
    if content.slides == before.slides and content.html != before.html:
        return msgspec.structs.replace(content, slides=())
    return content


def _fill(version: ItemVersion, draft: Draft, now: datetime) -> ItemVersion:
    item = version.item
    if not draft.subdomain.domain_id == draft.demand.domain_id == item.domain_id:
        raise Refusal(_("The subdomain and the demand must belong to the item's domain."))
    content = version.content = draft.content.sanitised()
    version.data = content.to_json()
    version.title = markup.one_line(draft.title)
    version.subdomain, version.demand = draft.subdomain, draft.demand
    version.stimulus = draft.stimulus
    version.format, version.max_score = content.format, content.max_score
    version.structured_id = item.bank.ids.format(
        IdParts(
            item.domain.code,
            item.number,
            version.number,
            item.position,
            draft.subdomain.number,
            draft.demand.number,
        )
    )
    version.bank_id, version.saved_at = item.bank_id, now
    version.place = item.place
    version.sort_title = searchable(version.title or item.source_id)[:40]
    return version
