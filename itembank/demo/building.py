"""Taking the demo bank through half a year of the loop."""

from collections.abc import Callable
from datetime import date
from itertools import count

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.analyses.adoption import adopt_run
from itembank.analyses.orders import calibration_order
from itembank.banks.administration import create_bank, set_roles
from itembank.banks.models import Bank, Role
from itembank.demo import candidates, catalogue, teamwork
from itembank.demo.describing import describe
from itembank.imports.orders import items_order, responses_order
from itembank.items.lookup import latest_versions
from itembank.jobs.work import run_now
from itembank.loop.schedule import maintenance_order
from itembank.pools.designs import pilot_order
from itembank.pools.releases import create_release, entries_of
from itembank.reviews.approval import approve
from itembank.simulations.orders import request_for, simulation_order

MONTHS = 5
DRIFT_FROM = 3
SEED = 1


@transaction.atomic
def demo_account(say: Callable[[str], None]) -> User:
    """The account that the demo link signs in. The first call builds its bank, whole or not."""
    if user := User.objects.filter(is_demo=True).first():
        return user
    say(_("Building the demo bank. This takes a few seconds, once."))
    taken = {
        *Bank.objects.values_list("slug", flat=True),
        *User.objects.values_list("username", flat=True),
    }
    taken |= {name.removesuffix(f"-{role}") for name in taken for role in teamwork.COLLEAGUES}
    name = next(name for n in count(1) if (name := f"demo-{n}" if n > 1 else "demo") not in taken)
    bank = create_bank(OPERATOR, name, _("Demo bank"), is_demo=True)
    user = User.objects.create_user(name, is_demo=True)
    set_roles(OPERATOR, bank, user, [Role.ADMIN])
    _live_through_the_loop(bank, timezone.localdate())
    teamwork.review_the_drafts(bank, user, timezone.localdate())
    return user


def _live_through_the_loop(bank: Bank, today: date) -> None:
    rng, maths, items = np.random.default_rng(SEED), bank.domain("M"), catalogue.load()
    run_now(
        OPERATOR, bank, items_order([catalogue.as_deck(items), catalogue.as_table(items, today)])
    )
    describe(bank, items)
    piloted = {id: item for id, item in items.items() if item.b is not None}
    reviewed = latest_versions(bank).filter(structured_id__in=piloted)
    approve(OPERATOR, bank, [(version, version.revision) for version in reviewed])

    section = {"domain": maths.code, "length": 12, "block": 4}
    run_now(OPERATOR, bank, pilot_order(bank, name="paper-pilot", sections=[section]))

    answers = candidates.pilot(rng, piloted, _months_before(today, MONTHS + 1))
    run_now(OPERATOR, bank, responses_order(answers))
    run = bank.runs.get(pk=run_now(OPERATOR, bank, calibration_order(maths, "rasch"))["run"])
    adopt_run(OPERATOR, run, [id for id, item in piloted.items() if not item.typed_key])
    release = create_release(OPERATOR, maths, "first-pool")

    banked = {str(entry.version): entry.record.b for entry in entries_of(release) if entry.record}
    pool = {id: items[id] for id in banked}
    for month in range(1, MONTHS + 1):
        day = _months_before(today, MONTHS + 1 - month)
        answers = candidates.adaptive_tests(
            rng, pool, list(banked.values()), day, mean=0.04 * month, drifted=month >= DRIFT_FROM
        )
        run_now(OPERATOR, bank, responses_order(answers, release=release.name))
    run_now(OPERATOR, bank, maintenance_order())
    settings = {"max_length": candidates.TEST_LENGTH}
    request = request_for(bank, release=release.name, settings=settings, reliability=0.8)
    run_now(OPERATOR, bank, simulation_order(bank, request))


def _months_before(today: date, months: int) -> date:
    year, month = divmod(12 * today.year + today.month - 1 - months, 12)
    return date(year, month + 1, 15)
