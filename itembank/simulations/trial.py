"""A maintainer takes the adaptive test. Nothing of it reaches the bank.

All that is kept is a seed and the scores, from which the engine replays the test at each step.
"""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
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
from itembank.pools.adaptive import Design, Member
from itembank.simulations.models import Source
from itembank.simulations.orders import Request
from itembank.simulations.sources import design_of


class State(msgspec.Struct):
    request: Request
    seed: int
    pool: str  # a checksum
    tuning: cat.Tuning
    shown_at: float
    answers: list[tuple[int, float]] = []  # score and seconds


@dataclass(frozen=True)
class Step:
    """An answer, and the estimate after it."""

    member: Member
    score: int
    theta: float
    se: float


class Trial:
    def __init__(self, design: Design, state: State) -> None:
        self.design, self.state = design, state
        self.steps: list[Step] = []
        test = cat.Cat(design.pool, design.rules, state.tuning)
        self._tests = test.begin(1, np.random.default_rng(state.seed))
        for score, seconds in state.answers:
            self._play(score, seconds)

    @classmethod
    def start(cls, actor: Actor, bank: Bank, request: Request) -> Self:
        require(actor, bank, Can.MAINTAIN)
        if request.source == Source.PLANNED:
            raise Refusal(_("A pool that is only planned has no items to show."))
        design, _notes = design_of(bank, request)
        tuning = design.tune(np.random.default_rng(request.seed))
        return cls(design, State(request, secrets.randbits(48), _sum(design), tuning, time.time()))

    @classmethod
    def resume(cls, actor: Actor, bank: Bank, saved: Mapping[str, Any]) -> Self:
        require(actor, bank, Can.MAINTAIN)
        state = msgspec.convert(saved, State)
        design, _notes = design_of(bank, state.request, timed=False)
        if _sum(design) != state.pool:
            raise Conflict(_("The pool has changed since this test began. Start it again."))
        return cls(design, state)

    def saved(self) -> dict[str, Any]:
        return msgspec.to_builtins(self.state)

    @property
    def member(self) -> Member | None:
        """The item on the screen, or None once the test has ended."""
        return self.design.members[self._tests.items[0]] if len(self._tests.running) else None

    @property
    def stop(self) -> str:
        return cat.Stop(self._tests.log.stop[0]).name.lower()

    def answer(self, fields: Mapping[str, list[str]]) -> None:
        """An item without a key, whose content is kept elsewhere, takes the field `points`."""
        member, now = self.member, time.time()
        if not (member and member.version):
            return
        content = member.version.content
        most = member.curve.max_score if member.curve else content.max_score
        score = content.response.score_form(fields) if content.response else None
        if score is None:
            score = {str(n): n for n in range(most + 1)}.get(fields.get("points", [""])[0])
        if score is None:
            raise Refusal(_("Choose from 0 to {most} points.").format(most=most))
        self.state.answers.append((min(score, most), now - self.state.shown_at))
        self.state.shown_at = now
        self._play(*self.state.answers[-1])

    def _play(self, score: int, seconds: float) -> None:
        tests, member, position = self._tests, self.member, self._tests.answered
        assert member
        tests.answer([score], seconds)
        theta, se = float(tests.log.theta[position, 0]), float(tests.log.se[position, 0])
        self.steps.append(Step(member, score, theta, se))
        while len(tests.running) and tests.items[0] == cat.NO_ITEM:
            tests.answer([0])


def _sum(design: Design) -> str:
    """Of all that decides which items a replay comes to."""
    pool = design.pool
    items = [
        [m.id, m.subdomain, m.demand, repr(m.curve), sorted(m.enemies)] for m in design.members
    ]
    return checksum([items, pool.mean, pool.variance, pool.position_effects])
