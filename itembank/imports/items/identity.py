"""Which item of the bank an imported one is. Where that is in doubt, a person decides."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from itembank.banks.ids import IdParts, IdPattern
from itembank.checksums import checksum
from itembank.imports.items.holdings import Holding, Holdings
from itembank.imports.parsed import Fault, ParsedItem
from itembank.items.models import ItemVersion

MAX_SOURCE_ID = 200


def fingerprint(item: ParsedItem) -> str:
    """Of all that the file says about what approval freezes."""
    facts = item.facts
    return checksum(
        [
            item.id,
            facts.source_id,
            item.digest or (item.title, item.content),
            facts.cells,
            facts.stimulus,
            [text.casefold() for text in (facts.domain, facts.subdomain, facts.demand)],
            *([item.held.message] if item.held else ()),  # its stand-in key may be a real one
        ]
    )


@dataclass(frozen=True)
class Identity:
    parts: IdParts | None
    holding: Holding | None = None
    named: ItemVersion | None = None  # the version that the structured ID was issued to


def matches(item: ParsedItem, digest: str, ids: IdPattern, holdings: Holdings) -> set[int]:
    """The items of the bank that it may be."""
    if not item.name:
        found = [holdings.by_digest.get(digest)]
    else:
        found = [holdings.by_source_id.get(item.facts.source_id)]
        if item.id in holdings.by_id:
            found.append(holdings.by_id[item.id][0])
        elif parts := item.id and ids.parse(item.id):
            found.append(holdings.by_number.get(number_of(parts)))
    return {key for key in found if key is not None}


def number_of(parts: IdParts) -> tuple[str, int, int]:
    return parts.domain, parts.number, 1 if parts.position is None else parts.position


def identify(item: ParsedItem, keys: set[int], ids: IdPattern, holdings: Holdings) -> Identity:
    if len(item.facts.source_id) > MAX_SOURCE_ID:
        raise Fault("malformed_id", _("A source ID can have 200 characters at most."))
    found = [holdings.loaded[key] for key in keys]
    named = None
    parts = ids.parse(item.id) if item.id else None
    if issued := holdings.by_id.get(item.id or ""):
        named = holdings.loaded[issued[0]].versions[issued[1]]
    elif item.id and not parts:
        raise Fault(
            "malformed_id",
            _(
                "“{id}” is not an ID like {example}. Correct it or, if it comes from another "
                "system, give it in a column source_id."
            ).format(id=item.id, example=ids.format(IdParts("M", 1, 1, 1, 1, 1))),
        )
    for holding in found:
        _check_same(item, holding, parts, named)
    return Identity(parts, found[0] if found else None, named)


def _check_same(
    item: ParsedItem, holding: Holding, parts: IdParts | None, named: ItemVersion | None
) -> None:
    held = holding.item
    if named:
        same_number = named.item_id == held.pk
    else:
        same_number = not parts or number_of(parts) == (
            held.domain.code,
            held.number,
            held.position,
        )
    source_ids = {held.source_id, item.facts.source_id} - {""}
    if not same_number or len(source_ids) > 1:
        raise Fault(
            "conflict",
            _("The bank has {known}, so {id} cannot have the source ID {source_id}.").format(
                known=holding.latest.label, id=item.id, source_id=item.facts.source_id
            ),
        )
