from dataclasses import replace

import numpy as np
import pytest

from itembank.accounts.actors import OPERATOR
from itembank.items.versions import NewItem, create_items
from itembank.reviews.approval import approve
from tests.builders import draft, give_parameters


@pytest.fixture
def stock(maths):
    """Makes approved, calibrated items: so many for each (subdomain, demand) or subdomain."""

    def make(counts, calibrated=True):
        new = []
        for place, count in counts.items():
            subdomain, demand = place if isinstance(place, tuple) else (place, 1)
            classes = {
                "subdomain": maths.subdomain(str(subdomain)),
                "demand": maths.demand(str(demand)),
            }
            new += [NewItem(replace(draft(maths), **classes))] * count
        versions = create_items(OPERATOR, maths.bank, new)
        approve(OPERATOR, maths.bank, [(version, 1) for version in versions])
        if calibrated:
            give_parameters(versions, np.random.default_rng(0).uniform(-2, 2, len(versions)))
        return versions

    return make
