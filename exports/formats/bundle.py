"""Our own package: all of a release as JSON, with its schema, media and checksums."""

import hashlib
from datetime import date
from typing import Any, Literal

import msgspec
from msgspec import Struct

import calibration
from exports.files import Export, json_file, one_file, zipped
from exports.notes import Holds, readme
from exports.snapshot import Estimate, Item, Scale, Snapshot, Stimulus
from itembank.items.content import Content

HOW_TO_LOAD = """
    release.json holds the whole release, and schema.json is its JSON Schema. Media are in
    media/, named by their SHA-256. Check the files with: sha256sum -c SHA256SUMS

    release.json has the keys. Keep it on the server, and send candidates only the content.
"""


class Parameters(Struct, forbid_unknown_fields=True):
    """P = c + (1 - c) / (1 + exp(-a (theta - b))) for an item worth one point.

    With several points the model is the generalised partial credit model: step k is the theta at
    which the scores k - 1 and k are equally likely, and b is the mean of the steps.
    """

    model: Literal["rasch", "2pl", "3pl"]
    a: float
    b: float
    c: float
    steps: tuple[float, ...]
    standard_errors: calibration.StandardErrors
    n: int | None


class BundleItem(Struct, forbid_unknown_fields=True):
    """The pages of the stimulus come before the item's own. Without parameters it is unscored."""

    id: str
    source_id: str | None
    title: str
    subdomain: str
    demand: str
    rights: str
    enemies: tuple[str, ...]
    stimulus: str | None
    max_score: int
    content: Content
    parameters: Parameters | None
    admission: float | None
    rare: bool


class Bundle(Struct, forbid_unknown_fields=True):
    """A release of itembank. The items of a fixed form are in their order."""

    bundle_version: Literal[1]
    name: str
    kind: str
    purpose: str
    released_on: date
    checksum: str
    scale: Scale | None
    cat_settings: dict[str, Any]
    stimuli: list[Stimulus]
    items: list[BundleItem]


def export(snapshot: Snapshot) -> Export:
    bundle = Bundle(
        bundle_version=1,
        name=snapshot.name,
        kind=snapshot.kind,
        purpose=snapshot.purpose,
        released_on=snapshot.released_on,
        checksum=snapshot.checksum,
        scale=snapshot.scale,
        cat_settings=snapshot.cat_settings,
        stimuli=snapshot.stimuli,
        items=[_item(item) for item in snapshot.items],
    )
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(
        Bundle
    )
    files = {"release.json": json_file(_spelled_out(bundle)), "schema.json": json_file(schema)}
    files |= readme(snapshot, HOW_TO_LOAD, ~Holds.NOTHING)
    used = [*(item.content.media for item in snapshot.items), *(s.media for s in snapshot.stimuli)]
    files |= {f"media/{name}": snapshot.read_media(name) for name in sorted(set().union(*used))}
    sums = (f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    files["SHA256SUMS"] = "".join(sums).encode()
    return one_file(snapshot, "bundle", "zip", zipped(files), files)


def _item(item: Item) -> BundleItem:
    return BundleItem(
        id=item.id,
        source_id=item.source_id or None,
        title=item.title,
        subdomain=item.subdomain,
        demand=item.demand,
        rights=item.rights,
        enemies=item.enemies,
        stimulus=item.stimulus.id if item.stimulus else None,
        max_score=item.content.max_score,
        content=item.content,
        parameters=_parameters(item.estimate) if item.estimate else None,
        admission=item.admission,
        rare=item.rare,
    )


def _parameters(estimate: Estimate) -> Parameters:
    curve = estimate.curve
    return Parameters(
        curve.model, curve.a, curve.b, curve.c, curve.steps, estimate.errors, estimate.n
    )


def _spelled_out(value: Any) -> Any:
    """With the fields that hold their default, so that a reader need not know the defaults."""
    if isinstance(value, list | tuple):
        return [_spelled_out(part) for part in value]
    if not isinstance(value, Struct):
        return value
    config = value.__struct_config__
    fields = {name: _spelled_out(getattr(value, name)) for name in value.__struct_fields__}
    return {config.tag_field: config.tag} | fields if config.tag else fields
