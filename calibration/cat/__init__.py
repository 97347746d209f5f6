"""Adaptive tests: one engine for a live test and for thousands of simulated ones."""

from calibration.cat.design import Balance, Pool, Rules, Tuning
from calibration.cat.engine import NO_ITEM, Cat, Log, Stop, Tests
from calibration.cat.planning import Point, Recommendation, along_theta, recommend, uncovered
from calibration.cat.reports import Report, report
from calibration.cat.simulation import population, simulate
from calibration.cat.tuning import tune

__all__ = [
    "NO_ITEM",
    "Balance",
    "Cat",
    "Log",
    "Point",
    "Pool",
    "Recommendation",
    "Report",
    "Rules",
    "Stop",
    "Tests",
    "Tuning",
    "along_theta",
    "population",
    "recommend",
    "report",
    "simulate",
    "tune",
    "uncovered",
]
