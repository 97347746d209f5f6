"""Booklet designs for pilot studies."""

from calibration.pilots.balance import Balance, balance, enemies_met
from calibration.pilots.booklets import Section, design, domain_orders
from calibration.pilots.squares import square

__all__ = ["Balance", "Section", "balance", "design", "domain_orders", "enemies_met", "square"]
