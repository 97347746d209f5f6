"""What every save of a version leaves behind."""

from collections.abc import Sequence
from typing import Any

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.items.media import record_uses
from itembank.items.models import DraftSave, IssuedId, ItemVersion
from itembank.rows import insert


def record_saves(actor: Actor, bank: Bank, versions: Sequence[ItemVersion], verb: str) -> None:
    """Their IDs, their texts as saved, the files that they show, and the audit entries."""
    record_uses(bank, versions)
    saved_before = [version.pk for version in versions if version.revision > 1]
    known = set(IssuedId.objects.filter(version__among=saved_before).values_list("text", flat=True))
    issued = ((v.structured_id, v.pk) for v in versions if v.structured_id not in known)
    insert(IssuedId, "text version", issued, bank=bank)
    saves = ((version.pk, version.revision, _snapshot(version)) for version in versions)
    imported = verb == "imported"
    insert(DraftSave, "version revision snapshot", saves, user=actor.user, imported=imported)
    audit.record(actor, bank, verb, versions)


def _snapshot(version: ItemVersion) -> dict[str, Any]:
    return {
        "title": version.title,
        "subdomain": version.subdomain_id,
        "demand": version.demand_id,
        "stimulus": version.stimulus_id,
        "content": version.data,
    }
