from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from itembank.jobs import queue
from itembank.jobs.models import Job
from itembank.pages.base import POST, Visit, bank_page


def job_of(visit: Visit, pk: int) -> Job:
    return get_object_or_404(queue.visible_jobs(visit.actor, visit.bank), pk=pk)


@bank_page("jobs")
def jobs(visit: Visit) -> HttpResponse:
    rows = queue.visible_jobs(visit.actor, visit.bank).select_related("user")
    page = visit.paginate(rows.defer("arguments", "log", "result"))
    return visit.render("jobs/list.html", page=page)


@bank_page("jobs")
def job(visit: Visit, pk: int) -> HttpResponse:
    """Each kind of job shows its outcome with templates/jobs/results/KIND.html."""
    found = job_of(visit, pk)
    return visit.render(
        "jobs/job.html", job=found, result=found.result, outcome=f"jobs/results/{found.kind}.html"
    )


@bank_page("jobs", methods=POST)
def cancel(visit: Visit, pk: int) -> HttpResponse:
    queue.cancel(visit.actor, job_of(visit, pk))
    return visit.redirect("job", pk)


urlpatterns = [
    path("jobs/", jobs, name="jobs"),
    path("jobs/<int:pk>/", job, name="job"),
    path("jobs/<int:pk>/cancel/", cancel, name="cancel-job"),
]
