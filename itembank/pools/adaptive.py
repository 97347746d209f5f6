"""From the bank's items and settings to the CAT engine, and from its findings to words."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from statistics import fmean
from typing import Any, Self

import numpy as np
from django.utils.translation import gettext as _

from calibration import cat
from calibration.cat.simulation import Progress
from itembank.errors import Refusal, some
from itembank.parameters.models import ScaleState
from itembank.pools.cat_settings import CatSettings
from itembank.pools.members import Member, rarely_seen, selected_members, with_times
from itembank.pools.recipes import Recipe, Selection

NOTEWORTHY_SHARE = 0.05


class AdaptiveTest:
    """`members` is in the engine's order: the `scored` items, then those for pretest slots.

    `rare` has the IDs for the rare slots, and `frozen` is the tuning that a release brings.
    """

    def __init__(
        self,
        members: Sequence[Member],
        settings: CatSettings,
        scale: ScaleState | None,
        rare: Collection[str] = (),
        frozen: cat.Tuning | None = None,
    ) -> None:
        self.rare, self.frozen = rare if settings.rare_slots else (), frozen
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

    @classmethod
    def of(cls, recipe: Recipe, selection: Selection) -> Self:
        """As it would be released. Times matter to it only under a limit."""
        members, settings = selected_members(selection), recipe.settings_for(selection)
        if settings.max_minutes:
            members = with_times(recipe.domain, members)
        return cls(members, settings, recipe.scale, rarely_seen(recipe.domain))

    def tune(self, progress: Progress | None = None) -> cat.Tuning:
        """Always from one seed, so that a release freezes what its simulations found."""
        rare = [index for index, member in enumerate(self.scored) if member.id in self.rare]
        return self.frozen or cat.tune(
            self.pool, self.simulated_rules, np.random.default_rng(0), rare=rare, progress=progress
        )

    def simulate(
        self,
        tuning: cat.Tuning,
        examinees: int,
        rng: np.random.Generator,
        progress: Progress | None = None,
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
        if self.pool.seconds and (unknown := sum(not member.seconds for member in self.members)):
            text = _("Items without a known time, which are given the others' mean: {count}.")
            yield text.format(count=unknown)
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
