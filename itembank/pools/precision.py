"""A quick simulation, for the check before a release."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from itembank.items.models import ItemVersion
from itembank.parameters.curves import item_of
from itembank.parameters.models import ParameterRecord, ScaleState
from itembank.pools.adaptive import Design, Member, members_of
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import ReleaseItem

EXAMINEES = 2000


@dataclass(frozen=True)
class Precision:
    reliability: float
    mean_se: float
    mean_length: float
    max_exposure: float
    unused: int
    examinees: int
    notes: list[str]


def expected_precision(
    items: Iterable[ReleaseItem | tuple[ItemVersion, ParameterRecord | None]],
    settings: CatSettings,
    scale_state: ScaleState,
) -> Precision:
    """Items without parameters count as pretest items. Times are the expected ones."""
    listed = list(items)
    members = [Member.of_entry(item) for item in listed if isinstance(item, ReleaseItem)]
    pairs = [item for item in listed if isinstance(item, tuple)]
    members += members_of([(v, item_of(record) if record else None) for v, record in pairs])
    timed = [replace(m, seconds=m.version.item.expected_seconds) for m in members if m.version]
    design, rng = Design(timed, settings, scale_state), np.random.default_rng(1)
    _test, report = design.simulate(design.tune(rng), EXAMINEES, rng, None)
    return Precision(
        report.reliability,
        report.mean_se,
        report.mean_length,
        report.max_exposure,
        report.unused,
        report.examinees,
        list(design.notes(report)),
    )
