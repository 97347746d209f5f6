"""The account of a finished item import: what became of every slide and row."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from itembank.imports.wording import without_flags
from itembank.jobs.models import Job
from itembank.jobs.queue import visible_jobs
from itembank.pages.base import Visit, attachment, bank_page
from itembank.spreadsheets import csv_rows

OUTCOMES = {
    "problem": _("Problem"),
    "created": _("New"),
    "updated": _("Changed"),
    "unchanged": _("Unchanged"),
    "skipped": _("Skipped"),
}
_REASONS = {"cover": _("a cover"), "section": _("a section heading"), "hidden": _("a hidden slide")}
_COLUMNS = ("file", "slide", "row", "outcome", "id", "source_id", "title", "message")


def in_words(message: str) -> str:
    return str(_REASONS.get(message) or without_flags(message))


@bank_page("jobs")
def report(visit: Visit, pk: int) -> HttpResponse:
    job = _job(visit, pk)
    return visit.render("imports/report.html", job=job, page=visit.paginate(_lines(job), 100))


@bank_page("jobs")
def report_table(visit: Visit, pk: int) -> HttpResponse:
    rows = ([line.get(name) for name in _COLUMNS] for line in _lines(_job(visit, pk)))
    return attachment(f"import-{pk}.csv", csv_rows([_COLUMNS, *rows]))


def _job(visit: Visit, pk: int) -> Job:
    jobs = visible_jobs(visit.actor, visit.bank).filter(kind__in=("import_items", "confirm_items"))
    return get_object_or_404(jobs, pk=pk)


def _lines(job: Job) -> list[dict[str, Any]]:
    """One for each slide and row."""
    result = job.result
    entries = [
        *result.get("items", ()),
        *(one | {"outcome": "problem"} for one in result.get("problems", ())),
        *(
            one | {"outcome": "skipped", "message": one["reason"]}
            for one in result.get("skipped", ())
        ),
    ]
    lines = [
        entry | {"slide": slide, "message": in_words(entry.get("message", ""))}
        for entry in entries
        for slide in (entry.get("slide"), *entry.get("further_slides", ()))
    ]
    return sorted(
        lines, key=lambda line: (line["file"] or "", line["slide"] or line.get("row") or 0)
    )
