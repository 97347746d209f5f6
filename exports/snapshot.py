"""A release as plain, frozen objects. Nothing else in `exports` reads the database."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date
from typing import Any, NamedTuple, Self

import msgspec
from django.utils.translation import gettext as _

import calibration
from itembank.errors import Refusal, some
from itembank.items import markup
from itembank.items.content import Content
from itembank.parameters.curves import errors_of, item_of
from itembank.parameters.models import ParameterRecord, ScaleState
from itembank.pools.cat_settings import CatSettings
from itembank.pools.media import media_reader
from itembank.pools.models import Kind, Release, ReleaseItem
from itembank.pools.recipes import left_out_entry
from itembank.pools.releases import checksum_of, entries_of


@dataclass(frozen=True)
class Estimate:
    curve: calibration.Item
    errors: calibration.StandardErrors
    n: int | None


@dataclass(frozen=True)
class Stimulus:
    """A passage or figure that several items share, as pages of HTML."""

    id: str
    title: str
    pages: tuple[str, ...]

    @property
    def media(self) -> set[str]:
        return {name for page in self.pages for name in markup.media_in(page)}


@dataclass(frozen=True)
class Item:
    id: str
    source_id: str
    title: str
    subdomain: str
    demand: str
    rights: str
    enemies: tuple[str, ...]
    content: Content
    stimulus: Stimulus | None
    estimate: Estimate | None
    admission: float | None = None  # its Sympson–Hetter chance
    rare: bool = False  # it is for the rare slots

    @property
    def curve(self) -> calibration.Item:
        """For formats that have left out the uncalibrated items."""
        assert self.estimate
        return self.estimate.curve

    @property
    def pages(self) -> tuple[str, ...]:
        """All that stands before the question, the shared stimulus first."""
        return (*(self.stimulus.pages if self.stimulus else ()), *self.content.pages)

    @property
    def stem(self) -> str:
        """All that stands before the answer area, as one piece of HTML."""
        parts = (*self.pages, self.content.question, self.content.instruction)
        return "".join(f"<div>{part}</div>" for part in parts if part)


@dataclass(frozen=True)
class Scale:
    """Reported score = reporting_mean + reporting_sd * (theta - mean) / sqrt(variance).

    A position effect is a first position, a last position, and what is added to b between them.
    """

    mean: float
    variance: float
    position_effects: tuple[tuple[int, int, float], ...]
    reporting_mean: float
    reporting_sd: float

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)


class Obstacle(NamedTuple):
    """Why a format cannot hold an item. `reason` is lazy: files and pages differ in language."""

    code: str
    reason: Any


Check = Callable[[Item], Obstacle | None]


@dataclass(frozen=True)
class Snapshot:
    name: str
    kind: str
    purpose: str
    checksum: str
    released_on: date
    scale: Scale | None  # None for a pilot form in a domain that has none yet
    cat_settings: dict[str, Any]
    items: tuple[Item, ...]
    read_media: Callable[[str], bytes]
    dropped: tuple[tuple[Item, Obstacle], ...] = ()

    @property
    def is_pool(self) -> bool:
        return self.kind == Kind.POOL

    @property
    def is_tuned(self) -> bool:
        return any(item.admission is not None or item.rare for item in self.items)

    @property
    def population(self) -> Scale:
        """For formats that have left out the uncalibrated items."""
        assert self.scale
        return self.scale

    @property
    def subdomains(self) -> list[str]:
        return list(dict.fromkeys(item.subdomain for item in self.items))

    @property
    def shares(self) -> dict[str, float]:
        """Each subdomain's share of a test. Empty if the release does not balance content."""
        balance, given = map(self.cat_settings.get, ("content_balance", "subdomain_shares"))
        if balance == "equal_subdomains":
            weights = dict.fromkeys(self.subdomains, 1.0)
        elif balance == "blueprint" and given:
            given = {markup.printable(name): weight for name, weight in given.items()}
            weights = {name: given[name] for name in self.subdomains}
        else:
            return {}
        return {name: weight / math.fsum(weights.values()) for name, weight in weights.items()}

    @property
    def length(self) -> int:
        """Of a test, at most."""
        return min(self.cat_settings.get("max_length", math.inf), len(self.items))

    @property
    def test(self) -> CatSettings:
        """A fixed form has the standard ones, of which only the estimator applies."""
        return CatSettings.of(self.cat_settings)

    @property
    def start_theta(self) -> float:
        return float(self.cat_settings.get("start_theta", 0))

    @property
    def enemy_pairs(self) -> list[tuple[str, str]]:
        return [(i.id, enemy) for i in self.items for enemy in i.enemies if i.id < enemy]

    @property
    def stimuli(self) -> list[Stimulus]:
        return list(dict.fromkeys(item.stimulus for item in self.items if item.stimulus))

    @property
    def left_out(self) -> list[dict[str, Any]]:
        return [
            left_out_entry(item.id, item.source_id, obstacle.code, str(obstacle.reason))
            for item, obstacle in self.dropped
        ]

    def only(self, *checks: Check) -> Self:
        """The items that pass every check. The first one that an item fails is its reason."""
        kept, dropped = [], list(self.dropped)
        for item in self.items:
            if obstacle := next(filter(None, (check(item) for check in checks)), None):
                dropped.append((item, obstacle))
            else:
                kept.append(item)
        ids = {item.id for item in kept}
        items = [
            i
            if ids.issuperset(i.enemies)
            else replace(i, enemies=tuple(e for e in i.enemies if e in ids))
            for i in kept
        ]
        narrowed = replace(self, items=tuple(items), dropped=tuple(dropped))
        if not kept:
            causes = [f"{entry['id']}: {entry['reason']}" for entry in narrowed.left_out]
            raise Refusal(
                _("This format can hold no item of “{name}”. {causes}").format(
                    name=self.name, causes=some(causes, 3, " ")
                ),
                left_out=narrowed.left_out,
            )
        return narrowed


