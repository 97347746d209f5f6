"""Comparing what was read with the bank. Nothing is written, and every problem is found here."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted, require
from itembank.errors import some
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.attributes import drop_held_attributes, plan_attributes
from itembank.imports.items.changes import Change
from itembank.imports.items.classification import Classifier
from itembank.imports.items.details import is_news, plan_details
from itembank.imports.items.drafts import Drafter
from itembank.imports.items.holdings import BATCH, Holding, Holdings
from itembank.imports.items.identity import fingerprint, identify, matches, number_of
from itembank.imports.items.places import Spots
from itembank.imports.parsed import Fault, Parsed, ParsedItem, Place, Skipped
from itembank.items.attributes import Vocabulary
from itembank.items.duplicates import twins_among
from itembank.items.models import Item, Status
from itembank.reviews.approval import written_by
from itembank.rows import batches

TWINS_IN_PREVIEW = 2000  # new and changed items


@dataclass(frozen=True)
class Plan:
    bank: Bank
    changes: list[Change]
    rest: Parsed  # the problems, what is skipped, and the notes


def make_plan(
    actor: Actor, bank: Bank, parsed: Parsed, options: ItemOptions, *, is_preview: bool = False
) -> Plan:
    """A preview is made again after each answer, so a long one leaves near-duplicates for later."""
    require(actor, bank, Can.WRITE)
    planner = _Planner(actor, bank, parsed, options)
    plan = planner.plan()
    if is_preview and sum(bool(change.draft) for change in plan.changes) > TWINS_IN_PREVIEW:
        plan.rest.notes.append(_("The import's report will name items that say nearly the same."))
    else:
        planner.note_twins(plan.changes)
    return plan


class _Planner:
    def __init__(self, actor: Actor, bank: Bank, parsed: Parsed, options: ItemOptions) -> None:
        self.actor, self.bank, self.items = actor, bank, parsed.items
        self.rest = Parsed([], [*parsed.problems], [*parsed.skipped], [*parsed.notes])
        self.may_maintain = Can.MAINTAIN in granted(actor, bank)
        self.overwrite = Spots(options.overwrite)
        self.classifier = Classifier(bank, options)
        self.drafter = Drafter(bank, self.classifier)
        self.vocabulary = Vocabulary(bank)
        self.seen: dict[object, Place] = {}
        self.ids = {item.id for item in self.items} | {problem.id for problem in parsed.problems}
        self.named = self.ids | {item.facts.source_id for item in self.items}
        self.digests = list(map(fingerprint, self.items))
        enemies = {name for item in self.items for name in item.facts.enemies}
        # PostgreSQL refuses a null character even in a query, and no stored name has one.
        names = [name for name in self.named | enemies if name and "\0" not in name]
        self.holdings = Holdings(bank, names, self.digests)

    def plan(self) -> Plan:
        found = [
            matches(item, digest, self.bank.ids, self.holdings)
            for item, digest in zip(self.items, self.digests, strict=True)
        ]
        self.holdings.load(key for keys in found for key in keys)
        changes = []
        for item, digest, keys in zip(self.items, self.digests, found, strict=True):
            if item.held and digest not in self.holdings.by_digest:
                self.rest.problems.append(item.held)
                continue
            if (
                not item.name
                and (first := self.seen.setdefault(digest, item.place)) is not item.place
            ):
                reason = _("the same as {place}").format(place=first)
                self.rest.skipped.append(Skipped(item.place, reason))
                continue
            with self.rest.noting_faults(item.place, item.name):
                changes.append(self._change(item, digest, keys))
        changes = self._numbered(self._without_self_approval(changes))
        self._link_enemies(changes)
        drop_held_attributes(changes, self.vocabulary)
        self._note_effects(changes)
        return Plan(self.bank, changes, self.rest)

    def _change(self, item: ParsedItem, digest: str, keys: set[int]) -> Change:
        identity = identify(item, keys, self.bank.ids, self.holdings)
        holding = identity.holding
        self._claim(item, identity.parts and number_of(identity.parts), item.facts.source_id, *keys)
        for name in item.facts.enemies:
            if not ({name, name.upper()} & self.named or self._held_enemy(name)):
                message = _("Neither the bank nor this import has the enemy “{name}”.")
                raise Fault("unknown_id", message.format(name=name))
        if holding:
            overwrite = item.place in self.overwrite
            change = self.drafter.for_known(item, digest, identity, holding, overwrite)
        else:
            change = self.drafter.for_new(item, digest, identity.parts)
        plan_details(change, holding, self.may_maintain)
        plan_attributes(change, holding, self.vocabulary)
        return change

    def _claim(self, item: ParsedItem, *names: object) -> None:
        for name in filter(None, names):
            if name in self.seen:
                raise Fault(
                    "duplicate_id",
                    _("This is the same item as in {place}. Give each item once.").format(
                        place=self.seen[name]
                    ),
                )
        self.seen |= dict.fromkeys(filter(None, names), item.place)

    def _without_self_approval(self, changes: list[Change]) -> list[Change]:
        existing = [
            change.version
            for change in changes
            if change.status == Status.APPROVED and change.version and not change.starts_version
        ]
        own = {
            id
            for part in batches(existing, BATCH)
            for id in written_by(self.actor, self.bank, part)
        }
        if not own:
            return changes
        kept = []
        for change in changes:
            with self.rest.noting_faults(change.item.place, change.item.name):
                if str(change.version) in own:
                    message = _("You wrote {id}, so someone else has to approve it.")
                    raise Fault("forbidden", message.format(id=change.version))
                kept.append(change)
        return kept

    def _numbered(self, changes: list[Change]) -> list[Change]:
        """Gives new items without an ID the numbers after all those that the import brings."""
        last = {domain.code: domain.last_number for domain in self.classifier.domains.values()}
        # An item that is left out now still needs its number when it is mended.
        for name in self.ids:
            if parts := name and self.bank.ids.parse(name):
                last[parts.domain] = max(last.get(parts.domain, 0), parts.number)
        kept = []
        for change in changes:
            with self.rest.noting_faults(change.item.place, change.item.name):
                if change.draft and not change.id:
                    code = change.draft.subdomain.domain.code
                    change.numbers = (last[code] + 1, 1, 1)
                    change.id = self.drafter.structured_id(change, *change.numbers)
                    last[code] += 1
                kept.append(change)
        return kept

    def _held_enemy(self, name: str) -> int | None:
        if issued := self.holdings.by_id.get(name.upper()):
            return issued[0]
        return self.holdings.by_source_id.get(name)

    def _holding(self, change: Change) -> Holding | None:
        return self.holdings.loaded[change.version.item_id] if change.version else None

    def _link_enemies(self, changes: list[Change]) -> None:
        if not (hostile := [change for change in changes if change.item.facts.enemies]):
            return
        by_name = {name: c for c in changes for name in (c.item.id, c.item.facts.source_id)}
        pairs = Item.enemies.through.objects.filter(from_item__bank=self.bank)
        linked = set(pairs.values_list("from_item", "to_item"))
        left_out = set()
        for change in hostile:
            own = change.version.item_id if change.version else None
            for name in change.item.facts.enemies:
                enemy = self._held_enemy(name) or by_name.get(name) or by_name.get(name.upper())
                if isinstance(enemy, Change) and enemy.version:
                    enemy = enemy.version.item_id
                if enemy is None:
                    left_out.add(name)
                elif enemy is change or not is_news(change, self._holding(change), "enemy", name):
                    continue
                elif isinstance(enemy, Change) or (enemy != own and (own, enemy) not in linked):
                    change.enemies.append(enemy)
        self._note(
            _("These were left out, so they are nobody's enemies yet: {ids}."), sorted(left_out)
        )

    def _note_effects(self, changes: list[Change]) -> None:
        self._note(
            _(
                "These were imported in this form before and have changed in the bank since. "
                "The later changes stay: {ids}."
            ),
            [
                change.id
                for change in changes
                if change.is_overtaken
                or (change.version and not change.version.is_latest and change.is_known_form)
            ],
        )
        self._note(
            _("These are new versions of calibrated items, and have no parameters yet: {ids}."),
            [
                change.id
                for change in changes
                if change.starts_version and not change.parameters
                if (holding := self._holding(change)) and holding.records
            ],
        )

    def note_twins(self, changes: list[Change]) -> None:
        reworded = [(change, change.draft.content) for change in changes if change.draft]
        pairs = twins_among(
            self.bank,
            [(change.id, content) for change, content in reworded],
            {change.version.item_id for change, _content in reworded if change.version},
        )
        self._note(
            _("These say nearly the same. Retire one, or make them enemies: {ids}."),
            [f"{one} ≈ {other}" for one, other in pairs],
        )

    def _note(self, sentence: str, ids: list[str]) -> None:
        if ids:
            self.rest.notes.append(sentence.format(ids=some(ids)))
