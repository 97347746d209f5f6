"""catsim: a row of a, b, c and d for each item."""

from exports import checks
from exports.files import Export, export_of, id_table, table
from exports.notes import readme
from exports.snapshot import Snapshot

HOW_TO_LOAD = """
    pool.csv has the parameters. items.csv names the items, in the same order.

        import numpy as np
        from catsim.item_bank import ItemBank
        bank = ItemBank(np.loadtxt("pool.csv", delimiter=",", skiprows=1, ndmin=2))

    d is the upper asymptote. Add no column: catsim takes a fifth for the exposure rate.
    catsim does not balance subdomains.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.calibrated, checks.one_point)
    rows = [(item.curve.a, item.curve.b, item.curve.c, 1) for item in snapshot.items]
    files = {"pool.csv": table("abcd", rows), "items.csv": id_table(snapshot)}
    return export_of(snapshot, "catsim", files | readme(snapshot, HOW_TO_LOAD))
