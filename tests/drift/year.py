"""A bank whose first item turns easier in April."""

from datetime import date

import numpy as np

from tests.builders import give_parameters, make_items, simulate_batch

B = np.linspace(-1.2, 1.2, 12)[[5, 0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11]]
SHIFT = -0.9


def banked_pool(domain):
    versions = make_items(domain, len(B))
    give_parameters(versions, B, se_b=0.05, n=2000)
    return versions


def add_month(versions, month, shift=None, **options):
    b = B.copy()
    b[0] += (SHIFT if month >= 4 else 0) if shift is None else shift
    defaults = {"persons": 500, "seed": month, "name": f"month {month}", "mean": 0.05 * month}
    return simulate_batch(versions, b, day=date(2026, month, 10), **defaults | options)
