"""The between-item multidimensional Rasch model, as a check on one dimension."""

from calibration.multidimensional.check import Dimensionality, check_dimensions

__all__ = ["Dimensionality", "check_dimensions"]
