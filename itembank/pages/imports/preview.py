"""The preview of a pending import, where it is mended and confirmed."""

import re
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.imports.flow import pending as flow
from itembank.imports.models import Kind, PendingImport
from itembank.items.markup import MEDIA_NAME
from itembank.items.media import find_media
from itembank.items.models import Media
from itembank.items.serving import send_media
from itembank.jobs.models import State
from itembank.pages.base import FORM, POST, Visit, bank_page
from itembank.pages.imports.item_questions import ItemQuestions
from itembank.pages.imports.questions import Questions
from itembank.pages.imports.reports import OUTCOMES
from itembank.pages.imports.response_questions import BatchForm, ResponseQuestions

ENTRIES_ON_A_PAGE = 20
PROBLEMS_SHOWN = 20


@bank_page("items", Can.WRITE, FORM)
def preview(visit: Visit, pk: int) -> HttpResponse:
    pending = flow.find(visit.actor, visit.bank, pk)
    visit = replace(visit, section=pending.kind)
    data = visit.request.POST if visit.request.method == "POST" else None
    if not pending.job or pending.job.state != State.DONE:
        if data is not None:
            flow.choose(visit.actor, pending, pending.options)
            return visit.redirect("import-preview", pk)
        return visit.render("imports/waiting.html", pending=pending, job=pending.job)
    return (_items if pending.kind == Kind.ITEMS else _responses)(visit, pending, data)


@bank_page("items", Can.WRITE, POST)
def discard(visit: Visit, pk: int) -> HttpResponse:
    pending = flow.find(visit.actor, visit.bank, pk)
    flow.discard(visit.actor, pending)
    return visit.redirect(f"import-{pending.kind}", saying=_("The upload is deleted."))


@bank_page("items", Can.WRITE)
def media(visit: Visit, pk: int, name: str) -> HttpResponseBase:
    """The upload's own, or the bank's where a row adds to an item that is there."""
    path = f"{flow.find(visit.actor, visit.bank, pk).folder}/{name}"
    is_own = re.fullmatch(MEDIA_NAME, name) and default_storage.exists(path)
    found = Media(name=name, file=path) if is_own else find_media(visit.bank, name)
    return send_media(found, visit.request.headers.get("Range", ""))


def _items(visit: Visit, pending: PendingImport, data: QueryDict | None) -> HttpResponse:
    drawing = flow.jobs_of(pending).filter(kind="draw_slides").exists()
    if drawing and visit.request.headers.get("HX-Trigger") == "drawing":
        return HttpResponse(status=204)
    counts = pending.preview.get("counts", {})
    shown = visit.request.GET.get("show", "problem")
    if data is not None:
        names: list[str] = data.getlist("entry")
        form = ItemQuestions(pending, data, pending.entries.filter(name__in=names))
        if form.is_valid():
            if went := _apply(visit, form):
                return went
            if counts.get("problem") and "skip_faulty" not in data:
                message = _("Mend the problems, or tick that the items with one are left out.")
                messages.error(visit.request, message)
                return visit.redirect("import-preview", pending.pk)
            said = {"outline": data.get("outline", ""), "skip_faulty": "skip_faulty" in data}
            return visit.redirect("job", flow.confirm(visit.actor, pending, **said).pk)
    rows = pending.entries.filter(outcome=shown) if shown in counts else pending.entries.all()
    page = visit.paginate(rows, ENTRIES_ON_A_PAGE)
    return visit.render(
        "imports/preview_items.html",
        pending=pending,
        preview=pending.preview,
        form=form if data is not None else ItemQuestions(pending, None, page),
        page=page,
        drawing=drawing,
        ready=bool(counts) and "problem" not in counts,
        shown=shown if shown in counts else "all",
        tabs=[(name, label, counts[name]) for name, label in OUTCOMES.items() if name in counts],
    )


def _responses(visit: Visit, pending: PendingImport, data: QueryDict | None) -> HttpResponse:
    form, batch = ResponseQuestions(pending, data), BatchForm(pending, data)
    problems = pending.preview["problems"]
    if form.is_valid() and batch.is_valid():
        if "columns" in pending.preview:
            flow.describe_batch(visit.actor, pending, **batch.cleaned_data)
        if went := _apply(visit, form):
            return went
        if not problems:
            said = {"timed_paper": False} | pending.batch
            options = pending.options | {"date": said.pop("date")}
            job = flow.confirm(visit.actor, pending, options=options, **said)
            return visit.redirect("job", job.pk)
        messages.error(
            visit.request, _("Responses are imported whole, so mend the problems first.")
        )
    causes = _causes(problems)
    return visit.render(
        "imports/preview_responses.html",
        pending=pending,
        preview=pending.preview,
        form=form,
        batch=batch,
        ready=not (problems or pending.preview.get("error")),
        causes=causes[:PROBLEMS_SHOWN],
        more_causes=len(causes[PROBLEMS_SHOWN:]),
    )


def _apply(visit: Visit, form: Questions) -> HttpResponse | None:
    """Returns nothing only if the person confirms the very preview that they have seen."""
    options, confirms = form.answered(), "confirm" in form.data
    if options != form.options or "check" in form.data:
        flow.choose(visit.actor, form.pending, options)
    elif confirms and not form.preview.get("error"):
        return None
    query = visit.request.GET.copy()
    if confirms:
        query["changed"] = "1"
    else:
        query.pop("changed", None)
    return redirect(f"{visit.request.path}?{query.urlencode()}".rstrip("?"))


def _causes(problems: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each once, at its first place."""
    causes: dict[str, dict[str, Any]] = {}
    for problem in problems:
        causes.setdefault(problem["message"], problem | {"again": -1})["again"] += 1
    return list(causes.values())
