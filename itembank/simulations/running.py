"""The job that simulates a test and stores what it found."""

from dataclasses import asdict
from importlib.metadata import version as version_of
from typing import Any

import msgspec
import numpy as np
from django.utils.translation import gettext as _

from calibration import cat
from calibration.cat.simulation import Progress
from itembank.accounts import audit
from itembank.jobs.work import Work
from itembank.pools.adaptive import AdaptiveTest
from itembank.pools.cat_settings import LONGEST
from itembank.simulations.orders import Request, title_of
from itembank.simulations.sources import requested_test

EXAMINEES_AT_EACH_THETA = 400


def run(work: Work) -> None:
    def stage(name: str, start: float, end: float) -> Progress:
        work.report(start, name)
        return lambda done: work.report(start + done * (end - start))

    request = msgspec.convert(work.arguments, Request)
    rng = np.random.default_rng(request.seed)
    preparing = stage(_("Preparing the pool"), 0, 0.3)
    design, notes = requested_test(work.bank, request)
    tuning = design.tune(preparing)
    testing = stage(_("Testing simulated examinees"), 0.3, 0.7)
    test, report = design.simulate(tuning, request.examinees, rng, testing)
    work.report(0.7, _("Comparing with a fixed form"))
    points = cat.along_theta(test, round(report.mean_length), EXAMINEES_AT_EACH_THETA, rng)
    searching = stage(_("Looking for the shortest test"), 0.8, 1)
    advice = cat.recommend(
        test, report, request.reliability, rng, longest=LONGEST, progress=searching
    )

    summary: dict[str, Any] = asdict(report) | {
        "pool_size": len(design.scored),
        "recommendation": asdict(advice),
    }
    details = {name: summary.pop(name) for name in ("by_length", "by_time")} | {
        "subdomains": summary.pop("shares"),
        "items": _items(design, tuning, summary.pop("exposure")),
        "along_theta": [asdict(point) for point in points],
        "notes": [*notes, *design.notes(report)],
        "software": {name: version_of(name) for name in ("itembank", "numpy")},
    }
    with work.finishing() as result:
        simulation = work.bank.simulations.create(
            domain=work.bank.domain(request.domain),
            title=title_of(work.bank, request),
            request=work.arguments,
            summary=summary,
            details=details,
            user=work.actor.user,
        )
        audit.record(work.actor, work.bank, "simulated", simulation)
        result.update(summary, simulation=simulation.pk)


def _items(design: AdaptiveTest, tuning: cat.Tuning, exposure: list[float]) -> list[dict[str, Any]]:
    """Most exposed first. A pretest item has no b."""
    admission = dict(enumerate(tuning.admission))
    rows = [
        {
            "id": member.id,
            "source_id": (member.version and member.version.item.source_id) or None,
            "title": member.version.title if member.version else "",
            "subdomain": member.subdomain,
            "b": member.curve.b if member.curve else None,
            "seconds": member.seconds,
            "exposure": exposure[index],
            "admission": admission.get(index),
        }
        for index, member in enumerate(design.members)
    ]
    return [rows[index] for index in np.argsort(np.negative(exposure), kind="stable")]
