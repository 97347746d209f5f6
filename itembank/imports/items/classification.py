"""Placing an imported item in the bank's framework."""

from collections.abc import Sequence
from typing import TypeVar

from django.utils.translation import gettext as _

from itembank.banks.ids import IdParts
from itembank.banks.models import Bank, Category, Demand, Domain, Subdomain
from itembank.errors import Refusal
from itembank.imports.facts import Facts
from itembank.imports.item_options import GivenClass, ItemOptions, Spot
from itembank.imports.items.places import spots_of
from itembank.imports.parsed import Fault, ParsedItem
from itembank.items.models import ItemVersion

C = TypeVar("C", bound=Category)


class Classifier:
    """What the item says comes first, then what the bank holds, then the import's options."""

    def __init__(self, bank: Bank, options: ItemOptions) -> None:
        self._bank = bank
        self.domains = {d.pk: d for d in bank.domains.prefetch_related("subdomains", "demands")}
        self._subdomains = {pk: list(d.subdomains.all()) for pk, d in self.domains.items()}
        self._demands = {pk: list(d.demands.all()) for pk, d in self.domains.items()}
        self._by_name = {d.name.casefold(): d for d in self.domains.values()}
        self._by_name |= {d.code.casefold(): d for d in self.domains.values()}
        self._unknown: dict[str, str] = {}
        self._known: dict[object, tuple[Subdomain, Demand]] = {}
        self._general = GivenClass(Spot(), options.domain, options.subdomain, options.demand)
        self._given = {given.at: given for given in options.classes}
        for given in (self._general, *options.classes):
            if given.domain:
                self.named(given.domain)

    def named(self, text: str) -> Domain:
        if domain := self._by_name.get(text.casefold()):
            return domain
        if text not in self._unknown:
            try:
                return self._bank.domain(text)
            except Refusal as refusal:
                self._unknown[text] = str(refusal)
        raise Fault("classification", self._unknown[text])

    def classify(
        self, item: ParsedItem, parts: IdParts | None, base: ItemVersion | None
    ) -> tuple[Subdomain, Demand]:
        facts, spots = item.facts, spots_of(item.place) if self._given else ()
        given = next((self._given[at] for at in spots if at in self._given), self._general)
        if given.at.slide or given.at.row:  # a person has looked at this very item
            facts = Facts()
        said = (
            *(given, facts.domain, facts.subdomain, facts.demand, facts.labels),
            parts and (parts.domain, parts.subdomain, parts.demand),
            base and (base.subdomain_id, base.demand_id),
        )
        if said not in self._known:
            self._known[said] = self._classify(facts, given, parts, base)
        return self._known[said]

    def _classify(
        self, facts: Facts, given: GivenClass, parts: IdParts | None, base: ItemVersion | None
    ) -> tuple[Subdomain, Demand]:
        labels = facts.labels if given is self._general else ()
        default = self.named(given.domain) if given.domain else None
        domain = self._domain(facts, parts, base, default)
        applies = default in (None, domain)
        subdomain = _category(
            self._subdomains[domain.pk],
            stated=(
                facts.subdomain,
                str(parts.subdomain) if parts and parts.subdomain is not None else "",
            ),
            kept=base.subdomain_id if base else None,
            labels=labels,
            default=given.subdomain if applies else "",
        )
        demand = _category(
            self._demands[domain.pk],
            stated=(facts.demand, str(parts.demand) if parts and parts.demand is not None else ""),
            kept=base.demand_id if base else None,
            labels=labels,
            default=given.demand if applies else "",
        )
        return subdomain, demand

    def _domain(
        self, facts: Facts, parts: IdParts | None, base: ItemVersion | None, default: Domain | None
    ) -> Domain:
        stated = {self.named(text) for text in (facts.domain, parts and parts.domain) if text}
        if base:
            stated.add(self.domains[base.item.domain_id])
        if len(stated) > 1:
            raise Fault(
                "classification",
                _(
                    "The item cannot belong to both {domains}: it keeps the domain of its ID."
                ).format(domains=_(" and ").join(sorted(map(str, stated)))),
            )
        if stated:
            return stated.pop()
        labels = {label.casefold() for label in facts.labels}
        labelled = [d for d in self.domains.values() if d.name.casefold() in labels]
        for found in ([default] if default else [], labelled, [*self.domains.values()]):
            if len(found) == 1:
                return found[0]
        raise _unclassified(_("domain"))


def _category(
    categories: list[C],
    *,
    stated: Sequence[str],
    kept: int | None,
    labels: Sequence[str],
    default: str,
) -> C:
    kind = categories[0]._meta.verbose_name
    named = {_among(categories, text) for text in stated if text}
    if len(named) > 1:
        raise Fault(
            "classification",
            _("The {kind} “{name}” is not the one in the item's ID.").format(
                kind=kind, name=stated[0]
            ),
        )
    if found := named or {category for category in categories if category.pk == kept}:
        return found.pop()
    wanted = {label.casefold() for label in labels}
    if len(found := {c for c in categories if c.name.casefold() in wanted}) == 1:
        return found.pop()
    if default:
        return _among(categories, default)
    if len(categories) == 1:
        return categories[0]
    raise _unclassified(str(kind))


def _among(categories: list[C], text: str) -> C:
    try:
        return type(categories[0]).among(categories, text, categories[0].domain)
    except Refusal as refusal:
        raise Fault("classification", str(refusal)) from refusal


def _unclassified(kind: str) -> Fault:
    return Fault(
        "classification",
        _(
            "The item has no {kind}. Choose a domain, subdomain and demand for the import "
            "(--domain, --subdomain, --demand), or give them in a table's columns or a slide's "
            "notes."
        ).format(kind=kind),
    )
