"""Recognising the places in a file that a person chose."""

from collections.abc import Iterable

from itembank.imports.item_options import Spot
from itembank.imports.parsed import Place


def spots_of(place: Place) -> list[Spot]:
    """Every way to name the place, from the narrowest."""
    here = (place.slide, place.row)
    return [Spot(place.file, *here), Spot("", *here), Spot(place.file), Spot()]


class Spots:
    def __init__(self, spots: Iterable[Spot]) -> None:
        self._spots = set(spots)

    def __contains__(self, place: Place) -> bool:
        return bool(self._spots) and not self._spots.isdisjoint(spots_of(place))
