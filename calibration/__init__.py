"""Item response theory on numpy and scipy: arrays in, frozen results out."""

from calibration.comparison import Comparison, Criteria, compare
from calibration.connectivity import Link
from calibration.differential import Dif, ItemDif, dif
from calibration.exceptions import CalibrationError, Part, UnconnectedDesignError
from calibration.facets import Effect
from calibration.fit import Fit, Population, PopulationErrors
from calibration.item_fit import CurvePoint, ItemFit
from calibration.items import Item, StandardErrors
from calibration.local_dependence import DependentPair, LocalDependence
from calibration.positions import Band, PositionEffects, position_effects
from calibration.responses import Responses
from calibration.runs import calibrate
from calibration.screening import Reason

__all__ = [
    "Band",
    "CalibrationError",
    "Comparison",
    "Criteria",
    "CurvePoint",
    "DependentPair",
    "Dif",
    "Effect",
    "Fit",
    "Item",
    "ItemDif",
    "ItemFit",
    "Link",
    "LocalDependence",
    "Part",
    "Population",
    "PopulationErrors",
    "PositionEffects",
    "Reason",
    "Responses",
    "StandardErrors",
    "UnconnectedDesignError",
    "calibrate",
    "compare",
    "dif",
    "position_effects",
]
