from .comparison import Comparison, Criteria, compare
from .connectivity import Link
from .differential import Dif, ItemDif, dif
from .exceptions import CalibrationError, Part, UnconnectedDesignError
from .facets import Effect
from .fit import Fit, Population, PopulationErrors
from .item_fit import CurvePoint, ItemFit
from .items import Item, StandardErrors
from .local_dependence import DependentPair, LocalDependence
from .positions import Band, PositionEffects, position_effects
from .responses import Responses
from .runs import calibrate
from .screening import Reason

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
