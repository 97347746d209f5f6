"""Item response theory on numpy and scipy: arrays in, frozen results out."""

import lazy_loader

# The names are in __init__.pyi. Loading them when first used spares `calibration.classical` scipy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
