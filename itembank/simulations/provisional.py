"""Parameters for items that nobody has answered. They serve simulation only."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from calibration import Item
from itembank.banks.models import Domain
from itembank.items.formats import SingleChoice
from itembank.items.models import Band, ItemVersion
from itembank.pools.members import Member

EASIEST, HARDEST = -3.0, 3.0
SLOPE = 1.7
GOLDEN = (5**0.5 - 1) / 2  # its multiples fill an interval evenly, however few are taken


def provisional_curves(versions: Sequence[ItemVersion], rasch: bool) -> dict[int, Item]:
    """By version, for those with a band. Each band's items spread over its fifth of the range."""
    width, placed = (HARDEST - EASIEST) / len(Band), Counter[int]()
    curves = {}
    for version in sorted(versions, key=lambda version: version.subdomain_id):
        if band := version.item.band:
            b = EASIEST + width * (band - 1 + (0.5 + GOLDEN * placed[band]) % 1)
            placed[band] += 1
            response = version.content.response
            options = len(response.options) if isinstance(response, SingleChoice) else 0
            curves[version.pk] = _curve(b, version.content.max_score, options, rasch)
    return curves


def planned_members(domain: Domain, count: int, options: int, rasch: bool) -> list[Member]:
    """Even over the range of difficulty, the subdomains and the cognitive demands."""
    subdomains, demands = list(domain.subdomains.all()), list(domain.demands.all())
    return [
        Member(
            str(k + 1),
            subdomains[k % len(subdomains)].name,
            demands[k // len(subdomains) % len(demands)].name,
            _curve(EASIEST + (HARDEST - EASIEST) * (k + 0.5) / count, 1, options, rasch),
        )
        for k in range(count)
    ]


def _curve(b: float, points: int, options: int, rasch: bool) -> Item:
    """The steps of an item with several points lie half a logit apart."""
    steps = tuple((b + 0.5 * (np.arange(points) - (points - 1) / 2)).tolist())
    return Item(steps) if rasch else Item(steps, SLOPE, 1 / options if options else 0, "3pl")
