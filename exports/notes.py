"""The README.txt of an export.

It is in English whoever downloads it, because a release always exports to the same bytes.
"""

from collections.abc import Iterator
from enum import Flag, auto
from inspect import cleandoc

import msgspec
from django.utils import translation

from exports.files import README, table
from exports.snapshot import Snapshot

TUNING = """
    exposure.csv has what simulation found for the release's exposure control. Each time an item
    is selected, give it with the chance `admission`, or else set it aside for the rest of that
    test (Sympson-Hetter). The chances hold for the whole pool under these CAT settings. Items with
    `rare` set to 1 fill the rare slots.
"""
PRETEST = """
    The items without parameters are pretest items. Give each person as many of them as
    pretest_slots says, drawn at random and spread over the test. They count neither towards the
    estimate nor towards the length.
"""


class Holds(Flag):
    """What a format has a place for. The note names whatever else the release has."""

    NOTHING = 0
    CONTENT = auto()
    PAGES = auto()
    SLIDES = auto()
    ENEMIES = auto()
    POSITION_EFFECTS = auto()


def readme(snapshot: Snapshot, how_to_load: str, holds: Holds = Holds.NOTHING) -> dict[str, bytes]:
    """With the table of a tuned release, for which few formats have a place of their own."""
    if not snapshot.is_tuned:
        return {README: note(snapshot, how_to_load, holds).encode()}
    rows = [(item.id, item.admission, int(item.rare)) for item in snapshot.items if item.estimate]
    text = f"{cleandoc(how_to_load)}\n\n{cleandoc(TUNING)}"
    return {
        README: note(snapshot, text, holds).encode(),
        "exposure.csv": table(["id", "admission", "rare"], rows),
    }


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
    pretest = snapshot.is_pool and not all(item.estimate for item in snapshot.items)
    parts = [
        f"Release {snapshot.name} of {snapshot.released_on}, exported from itembank\n"
        f"Items: {len(snapshot.items)}\nChecksum of the release: {snapshot.checksum}",
        cleandoc(how_to_load),
        *([cleandoc(PRETEST)] if pretest else []),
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
