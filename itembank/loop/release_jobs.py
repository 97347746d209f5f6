"""A release as a job, since tuning its exposure control takes many simulations."""

from typing import Any

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.jobs.queue import Order
from itembank.jobs.work import Work
from itembank.loop.pools import recipe_for
from itembank.pools import releases


def release_order(bank: Bank, name: str, **scope: Any) -> Order:
    """`scope` is what `recipe_for` takes."""
    releases.check_new_name(recipe_for(bank, **scope), name)
    title = _("Release {name}").format(name=name)
    return Order("release", title, Can.MAINTAIN, {"name": name, "scope": scope})


def run(work: Work) -> None:
    recipe = recipe_for(work.bank, **work.arguments["scope"])
    if recipe.needs_tuning:
        work.report(0, _("Tuning the test on simulated examinees"))
    tuned = releases.tune_items(recipe, lambda done: work.report(0.9 * done))
    work.report(0.9, _("Freezing the items"))
    with work.finishing() as result:
        release = releases.freeze_release(work.actor, recipe, work.arguments["name"], tuned=tuned)
        result.update(name=release.name, checksum=release.checksum)
