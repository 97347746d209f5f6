"""The list of jobs, and a job's page, which leads on to what the job made."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from itembank.analyses.models import Kind
from itembank.jobs import queue
from itembank.jobs.models import Job, State
from itembank.pages.base import POST, Visit, bank_page
from itembank.pages.bulk import changed_news
from itembank.pages.releases import to_frozen

# What the page of a finished job shows, where no result takes its place.
OUTCOMES = {
    **dict.fromkeys(("import_items", "confirm_items"), "jobs/imported_items.html"),
    **dict.fromkeys(("import_responses", "confirm_responses"), "jobs/imported_responses.html"),
    **dict.fromkeys(("preview_items", "preview_responses", "draw_slides"), "imports/back.html"),
    **dict.fromkeys(("calibrate", "link_parameters"), "jobs/adopted.html"),
    **dict.fromkeys(("design_pilot", "assemble", "release"), "jobs/refused.html"),
}


def job_of(visit: Visit, pk: int) -> Job:
    jobs = queue.visible_jobs(visit.actor, visit.bank)
    return get_object_or_404(jobs.defer("arguments"), pk=pk)


@bank_page("jobs")
def jobs(visit: Visit) -> HttpResponse:
    rows = queue.listed_jobs(visit.actor, visit.bank).select_related("user")
    return visit.render("jobs/list.html", page=visit.paginate(rows))


@bank_page("jobs")
def job(visit: Visit, pk: int) -> HttpResponse:
    found = job_of(visit, pk)
    if found.state == State.DONE:
        if visit.request.headers.get("HX-Trigger") == "job":
            # Reloaded and redirected, the page gives up its place in the history, so Back skips it.
            return HttpResponseClientRefresh()
        if onwards := _result_of(visit, found):
            return onwards
    outcome = OUTCOMES.get(found.kind)
    return visit.render("jobs/job.html", job=found, result=found.result, outcome=outcome)


def _result_of(visit: Visit, job: Job) -> HttpResponse | None:
    """The way to a done job's result, unless the job's own page has more to say."""
    result = job.result
    match job.kind:
        case "design_pilot" | "assemble":
            return visit.redirect("design", result["name"])
        case "release":
            return to_frozen(visit, result["name"])
        case "bulk_edit":
            return visit.redirect("items", saying=changed_news(result["changed"]))
        case "check_drift":
            return visit.redirect("drift", query={"domain": result["domain"]})
        case "maintain":
            return visit.redirect("maintenance-report", result["report"])
        case "simulate":
            return visit.redirect("simulation", result["simulation"])
        case kind if kind in Kind.values and "adopted" not in result:
            return visit.redirect("run", result["run"])
    return None


@bank_page("jobs", methods=POST)
def cancel(visit: Visit, pk: int) -> HttpResponse:
    queue.cancel(visit.actor, job_of(visit, pk))
    return visit.redirect("job", pk)


urlpatterns = [
    path("jobs/", jobs, name="jobs"),
    path("jobs/<int:pk>/", job, name="job"),
    path("jobs/<int:pk>/cancel/", cancel, name="cancel-job"),
]
