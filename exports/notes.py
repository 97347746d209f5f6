"""The README.txt of an export.

It is in English whoever downloads it, because a release always exports to the same bytes.
"""

from collections.abc import Iterator
from enum import Flag, auto
from inspect import cleandoc

import msgspec
from django.utils import translation

from exports.snapshot import Snapshot


class Holds(Flag):
    """What a format has a place for. The note names whatever else the release has."""

    NOTHING = 0
    CONTENT = auto()
    PAGES = auto()
    SLIDES = auto()
    ENEMIES = auto()
    POSITION_EFFECTS = auto()


def readme(snapshot: Snapshot, how_to_load: str, holds: Holds = Holds.NOTHING) -> dict[str, bytes]:
    return {"README.txt": note(snapshot, how_to_load, holds).encode()}


def note(snapshot: Snapshot, how_to_load: str, holds: Holds) -> str:
    with translation.override(None):
        left_out = [f"{entry['id']}: {entry['reason']}" for entry in snapshot.left_out]
    lists = {
        "Scale": list(_scale(snapshot)),
        "CAT settings of the release": [
            f"{name}: {msgspec.json.encode(value, order='sorted').decode()}"
            for name, value in snapshot.cat_settings.items()
        ],
        "What this format cannot hold": list(_losses(snapshot, holds)),
        "Items left out": left_out,
    }
    parts = [
        f"Release {snapshot.name} of {snapshot.released_on}, exported from itembank\n"
        f"Items: {len(snapshot.items)}\nChecksum of the release: {snapshot.checksum}",
        cleandoc(how_to_load),
        *("\n- ".join([title, *lines]) for title, lines in lists.items() if lines),
    ]
    return "\n\n".join(parts) + "\n"


def _scale(snapshot: Snapshot) -> Iterator[str]:
    if not (scale := snapshot.scale):
        yield "The domain has no scale yet, and no item has parameters."
        return
    yield "Parameters are logistic, with D = 1."
    yield f"The population has the mean {scale.mean!r} and the variance {scale.variance!r}."
    yield (
        f"Reported score = {scale.reporting_mean!r} + {scale.reporting_sd!r}"
        " * (theta - mean) / sqrt(variance)."
    )


def _losses(snapshot: Snapshot, holds: Holds) -> Iterator[str]:
    items = snapshot.items
    if Holds.CONTENT not in holds:
        yield "The items' content and keys."
    else:
        if Holds.PAGES not in holds and any(len(list(filter(None, i.pages))) > 1 for i in items):
            yield "Page breaks. An item's pages stand one below the other."
        if Holds.SLIDES not in holds and any(item.content.slides for item in items):
            yield "Slide pictures. Items are shown as text, with their figures."
    if Holds.ENEMIES not in holds:
        for item in items:
            if later := [enemy for enemy in item.enemies if enemy > item.id]:
                yield f"Enemies: {item.id} must not be in one test with {', '.join(later)}."
    if snapshot.scale and Holds.POSITION_EFFECTS not in holds:
        for first, last, effect in snapshot.scale.position_effects:
            yield f"The position effect {effect!r}, added to b at positions {first} to {last}."
