"""The parts of pages that show an import."""

from django import template
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from itembank.imports.models import PendingImport
from itembank.items import markup
from itembank.jobs.models import Job
from itembank.pages.imports.reports import OUTCOMES, in_words
from itembank.pages.parts import badge

register = template.Library()
register.filter(in_words)

_TONES = {"problem": "bad", "created": "good", "updated": "busy"}


@register.simple_tag
def outcome_badge(outcome: str) -> SafeString:
    return badge(_TONES.get(outcome, ""), str(OUTCOMES[outcome]))


@register.filter
def previewed(html: str, pending: PendingImport) -> SafeString:
    """Content whose pictures are not in the bank yet."""
    prefix = reverse("import-media", args=[pending.bank.slug, pending.pk, "-"]).removesuffix("-")
    return mark_safe(markup.with_media_at(markup.sanitise(html), prefix))


@register.filter
def next_jobs(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk__in=job.result["next_jobs"]).order_by("pk")


@register.filter
def unfinished(jobs: QuerySet[Job]) -> bool:
    return not all(job.finished for job in jobs)


@register.filter
def waiting_import(job: Job) -> PendingImport | None:
    return PendingImport.objects.filter(bank=job.bank, pk=job.arguments.get("pending")).first()
