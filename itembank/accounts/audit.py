"""The audit trail. Operations write it inside their own transaction."""

from collections.abc import Iterable
from typing import Any

from django.db import models

from itembank.accounts.actors import Actor
from itembank.accounts.models import AuditEntry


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
    AuditEntry.objects.bulk_create(
        AuditEntry(
            user=actor.user,
            actor=actor.name,
            bank_id=bank.pk if bank else None,
            verb=verb,
            subject_type=str(subject._meta.model_name),
            subject_id=subject.pk,
            subject=str(subject),
            details=details,
        )
        for subject, details in entries
    )
