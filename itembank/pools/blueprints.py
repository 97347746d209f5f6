"""How many items of each subdomain and cognitive demand a test holds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Self

import msgspec
from django.utils.translation import gettext as _

from itembank.banks.models import Category, Domain
from itembank.errors import Refusal
from itembank.items.models import ItemVersion

Counts = dict[str, Annotated[int, msgspec.Meta(ge=0, le=1000)]]


class Blueprint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Counts by the class's number, which outlasts a new name. Those not listed share the rest."""

    subdomains: Counts = {}
    demands: Counts = {}

    @classmethod
    def of(cls, domain: Domain, values: Mapping[str, Any]) -> Self:
        """Takes names as well as numbers."""
        try:
            given = msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise Refusal(_("The blueprint is wrong: {cause}.").format(cause=error)) from None
        return cls(
            {str(domain.subdomain(name).number): n for name, n in given.subdomains.items()},
            {str(domain.demand(name).number): n for name, n in given.demands.items()},
        )

    def __bool__(self) -> bool:
        return bool(self.subdomains or self.demands)

    def as_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def sides(self, domain: Domain) -> Iterator["Side"]:
        """The subdomains and the demands, as far as the blueprint speaks of them."""
        if self.subdomains:
            yield Side("subdomain", list(domain.subdomains.all()), self.subdomains)
        if self.demands:
            yield Side("demand", list(domain.demands.all()), self.demands)

    def check_sums(self, domain: Domain, length: int) -> None:
        for side in self.sides(domain):
            total = sum(side.counts.values())
            if total > length or (total < length and not side.others):
                message = _(
                    "The blueprint asks for {total} items ({counts}), but the test length is "
                    "{length}. Change the one or the other."
                )
                counts = ", ".join(f"{name} {count}" for name, count in side.counts.items())
                raise Refusal(message.format(total=total, counts=counts, length=length))

    def shortfalls(
        self, domain: Domain, versions: Sequence[ItemVersion], length: int, times: int = 1
    ) -> list[dict[str, Any]]:
        """What is missing for `times` tests that share no item."""
        found = []
        for side in self.sides(domain):
            has = side.tally(versions)
            needs = [(name, count, has[name]) for name, count in side.counts.items()]
            rest = sum(has[name] for name in side.others)
            needs.append((" / ".join(side.others), side.rest(length), rest))
            found += [
                shortfall(name, n * times, held) for name, n, held in needs if n * times > held
            ]
        return found


class Side:
    """A blueprint's counts for one way of classifying, by name."""

    def __init__(self, field: str, classes: Sequence[Category], counts: Mapping[str, int]) -> None:
        self.field = field
        self.counts = {c.name: counts[str(c.number)] for c in classes if str(c.number) in counts}
        self.others = [c.name for c in classes if c.name not in self.counts]

    def name_of(self, version: ItemVersion) -> str:
        return getattr(version, self.field).name

    def tally(self, versions: Sequence[ItemVersion]) -> Counter[str]:
        return Counter(map(self.name_of, versions))

    def rest(self, length: int) -> int:
        return length - sum(self.counts.values())

    def has_room_for(self, version: ItemVersion, length: int) -> bool:
        return self.counts.get(self.name_of(version), self.rest(length)) > 0

    def weights(self, versions: Sequence[ItemVersion], length: int) -> dict[str, float]:
        """The classes without a count share the rest by the number of their items."""
        has = self.tally(versions)
        others = sum(has[name] for name in self.others)
        shared = {name: self.rest(length) * has[name] / others for name in self.others if has[name]}
        return {name: float(count) for name, count in self.counts.items() if count} | shared


def shortfall(name: str, needed: int, available: int) -> dict[str, Any]:
    return {"name": name, "needed": needed, "available": available, "missing": needed - available}


def refuse_shortfalls(shortfalls: list[dict[str, Any]], **details: Any) -> None:
    if shortfalls:
        line = _("{name} needs {needed} items and has {available}: {missing} too few.")
        lines = [_("The blueprint cannot be met."), *(line.format(**each) for each in shortfalls)]
        raise Refusal(" ".join(lines), shortfalls=shortfalls, **details)
