"""The drift watch: `measure` each batch once, keep the evidence, and `judge` all of it."""

from calibration.drift.evidence import Evidence, measure
from calibration.drift.inputs import Accepted, Banked, Rules
from calibration.drift.report import (
    CUSUM_LIMIT,
    Cohort,
    ItemDrift,
    LagrangeTest,
    Report,
    ScaleDrift,
    Timeline,
)
from calibration.drift.watch import judge

__all__ = [
    "CUSUM_LIMIT",
    "Accepted",
    "Banked",
    "Cohort",
    "Evidence",
    "ItemDrift",
    "LagrangeTest",
    "Report",
    "Rules",
    "ScaleDrift",
    "Timeline",
    "judge",
    "measure",
]
