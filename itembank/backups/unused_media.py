"""Deleting what was uploaded in the editor and never made it into an item or its history."""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from itembank import files
from itembank.accounts import audit
from itembank.accounts.actors import OPERATOR
from itembank.banks.models import Bank
from itembank.items.markup import MEDIA_NAME
from itembank.items.models import DraftSave, Media, StimulusVersion

GRACE = timedelta(days=30)  # since the last upload, for an editor that is still open somewhere


def clear_unused_media() -> None:
    for bank in Bank.objects.all():
        if _unused(bank):
            _delete_unused(bank)


@transaction.atomic
def _delete_unused(bank: Bank) -> None:
    """Looks again under the lock, which everything that saves content takes too."""
    bank.lock()
    unused = _unused(bank)
    audit.record(OPERATOR, bank, "deleted the unused upload", unused)
    for media in unused:
        files.discard(media.file)
        media.delete()


def _unused(bank: Bank) -> list[Media]:
    uploads = bank.audit.filter(subject_type="media", verb="uploaded").values("subject_id")
    old = uploads.annotate(last=Max("at")).filter(last__lt=timezone.now() - GRACE)
    undescribed = bank.media.filter(source="", rights=None)
    unshown = list(undescribed.filter(pk__in=old.values("subject_id"), uses=None))
    if not unshown:
        return []
    named = (
        _names_in(DraftSave.objects.filter(version__bank=bank), "snapshot")
        | _names_in(StimulusVersion.objects.filter(stimulus__bank=bank), "pages")
        | _names_in(bank.working_copies.all(), "sheet")
    )
    return [media for media in unshown if media.name not in named]


def _names_in(rows: QuerySet, column: str) -> set[str]:
    texts = rows.annotate(as_text=Cast(column, TextField())).filter(as_text__contains="media/")
    return {
        name
        for text in texts.values_list("as_text", flat=True).iterator()
        for name in re.findall(MEDIA_NAME, text)
    }
