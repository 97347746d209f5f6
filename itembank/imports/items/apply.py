"""Carrying out a plan, through the bank's ordinary operations."""

from collections.abc import Sequence
from functools import cache

import msgspec
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.imports.facts import Provenance
from itembank.imports.items.changes import Change
from itembank.imports.items.holdings import BATCH
from itembank.imports.models import Fingerprint
from itembank.items.attributes import set_attributes
from itembank.items.media import adding_media
from itembank.items.models import Item, ItemVersion, Status, Stimulus, StimulusVersion
from itembank.items.rights import Terms, rights_with
from itembank.items.search import reindex
from itembank.items.versions import Edit, first_version, retire_items, save_drafts, store_items
from itembank.parameters.history import adopt
from itembank.parameters.models import ParameterRecord
from itembank.reviews.approval import approve, sign
from itembank.rows import batches, insert


def build_new_items(bank: Bank, changes: list[Change]) -> None:
    """The part of the work that needs no lock."""
    for change in changes:
        if change.draft and change.numbers:
            number, position, version = change.numbers
            item = Item(
                bank=bank,
                domain=change.draft.subdomain.domain,
                number=number,
                position=position,
                source_id=change.item.facts.source_id,
                origin=change.origin,
            )
            change.unsaved = first_version(item, version, change.draft)


def apply_changes(actor: Actor, bank: Bank, changes: list[Change]) -> None:
    """After `build_new_items`."""
    require(actor, bank, Can.MAINTAIN if any(change.status for change in changes) else Can.WRITE)
    pictures = (picture for change in changes if change.draft for picture in change.item.pictures)
    with adding_media(bank, pictures):
        writer = _Writer(actor, bank)
        writer.add_stimuli(changes)
        for batch in batches(changes, BATCH):
            writer.update(batch)
            writer.create(batch)
            writer.settle(batch)
            _remember(batch)
        writer.link_enemies(changes)


class _Writer:
    def __init__(self, actor: Actor, bank: Bank) -> None:
        self.actor, self.bank = actor, bank
        self._rights_with = cache(lambda terms: rights_with(bank, terms))

    def add_stimuli(self, changes: Sequence[Change]) -> None:
        pinned = [c.draft.stimulus for c in changes if c.draft and c.draft.stimulus]
        new = list({id(one): one for one in pinned if one.pk is None}.values())
        Stimulus.objects.bulk_create(one.stimulus for one in new if one.stimulus_id is None)
        StimulusVersion.objects.bulk_create(new)
        audit.record(self.actor, self.bank, "imported", new)

    def create(self, changes: Sequence[Change]) -> None:
        if not (new := [change for change in changes if change.unsaved]):
            return
        for change in new:
            change.version = change.unsaved
            version = _version(change)
            if change.provenance:
                self._set_provenance(version.item, change.provenance)
            if change.status == Status.APPROVED:
                version.status, version.frozen = change.status, True
        versions, attributes = list(map(_version, new)), [change.attributes for change in new]
        store_items(self.actor, self.bank, versions, attributes, imported=True)
        sign(self.actor, self.bank, [version for version in versions if version.frozen])

    def update(self, changes: Sequence[Change]) -> None:
        self._describe(
            [c for c in changes if c.version and (c.source_id or c.origin or c.provenance)]
        )
        edits = {
            index: Edit(c.version, c.draft, c.version.revision, c.version_number)
            for index, c in enumerate(changes)
            if c.version and c.draft
        }
        if edits:
            versions = save_drafts(self.actor, self.bank, list(edits.values()), imported=True)
            for index, version in zip(edits, versions, strict=True):
                changes[index].version = version
        described = [(c.version.item, c.attributes) for c in changes if c.version and c.attributes]
        if described:
            set_attributes(self.actor, self.bank, described)

    def settle(self, changes: Sequence[Change]) -> None:
        """Approves what the bank held before, adopts and retires."""
        held = (change for change in changes if not change.numbers)
        if approved := [_version(c) for c in held if c.status == Status.APPROVED]:
            approve(self.actor, self.bank, [(version, version.revision) for version in approved])
        origin = _("Imported from {file}")
        records = [
            ParameterRecord(
                version=_version(change),
                origin=origin.format(file=change.item.facts.file or change.item.place.file),
                **msgspec.structs.asdict(change.parameters),
            )
            for change in changes
            if change.parameters
        ]
        if records:
            adopt(self.actor, self.bank, records)
        if retired := [_version(c).item for c in changes if c.status == Status.RETIRED]:
            retire_items(self.actor, self.bank, retired, _("Imported as retired"))

    def link_enemies(self, changes: Sequence[Change]) -> None:
        pairs = {
            (_version(change).item_id, enemy if isinstance(enemy, int) else _version(enemy).item_id)
            for change in changes
            for enemy in change.enemies
        }
        link = Item.enemies.through
        both_ways = pairs | {pair[::-1] for pair in pairs}
        links = (link(from_item_id=one, to_item_id=other) for one, other in both_ways)
        link.objects.bulk_create(links, ignore_conflicts=True)
        hostile = (_version(change) for change in changes if change.enemies)
        audit.record(self.actor, self.bank, "imported enemies of", hostile)

    def _describe(self, changes: Sequence[Change]) -> None:
        items = [_version(change).item for change in changes]
        by_terms: dict[Provenance, list[ItemVersion]] = {}
        for change, item in zip(changes, items, strict=True):
            item.source_id = change.source_id or item.source_id
            item.origin = change.origin or item.origin
            if change.provenance:
                self._set_provenance(item, change.provenance)
                by_terms.setdefault(change.provenance, []).append(_version(change))
        Item.objects.bulk_create(
            items, update_conflicts=True, unique_fields=["id"], update_fields=Item.still_changeable
        )
        reindex(_version(change).item for change in changes if change.source_id)
        for terms, versions in by_terms.items():
            details = msgspec.json.decode(msgspec.json.encode(terms))
            audit.record(self.actor, self.bank, "set the rights of", versions, **details)
        traced = (_version(change) for change in changes if change.source_id or change.origin)
        audit.record(self.actor, self.bank, "imported the origin of", traced)

    def _set_provenance(self, item: Item, given: Provenance) -> None:
        terms = Terms(given.holder, given.licence, given.purposes, given.until, given.evidence)
        item.source, item.rights = given.source, self._rights_with(terms)


def _remember(changes: Sequence[Change]) -> None:
    rows = (
        # 0 is no save's number: the form still matches none.
        (_version(c).pk, 0 if c.is_overtaken else _version(c).revision, digest, c.details)
        for c in changes
        for digest in (c.digest if c.details or not c.is_known_form else "", c.item.unmended)
        if digest
    )
    insert(Fingerprint, "version revision digest details", rows)


def _version(change: Change) -> ItemVersion:
    assert change.version
    return change.version
