"""Naming a place in a file, and recognising the places that a person chose."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from itembank.imports.item_options import Spot
from itembank.imports.parsed import Place


def describe(place: Place) -> str:
    if place.slide:
        return _("{file}, slide {slide}").format(file=place.file, slide=place.slide)
    if place.is_question:
        return _("{file}, question {number}").format(file=place.file, number=place.row)
    if place.row:
        return _("{file}, row {row}").format(file=place.file, row=place.row)
    return place.file


def spots_of(place: Place) -> list[Spot]:
    """Every way to name the place, from the narrowest."""
    here = (place.slide, place.row)
    return [Spot(place.file, *here), Spot("", *here), Spot(place.file), Spot()]


class Spots:
    def __init__(self, spots: Iterable[Spot]) -> None:
        self._spots = set(spots)

    def __contains__(self, place: Place) -> bool:
        return bool(self._spots) and not self._spots.isdisjoint(spots_of(place))
