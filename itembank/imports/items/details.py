"""Planning what comes along with an item: status, parameters, rights and origin.

Each takes effect the first time that the item meets it, so an old file undoes nothing.
"""

import math
from typing import Any, cast

import msgspec
from django.utils.translation import gettext as _

from itembank.checksums import checksum
from itembank.imports.facts import Parameters, Provenance
from itembank.imports.items.changes import Change
from itembank.imports.items.holdings import Holding
from itembank.imports.parsed import Fault
from itembank.items.models import UNAPPROVED, Item, Status
from itembank.items.rights import Terms
from itembank.parameters.history import fault_in
from itembank.parameters.models import ParameterRecord


def plan_details(change: Change, holding: Holding | None, may_maintain: bool) -> None:
    facts = change.item.facts
    item = holding.item if holding else None
    if facts.status in (Status.APPROVED, Status.RETIRED) and is_news(
        change, holding, change.digest, facts.status
    ):
        change.status = _status(change, holding)
    if facts.parameters and is_news(change, holding, change.digest, facts.parameters):
        change.parameters = _parameters(change, holding, facts.parameters)
    if facts.provenance != Provenance() and is_news(change, holding, facts.provenance):
        change.provenance = _provenance(item, facts.provenance)
    if facts.origin and is_news(change, holding, facts.origin):
        origin = item.origin if item else {}
        change.origin = {} if facts.origin.items() <= origin.items() else origin | facts.origin
    if item and not item.source_id:
        change.source_id = facts.source_id
    if not may_maintain and (change.status or change.parameters or (item and change.provenance)):
        raise Fault(
            "forbidden",
            _(
                "Only a maintainer can import the status approved or retired, parameters, or "
                "new rights for an existing item. Leave those out, or ask a maintainer."
            ),
        )
    if holding and (change.parameters or change.status == Status.APPROVED):
        _check_version_is_certain(change, holding)


def is_news(change: Change, holding: Holding | None, *detail: Any) -> bool:
    """Whether the item meets the detail for the first time. If so, it is remembered."""
    digest = checksum(detail)[:24]
    if holding and digest in holding.details:
        return False
    change.details.append(digest)
    return True


def _status(change: Change, holding: Holding | None) -> str:
    wanted = change.item.facts.status
    if change.draft or not (holding and change.version):
        return wanted
    if wanted == Status.RETIRED:
        return wanted if any(v.status != wanted for v in holding.versions.values()) else ""
    if change.version.status == Status.RETIRED:
        raise Fault(
            "conflict",
            _("{id} is retired, and an import cannot approve it again.").format(
                id=change.version.label
            ),
        )
    return wanted if change.version.status in UNAPPROVED else ""


def _parameters(change: Change, holding: Holding | None, values: Parameters) -> Parameters | None:
    if fault := fault_in(cast(ParameterRecord, values), change.max_score):  # alike in their names
        raise Fault("bad_parameters", fault)
    if change.draft or not (holding and change.version):
        return values
    adopted = (known for version, known in holding.records if version == change.version.pk)
    return None if any(_is_same(values, known) for known in adopted) else values


def _is_same(given: Parameters, known: Parameters) -> bool:
    """Values that went out in a table and come back, with fewer of their digits or columns."""
    if given.model != known.model or len(given.steps) != len(known.steps):
        return False
    pairs = [(getattr(given, n), getattr(known, n)) for n in ("a", "b", "c", "se_a", "se_b", "n")]
    return all(
        new is None or (old is not None and math.isclose(new, old, abs_tol=1e-6))
        for new, old in (*pairs, *zip(given.steps, known.steps, strict=True))
    )


def _provenance(item: Item | None, given: Provenance) -> Provenance | None:
    held = Provenance(item.source, **vars(Terms.of(item.rights))) if item else Provenance()
    said = {name: value for name, value in msgspec.structs.asdict(given).items() if value}
    merged = msgspec.structs.replace(held, **said)
    return None if merged == held else merged


def _check_version_is_certain(change: Change, holding: Holding) -> None:
    version = change.version
    if change.draft or version is None:
        return
    if change.is_overtaken:
        raise Fault(
            "conflict",
            _(
                "{id} has changed since this file's text was imported, so the file cannot "
                "approve it or give it parameters. Use a table with just its ID."
            ).format(id=version.label),
        )
    if change.item.id or change.item.content or version.status not in UNAPPROVED:
        return
    approved = [v for v in holding.versions.values() if v.status == Status.APPROVED]
    if approved and (holding.was_edited or change.status != Status.APPROVED):
        raise Fault(
            "ambiguous_version",
            _(
                "This can mean the approved {old} or the draft {new}. Name one in the column id."
            ).format(old=approved[-1], new=version),
        )
