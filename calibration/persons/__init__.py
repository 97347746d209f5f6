"""Abilities, person fit and score reports, for items whose parameters are known."""

from calibration.persons.curves import expected_score, information, total_information
from calibration.persons.estimators import Abilities, Method, estimate_abilities
from calibration.persons.fit import PersonFit, person_fit
from calibration.persons.reporting import ReportingScale, percentile_ranks

__all__ = [
    "Abilities",
    "Method",
    "PersonFit",
    "ReportingScale",
    "estimate_abilities",
    "expected_score",
    "information",
    "percentile_ranks",
    "person_fit",
    "total_information",
]
