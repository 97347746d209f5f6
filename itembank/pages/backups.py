"""Making and downloading a backup of the installation."""

import shlex

from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.db import connection
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from itembank.accounts.actors import Actor
from itembank.backups import downloads
from itembank.backups.backing_up import last_backup
from itembank.jobs.models import Job
from itembank.pages.accounts import must_confirm
from itembank.pages.administration import administrators_page
from itembank.pages.base import FORM


@administrators_page(FORM)
@reauthentication_required(enabled=must_confirm)
def backup(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        return redirect("backup-job", downloads.start_backup(actor).pk)
    newest = downloads.backup_jobs(actor).first()
    matters = newest and (not newest.finished or downloads.is_waiting(newest))
    return _page(request, newest if matters else None)


@administrators_page()
def progress(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """Asks for no password, which would lapse while the page waits."""
    return _page(request, get_object_or_404(downloads.backup_jobs(actor), pk=pk))


@administrators_page()
@reauthentication_required(enabled=must_confirm)
def archive(request: HttpRequest, actor: Actor, pk: int) -> FileResponse:
    job = get_object_or_404(downloads.backup_jobs(actor), pk=pk)
    name, file = downloads.fetch_backup(actor, job)
    return FileResponse(file, as_attachment=True, filename=name)


def _page(request: HttpRequest, job: Job | None) -> HttpResponse:
    context = {
        "job": job,
        "waiting": job and downloads.is_waiting(job),
        "minutes": int(settings.LEFTOVER_SECONDS // 60),
        "last": last_backup(),
        "home": shlex.quote(str(settings.HOME)),
        "on_postgresql": connection.vendor == "postgresql",
    }
    return render(request, "administration/backup.html", context)


urlpatterns = [
    path("backup/", backup, name="backup"),
    path("backup/<int:pk>/", progress, name="backup-job"),
    path("backup/<int:pk>/archive/", archive, name="backup-archive"),
]
