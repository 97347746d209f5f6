"""Item response theory on numpy and scipy: arrays in, frozen results out."""

from calibration.items import Item, StandardErrors
from calibration.responses import Responses

__all__ = ["Item", "Responses", "StandardErrors"]
