"""How many items a domain should have, and how they should be spread."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Domain
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.items.models import Band

MAX_ITEMS, MAX_RESERVE, MAX_WEIGHT = 100_000, 300, 10_000
Weights = dict[int, Annotated[int, Meta(ge=0, le=MAX_WEIGHT)]]
Key = TypeVar("Key")


class Targets(Struct, frozen=True, forbid_unknown_fields=True):
    """Weights go by number and are relative. One that is not given is the mean of the others."""

    items: Annotated[int, Meta(ge=0, le=MAX_ITEMS)] = 100
    reserve: Annotated[int, Meta(ge=0, le=MAX_RESERVE)] = 30  # percent that pretesting may cost
    subdomains: Weights = {}
    demands: Weights = {}
    bands: Weights = {}

    @property
    def total(self) -> int:
        return self.items + -(-self.items * self.reserve // 100)


def numbers_in(domain: Domain) -> dict[str, list[int]]:
    return {
        "subdomains": [each.number for each in domain.subdomains.all()],
        "demands": [each.number for each in domain.demands.all()],
        "bands": list(Band.values),
    }


def targets_of(domain: Domain) -> Targets:
    """With a weight for every subdomain, demand and band that the domain has now."""
    return _completed(domain, msgspec.convert(domain.targets, Targets, str_keys=True))


def _completed(domain: Domain, targets: Targets) -> Targets:
    complete = {}
    for name, numbers in numbers_in(domain).items():
        given = {n: weight for n, weight in getattr(targets, name).items() if n in numbers}
        mean = max(round(sum(given.values()) / (len(given) or 1)), 1)
        complete[name] = {number: given.get(number, mean) for number in numbers}
    return msgspec.structs.replace(targets, **complete)


@transaction.atomic
def set_targets(actor: Actor, domain: Domain, given: Mapping[str, Any]) -> None:
    """What is not given returns to its default."""
    require(actor, domain.bank, Can.MAINTAIN)
    try:
        targets = msgspec.convert(given, Targets, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(_("The targets are not valid: {cause}").format(cause=error)) from error
    for name, numbers in numbers_in(domain).items():
        if unknown := getattr(targets, name).keys() - set(numbers):
            message = _("{domain} has no number {number} among its {kind}.")
            raise Refusal(message.format(domain=domain, number=min(unknown), kind=name))
        if not any(getattr(_completed(domain, targets), name).values()):
            raise Refusal(_("In each group, at least one weight must be above 0."))
    domain.targets = msgspec.to_builtins(targets, str_keys=True)
    domain.save(update_fields=["targets"])
    audit.record(actor, domain.bank, "set the targets of", domain, **domain.targets)


def apportion(total: int, weights: Mapping[Key, float]) -> dict[Key, int]:
    """Whole numbers that add up to `total`, by largest remainders."""
    whole = sum(weights.values())
    exact = {
        key: total * w / whole if whole else total / len(weights) for key, w in weights.items()
    }
    counts = {key: int(share) for key, share in exact.items()}
    for key in sorted(exact, key=lambda key: counts[key] - exact[key])[
        : total - sum(counts.values())
    ]:
        counts[key] += 1
    return counts


def cross(rows: Mapping[int, int], weights: Mapping[int, int]) -> dict[int, dict[int, int]]:
    """Splits each row's total over the columns, so that the columns add up to their shares too."""
    left = apportion(sum(rows.values()), weights)
    table = {}
    for row, total in rows.items():
        table[row] = apportion(total, left)
        left = {column: count - table[row][column] for column, count in left.items()}
    return table
