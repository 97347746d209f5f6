"""Booklets for a pilot study, with a report on their balance."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from math import ceil
from typing import Any

from django.utils.translation import gettext as _

from calibration import pilots
from calibration.pilots.squares import MAX_ITEMS
from itembank.banks.models import Domain
from itembank.errors import Refusal, some
from itembank.pools.demands import enemy_pairs
from itembank.pools.designs import PilotOptions, SectionOptions
from itembank.pools.models import Design, DesignKind
from itembank.pools.recipes import Recipe, Selection

AIM, LEAST = 100, 30  # answers for an item; LEAST is also the aim for each position band


def design_pilot(options: PilotOptions, recipes: Sequence[Recipe]) -> Design:
    """One recipe for each section. The design is not saved yet."""
    domains = [recipe.domain for recipe in recipes]
    if len(set(domains)) < len(domains):
        raise Refusal(_("A pilot takes each domain once."))
    selections = [recipe.select() for recipe in recipes]
    sections = list(map(_section, domains, options.sections, selections))
    versions = [version for selection in selections for version in selection.versions]
    enemies = [(versions[a].pk, versions[b].pk) for a, b in enemy_pairs(versions, adaptive=False)]
    booklets = pilots.design(sections, enemies)
    balances = [pilots.balance(booklets, section.items) for section in sections]
    ids = {version.pk: version.structured_id for version in versions}
    clashes = pilots.enemies_met(booklets, enemies)
    notes = [note for each in zip(domains, selections, strict=True) for note in _notes(*each)]
    if clashes:
        note = _(
            "These enemies share a booklet: {pairs}. Shorter booklets leave room to part them."
        )
        notes.append(note.format(pairs=some([f"{ids[a]} + {ids[b]}" for a, b in clashes])))
    thirds = [balance.persons_for(LEAST, in_each_third=True) or 0 for balance in balances]
    report = {
        "sections": list(map(_describe, domains, sections, balances)),
        "orders": len(pilots.domain_orders(len(sections))),
        "persons": max(balance.persons_for(AIM) or 0 for balance in balances),
        "least_persons": max(balance.persons_for(LEAST) or 0 for balance in balances),
        "persons_for_positions": max(thirds) if all(thirds) else None,
        "notes": notes,
    }
    return Design(
        bank=domains[0].bank,
        name=options.name,
        kind=DesignKind.PILOT,
        purpose=recipes[0].purpose,
        booklets=booklets,
        report=report,
        left_out=[entry for selection in selections for entry in selection.left_out],
    )


def _section(domain: Domain, wanted: SectionOptions, selection: Selection) -> pilots.Section:
    count, length, block = len(selection.taken), wanted.length, wanted.block
    fault = ""
    if length % block:
        fault = _("{domain}: {length} items a booklet are no multiple of the block size {block}.")
    elif length > count:
        fault = _("{domain}: a booklet is to hold {length} items, and {count} are usable. {causes}")
    elif count > MAX_ITEMS:
        fault = _("{domain} has {count} items, and a pilot takes {limit}. Choose them in a pool.")
    elif length // block < min(2, ceil(count / block)):
        fault = _("{domain}: a booklet needs two items or blocks, or nothing links the booklets.")
    if fault:
        sizes = {"length": length, "block": block, "count": count, "limit": MAX_ITEMS}
        raise Refusal(fault.format(domain=domain, causes=selection.causes, **sizes).strip())
    # Dealt out by subdomain, so that a block mixes them.
    versions = sorted(selection.versions, key=lambda version: version.subdomain.number)
    return pilots.Section([version.pk for version in versions], length, block)


def _describe(domain: Domain, section: pilots.Section, balance: pilots.Balance) -> dict[str, Any]:
    sizes = {"length": section.length, "block": section.block, "exact": balance.exact}
    return {"domain": domain.code, "name": domain.name, **sizes, **asdict(balance)}


def _notes(domain: Domain, selection: Selection) -> Iterator[str]:
    if hasattr(domain, "scale") and not selection.calibrated:
        yield _(
            "No item of {domain} in this pilot is calibrated, so nothing ties it to the domain's "
            "scale. Add calibrated items as anchors."
        ).format(domain=domain)
