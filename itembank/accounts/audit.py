"""The audit trail. Operations write it inside their own transaction."""

from collections.abc import Iterable
from typing import Any

from django.db import models

from itembank.accounts.actors import Actor
from itembank.accounts.models import AuditEntry
from itembank.rows import insert


def record(
    actor: Actor,
    bank: models.Model | None,
    verb: str,
    subjects: models.Model | Iterable[models.Model],
    **details: Any,
) -> None:
    """One entry for each subject, named by its `str`. `verb` reads like "approved"."""
    listed = [subjects] if isinstance(subjects, models.Model) else subjects
    record_each(actor, bank, verb, ((subject, details) for subject in listed))


def record_each(
    actor: Actor,
    bank: models.Model | None,
    verb: str,
    entries: Iterable[tuple[models.Model, dict[str, Any]]],
) -> None:
    """For subjects whose details differ."""
    rows = ((each._meta.model_name, each.pk, str(each), details) for each, details in entries)
    same = {"user": actor.user, "actor": actor.name, "bank_id": bank.pk if bank else None}
    insert(AuditEntry, "subject_type subject_id subject details", rows, verb=verb, **same)


def trail(bank: models.Model | None, search: str = "") -> models.QuerySet[AuditEntry]:
    """Newest first. Those of no bank are about accounts. Each word of `search` must occur."""
    found = AuditEntry.objects.filter(bank=bank.pk if bank else None).order_by("-pk")
    for word in search.split()[:10]:
        places = {f"{name}__icontains": word for name in ("actor", "verb", "subject")}
        found = found.filter(models.Q(**places, _connector=models.Q.OR))
    return found
