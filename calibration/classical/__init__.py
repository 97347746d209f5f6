"""Classical test and item analysis, computed within booklets and pooled."""

from calibration.classical.analysis import analyse
from calibration.classical.inputs import Answers, Choices, Option, Thresholds
from calibration.classical.results import ItemFigures, OptionFigures, Report, TestFigures

__all__ = [
    "Answers",
    "Choices",
    "ItemFigures",
    "Option",
    "OptionFigures",
    "Report",
    "TestFigures",
    "Thresholds",
    "analyse",
]