def snapshot_of(release: Release) -> Snapshot:
    """Reads only rows that cannot change, so the same release always gives the same snapshot."""
    entries = list(entries_of(release))
    if checksum_of(release, entries) != release.checksum:
        raise Refusal(
            _("The release “{name}” no longer matches its checksum. Restore a backup.").format(
                name=release.name
            )
        )
    return Snapshot(
        name=release.name,
        kind=str(release.kind),
        purpose=release.purpose,
        checksum=release.checksum,
        released_on=release.created_at.astimezone(UTC).date(),
        scale=_scale(release.scale) if release.scale else None,
        cat_settings=msgspec.to_builtins(release.cat_settings, order="sorted"),
        items=tuple(map(_item, entries)),
        read_media=media_reader(release.bank),
    )


def _scale(state: ScaleState) -> Scale:
    return Scale(
        float(state.mean),
        float(state.variance),
        tuple((first, last, effect) for first, last, effect in state.position_effects),
        float(state.reporting_mean),
        float(state.reporting_sd),
    )


def _item(entry: ReleaseItem) -> Item:
    version, shared = entry.version, entry.version.stimulus
    stimulus = None
    if shared:
        name = f"stimulus-{shared.stimulus_id}-{shared.number}"
        stimulus = Stimulus(name, markup.printable(shared.title), tuple(shared.pages))
    return Item(
        id=version.structured_id,
        source_id=markup.printable(entry.source_id),
        title=version.title,
        subdomain=markup.printable(entry.subdomain),
        demand=markup.printable(entry.demand),
        rights=markup.printable(entry.rights),
        enemies=tuple(entry.enemies),
        content=version.content,
        stimulus=stimulus,
        estimate=_estimate(entry.record),
        admission=entry.admission,
        rare=entry.rare,
    )


def _estimate(record: ParameterRecord | None) -> Estimate | None:
    return Estimate(item_of(record), errors_of(record), record.n) if record else None
