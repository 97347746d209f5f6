"""Deciding which version an imported item is, or which draft it becomes."""

from dataclasses import replace
from difflib import SequenceMatcher

import msgspec
from django.utils.translation import gettext as _

from itembank.banks.ids import IdParts
from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.imports.facts import Cells
from itembank.imports.items.cells import overlay
from itembank.imports.items.changes import Change
from itembank.imports.items.classification import Classifier
from itembank.imports.items.holdings import Holding
from itembank.imports.items.identity import Identity, number_of
from itembank.imports.items.stimuli import Stimuli
from itembank.imports.parsed import Fault, ParsedItem
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.formats import MAX_POINTS
from itembank.items.models import UNAPPROVED, ItemVersion, Status
from itembank.items.versions import Draft

BROUGHT_ITS_ID = "id"  # among the details of a fingerprint


class Drafter:
    def __init__(self, bank: Bank, classifier: Classifier) -> None:
        self._ids = bank.ids
        self._classifier = classifier
        self._stimuli = Stimuli(bank)

    def for_new(self, item: ParsedItem, digest: str, parts: IdParts | None) -> Change:
        """An item that brings no ID gets its number later, once all the others are known."""
        change = Change(item, digest, "", draft=self._draft(item, parts, None))
        if parts:
            change.numbers = (*number_of(parts)[1:], parts.version)
            change.id = self.structured_id(change, *change.numbers)
            change.details.append(BROUGHT_ITS_ID)
        return change

    def for_known(
        self, item: ParsedItem, digest: str, identity: Identity, holding: Holding, overwrite: bool
    ) -> Change:
        if digest in holding.forms:
            return self._for_known_form(item, digest, identity, holding)
        named, parts, latest = identity.named, identity.parts, holding.latest
        if named and _says_nothing(item):
            return Change(item, digest, named.structured_id, named)
        for version in (named, None if parts and not named else latest):
            if version and self._agrees(item, parts, version):
                return Change(item, digest, version.structured_id, version)
        change = Change(item, digest, "", latest, self._draft(item, parts, latest))
        if not overwrite:
            _check_no_conflict(change, identity, holding)
        if item.id:
            change.details.append(BROUGHT_ITS_ID)
        last = max(version.number for version in holding.versions.values())
        if parts and parts.version > last:
            change.version_number = parts.version
        number = change.version_number or (last + 1 if latest.frozen else latest.number)
        change.id = self.structured_id(change, holding.item.number, holding.item.position, number)
        return change

    def structured_id(self, change: Change, number: int, position: int, version: int) -> str:
        assert change.draft
        subdomain, demand = change.draft.subdomain, change.draft.demand
        code = subdomain.domain.code
        try:
            return self._ids.format(
                IdParts(code, number, version, position, subdomain.number, demand.number)
            )
        except Refusal as refusal:
            raise Fault("id_full", str(refusal)) from refusal

    def _for_known_form(
        self, item: ParsedItem, digest: str, identity: Identity, holding: Holding
    ) -> Change:
        key, revision = holding.forms[digest]
        version, latest = holding.versions[key], holding.latest
        is_current = version.revision == revision
        if item.content is None:
            # A few cells can be true of a later version too, and that is the one they mean.
            if not item.id and self._agrees(item, None, latest):
                version, is_current = latest, True
            is_current = is_current or self._agrees(item, identity.parts, version)
        return Change(
            item,
            digest,
            version.structured_id,
            version,
            is_known_form=True,
            is_overtaken=not is_current,
        )

    def _agrees(self, item: ParsedItem, parts: IdParts | None, version: ItemVersion) -> bool:
        try:
            draft = self._draft(item, parts, version)
        except Refusal:
            return False
        slides = version.content.slides
        content = msgspec.structs.replace(draft.content, slides=slides)
        return replace(draft, content=content) == Draft.of(version)

    def _draft(self, item: ParsedItem, parts: IdParts | None, base: ItemVersion | None) -> Draft:
        facts = item.facts
        subdomain, demand = self._classifier.classify(item, parts, base)
        if item.content:
            content = item.content.sanitised()
        elif base:
            content = base.content
        else:
            steps = len(facts.parameters.steps) if facts.parameters else 0
            content = Content(points=min(steps, MAX_POINTS) or 1)
        title = markup.one_line(item.title) or (base.title if base else "")
        stimulus = self._stimuli.find(facts.stimulus, base.stimulus if base else None)
        return Draft(title, subdomain, demand, overlay(content, facts.cells), stimulus)


def _says_nothing(item: ParsedItem) -> bool:
    facts = item.facts
    said = (item.title, item.content, facts.stimulus, facts.domain, facts.subdomain, facts.demand)
    return not any(said) and facts.cells == Cells()


def _check_no_conflict(change: Change, identity: Identity, holding: Holding) -> None:
    item, latest, parts = change.item, holding.latest, identity.parts
    is_unissued = parts is not None and identity.named is None
    if not holding.was_imported:
        cause = _("{id} was written in this bank and never imported. Give this item another ID")
    elif holding.was_edited and (
        latest.status in UNAPPROVED or item.facts.status == Status.APPROVED
    ):
        cause = _("{id} was edited in the bank since it was imported. Leave this item out")
    elif parts and is_unissued and parts.version < min(v.number for v in holding.versions.values()):
        cause = _("The bank has the later version {id}. Leave this item out")
    elif is_unissued and _says_nothing(item) and latest.content.pages:
        cause = _("The bank has no such version of {id}. Correct the ID")
    elif item.facts.source_id_is_local and _is_unlike(change.draft, latest):
        cause = _("{id} has the same identifier but reads like another item. Rename this one")
    elif _may_share_its_number_by_chance(item, holding) and (
        _is_unlike(change.draft, latest) or (is_unissued and item.content)
    ):
        cause = _("The bank gave this number to another item, {id}. Give this one another ID")
    else:
        return
    remedy = _(", or make it that item's new draft (--overwrite).")
    raise Fault("conflict", cause.format(id=latest.label) + remedy, latest.structured_id)


def _may_share_its_number_by_chance(item: ParsedItem, holding: Holding) -> bool:
    """The bank numbered its item itself, and a file written elsewhere knew nothing of that."""
    has_source_id = item.facts.source_id and item.facts.source_id == holding.item.source_id
    return bool(item.id) and not has_source_id and BROUGHT_ITS_ID not in holding.details


def _is_unlike(draft: Draft | None, version: ItemVersion) -> bool:
    old, new = (
        (markup.plain("<br>".join(one.content.html)) or one.title).split()[:500]
        for one in (version, draft or version)
    )
    return SequenceMatcher(None, old, new, autojunk=False).ratio() < 0.6
