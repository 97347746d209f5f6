"""Between a blueprint and the `calibration` library's test assembly."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from calibration.assembly import Demand, Quota, Specification, conflict
from itembank.banks.models import Domain
from itembank.errors import Refusal
from itembank.items.models import ItemVersion
from itembank.pools.blueprints import Blueprint
from itembank.pools.enemies import enemies_among


def quotas_of(blueprint: Blueprint, domain: Domain, versions: Sequence[ItemVersion]) -> list[Quota]:
    """A quota's label says it in words."""
    words = {"subdomain": _("{count} items of the subdomain {name}")}
    words["demand"] = _("{count} items of the cognitive demand {name}")
    return [
        Quota(
            words[side.field].format(count=count, name=name),
            [n for n, version in enumerate(versions) if side.name_of(version) == name],
            count,
            count,
        )
        for side in blueprint.sides(domain)
        for name, count in side.counts.items()
    ]


def enemy_pairs(versions: Sequence[ItemVersion], *, adaptive: bool) -> list[tuple[int, int]]:
    """By index. Items that share a stimulus are enemies only in an adaptive test."""
    index = {version.item_id: n for n, version in enumerate(versions)}
    enemies = enemies_among(list(versions), sharing_stimulus=adaptive)
    pairs = {(index[a], index[b]) for a in enemies for b in enemies[a] if a in index and b in index}
    return sorted((a, b) for a, b in pairs if a < b)


def check_together(
    blueprint: Blueprint,
    domain: Domain,
    versions: Sequence[ItemVersion],
    length: int,
    *,
    adaptive: bool,
) -> None:
    """Each count may be there, and still no test meets them all and keeps enemies apart."""
    wanted = Specification(
        [None] * len(versions),
        length,
        quotas=quotas_of(blueprint, domain, versions),
        enemies=enemy_pairs(versions, adaptive=adaptive),
    )
    if demands := conflict(wanted):
        raise impossible(wanted, demands)


def impossible(wanted: Specification, demands: Sequence[Demand]) -> Refusal:
    named = [_in_words(wanted, demand) for demand in demands]
    message = _("These demands cannot be met together: {demands}. Relax one, or add items.")
    if len(named) == 1:
        message = _("This demand cannot be met: {demands}. Relax it, or add items.")
    return Refusal(message.format(demands="; ".join(named)), demands=named)


def _in_words(wanted: Specification, demand: Demand) -> str:
    match demand.kind:
        case "length":
            return _("a length of {count} items").format(count=wanted.length)
        case "uses":
            words = _("each item in at most {uses} of the {forms} forms")
            return words.format(uses=wanted.max_uses, forms=wanted.forms)
        case "enemies":
            return _("no enemies in one test")
        case "time":
            words = _("at most {minutes:g} minutes")
            return words.format(minutes=(wanted.max_seconds or 0) / 60)
        case "information":
            at = list(wanted.theta).index(demand.subject)
            best = sum(sorted(wanted.information[:, at])[-wanted.length :])
            words = _("information of {target:g} at θ = {theta:g} (the best items give {best:.1f})")
            return words.format(target=wanted.target[at], theta=demand.subject, best=best)
    return demand.subject
