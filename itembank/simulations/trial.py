"""A maintainer takes the adaptive test. Nothing of it reaches the bank.

A trial holds all that its page shows. Only an answer needs the engine, which replays the test from
the seed and the scores.
"""

import secrets
import time
from collections.abc import Mapping
from typing import Any, Self

import msgspec
import numpy as np
from django.utils.translation import gettext as _

from calibration import cat
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.checksums import checksum
from itembank.errors import Conflict, Refusal
from itembank.items.models import ItemVersion
from itembank.pools.adaptive import AdaptiveTest
from itembank.simulations.models import Source
from itembank.simulations.orders import Request
from itembank.simulations.sources import requested_test


class Shown(msgspec.Struct, frozen=True):
    """A pretest item has no b."""

    version: int
    id: str
    title: str
    b: float | None
    max_score: int


class Step(msgspec.Struct, frozen=True):
    """An answer, and the estimate after it."""

    item: Shown
    score: int
    seconds: float
    theta: float
    se: float


class Trial(msgspec.Struct):
    request: Request
    seed: int
    pool: str  # a checksum
    population: tuple[float, float]  # mean and SD
    tuning: cat.Tuning
    steps: list[Step] = []
    item: Shown | None = None  # on the screen, until the test has ended
    shown_at: float = 0
    stop: str = ""

    @classmethod
    def start(cls, actor: Actor, bank: Bank, request: Request) -> Self:
        require(actor, bank, Can.MAINTAIN)
        if request.source == Source.PLANNED:
            raise Refusal(_("A pool that is only planned has no items to show."))
        test, _notes = requested_test(bank, request, timed=bool(request.settings.max_minutes))
        population = test.pool.mean, test.pool.sd
        trial = cls(request, secrets.randbits(48), _sum(test), population, test.tune())
        trial._replay(test, [])
        return trial

    def saved(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    @property
    def version(self) -> ItemVersion | None:
        return ItemVersion.objects.get(pk=self.item.version) if self.item else None

    def answer(self, actor: Actor, bank: Bank, fields: Mapping[str, list[str]]) -> None:
        """An item without a key, whose content is kept elsewhere, takes the field `points`."""
        require(actor, bank, Can.MAINTAIN)
        if not (version := self.version):
            return
        seconds, most, response = (
            time.time() - self.shown_at,
            version.max_score,
            version.content.response,
        )
        score = response.score_form(fields) if response else None
        if score is None:
            score = {str(n): n for n in range(most + 1)}.get(fields.get("points", [""])[0])
        if score is None:
            raise Refusal(_("Choose from 0 to {most} points.").format(most=most))
        test, _notes = requested_test(bank, self.request, timed=False)
        if _sum(test) != self.pool:
            raise Conflict(_("The pool has changed since this test began. Start it again."))
        self._replay(test, [*((step.score, step.seconds) for step in self.steps), (score, seconds)])

    def _replay(self, test: AdaptiveTest, answers: list[tuple[int, float]]) -> None:
        def due() -> Shown:
            member = test.members[live.items[0]]
            assert member.version
            version, b = member.version, member.curve.b if member.curve else None
            return Shown(version.pk, member.id, version.title, b, version.max_score)

        live = cat.Cat(test.pool, test.rules, self.tuning).begin(
            1, np.random.default_rng(self.seed)
        )
        self.steps = []
        for score, seconds in answers:
            item, at = due(), (live.answered, 0)
            live.answer([score], seconds)
            theta, se = float(live.log.theta[at]), float(live.log.se[at])
            self.steps.append(Step(item, score, seconds, theta, se))
            while len(live.running) and live.items[0] == cat.NO_ITEM:
                live.answer([0])
        self.item = due() if len(live.running) else None
        self.stop, self.shown_at = cat.Stop(live.log.stop[0]).name.lower(), time.time()


def _sum(test: AdaptiveTest) -> str:
    """Of all that decides which items a replay comes to."""
    items = [[m.id, m.subdomain, m.demand, m.curve, sorted(m.enemies)] for m in test.members]
    return checksum([items, test.pool.mean, test.pool.variance, test.pool.position_effects])
