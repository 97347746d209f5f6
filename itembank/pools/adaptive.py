"""From the bank's items and settings to the CAT engine, and from its findings to words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from statistics import fmean
from typing import Any, Self

import numpy as np
from django.utils.translation import gettext as _

import calibration
from calibration import cat
from calibration.cat.simulation import Progress
from itembank.errors import Refusal, some
from itembank.items.models import ItemVersion
from itembank.parameters.curves import item_of
from itembank.parameters.models import ScaleState
from itembank.pools.cat_settings import CatSettings
from itembank.pools.enemies import enemies_among
from itembank.pools.models import ReleaseItem

NOTEWORTHY_SHARE = 0.05


@dataclass(frozen=True)
class Member:
    """An item of an adaptive test. A pretest item has no curve, and a planned one no version."""

    id: str
    subdomain: str
    demand: str
    curve: calibration.Item | None
    version: ItemVersion | None = None
    enemies: Sequence[str] = ()
    seconds: float | None = None
    rare: bool = False

    @classmethod
    def of_entry(cls, entry: ReleaseItem) -> Self:
        version, curve = entry.version, item_of(entry.record) if entry.record else None
        return cls(
            version.structured_id, entry.subdomain, entry.demand, curve, version, entry.enemies
        )


def members_of(items: Sequence[tuple[ItemVersion, calibration.Item | None]]) -> list[Member]:
    ids = {version.item_id: version.structured_id for version, _curve in items}
    enemies = enemies_among([version for version, _curve in items])
    return [
        Member(
            version.structured_id,
            version.subdomain.name,
            version.demand.name,
            curve,
            version,
            [ids[item] for item in enemies[version.item_id]],
        )
        for version, curve in items
    ]


class Design:
    """`members` is in the engine's order: the `scored` items, then those for pretest slots."""

    def __init__(
        self, members: Sequence[Member], settings: CatSettings, scale: ScaleState | None
    ) -> None:
        self.settings = settings
        self.scored = [member for member in members if member.curve]
        self.members = self.scored + [member for member in members if not member.curve]
        if not self.scored:
            raise Refusal(_("An adaptive test needs items with parameters, and there are none."))
        self.pool = self._pool(scale or ScaleState())
        self.rules = self._rules()
        timed = self.pool.seconds is not None
        self.simulated_rules = self.rules if timed else replace(self.rules, max_seconds=None)
        self._check_ceiling()

    def tune(self, rng: np.random.Generator, progress: Progress | None = None) -> cat.Tuning:
        rare = [index for index, member in enumerate(self.scored) if member.rare]
        return cat.tune(self.pool, self.simulated_rules, rng, rare=rare, progress=progress)

    def simulate(
        self,
        tuning: cat.Tuning,
        examinees: int,
        rng: np.random.Generator,
        progress: Progress | None,
    ) -> tuple[cat.Cat, cat.Report]:
        test = cat.Cat(self.pool, self.simulated_rules, tuning)
        theta = cat.population(self.pool, examinees, rng)
        log = cat.simulate(test, theta, rng, progress=progress)
        return test, cat.report(test, theta, log, [member.subdomain for member in self.scored])

    def notes(self, report: cat.Report) -> Iterator[str]:
        """What a maintainer should know besides the figures."""
        settings = self.settings
        for share, text in zip(
            cat.uncovered(self.pool),
            (
                _("Coverage: the pool lacks easy items for {share:.0%} of the population."),
                _("Coverage: the pool lacks hard items for {share:.0%} of the population."),
            ),
            strict=True,
        ):
            if share >= NOTEWORTHY_SHARE:
                yield text.format(share=share)
        if share := report.stops.get("exhausted", 0):
            text = _("The pool runs out before {length} items in {share:.1%} of the tests.")
            yield text.format(length=settings.max_length, share=share)
        if short := self._short_classes():
            yield _("There are too few items for the share of: {names}.").format(names=some(short))
        ceiling = settings.max_exposure
        chance = 3 * (ceiling * (1 - ceiling) / report.examinees) ** 0.5
        if settings.exposure_control == "sympson_hetter" and report.max_exposure > ceiling + chance:
            text = _("The pool cannot keep every item below an exposure of {ceiling:.0%}.")
            yield text.format(ceiling=ceiling)
        if settings.pretest_slots > self.pool.pretest:
            text = _("Pretest slots stay empty: {count} approved items await calibration.")
            yield text.format(count=self.pool.pretest)
        if settings.max_minutes and self.pool.seconds is None:
            yield _("The time limit is left out, since the items' times are not known.")

    def _pool(self, scale: ScaleState) -> cat.Pool:
        index = {member.id: place for place, member in enumerate(self.members)}
        known = [member.seconds for member in self.members if member.seconds]
        usual = fmean(known) if known else 0
        return cat.Pool(
            [member.curve for member in self.scored if member.curve],
            scale.mean,
            scale.variance,
            [(index[m.id], index[e]) for m in self.members for e in m.enemies if e in index],
            [member.seconds or usual for member in self.members] if known else None,
            [tuple(band) for band in scale.position_effects],
            len(self.members) - len(self.scored),
        )

    def _rules(self) -> cat.Rules:
        given, minutes = self.settings.as_dict(), self.settings.max_minutes
        shared = {
            field.name: given[field.name] for field in fields(cat.Rules) if field.name in given
        }
        balances = [cat.Balance(classes, shares) for classes, shares in self._classifications()]
        for balance in balances:
            if not any((balance.shares or {}).get(name) for name in balance.classes):
                raise Refusal(_("None of the items belongs to a class of the blueprint."))
        return cat.Rules(**shared, balances=balances, max_seconds=minutes and 60 * minutes)

    def _classifications(self) -> list[tuple[list[str], Mapping[str, Any]]]:
        settings = self.settings
        subdomains, demands = [m.subdomain for m in self.scored], [m.demand for m in self.scored]
        if settings.content_balance == "equal_subdomains":
            return [(subdomains, dict.fromkeys(subdomains, 1))]
        both = [(subdomains, settings.subdomain_shares), (demands, settings.demand_shares)]
        return [pair for pair in both if pair[1] and settings.content_balance == "blueprint"]

    def _short_classes(self) -> list[str]:
        length = min(self.settings.max_length, len(self.scored))
        return [
            name
            for classes, shares in self._classifications()
            for name, share in shares.items()
            if classes.count(name) < int(length * share / sum(shares.values()))
        ]

    def _check_ceiling(self) -> None:
        rules, size = self.rules, len(self.scored)
        if rules.exposure_control != "sympson_hetter":
            return
        length = min(rules.min_length if rules.may_stop_early else rules.max_length, size)
        demands = [(_("the pool"), length, size)] + [
            (f"“{name}”", int(length * share + 1e-9), balance.classes.count(name))
            for balance in rules.balances
            for name, share in balance.targets.items()
        ]
        for name, places, items in demands:
            if places > rules.max_exposure * items:
                message = _(
                    "Each test takes {places} of the {items} items of {name}, so a ceiling of "
                    "{ceiling:.0%} on exposure cannot hold. Raise it, or add items."
                )
                values = {"places": places, "items": items, "name": name}
                raise Refusal(message.format(ceiling=rules.max_exposure, **values))
