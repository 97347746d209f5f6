from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from itembank.banks.permissions import Can
from itembank.items.lookup import versions_of
from itembank.loop.schedule import maintenance_order, next_maintenance
from itembank.pages.base import FORM, Visit, bank_page


@bank_page("maintenance", methods=FORM, to_post=Can.MAINTAIN)
def reports(visit: Visit) -> HttpResponse:
    if visit.request.method == "POST":
        return visit.start(maintenance_order())
    page = visit.paginate(visit.bank.maintenance_reports.all())
    return visit.render("drift/reports.html", page=page, due=next_maintenance(visit.bank))


@bank_page("maintenance")
def report(visit: Visit, pk: int) -> HttpResponse:
    found = get_object_or_404(visit.bank.maintenance_reports, pk=pk)
    named = versions_of(visit.bank).filter(structured_id__among=found.flagged_ids)
    titles = {
        id: title or source_id
        for id, title, source_id in named.values_list("structured_id", "title", "item__source_id")
    }
    sections = [
        section
        | {"items": [entry | {"title": titles.get(entry["id"])} for entry in section["items"]]}
        for section in found.findings
    ]
    return visit.render("drift/report.html", report=found, sections=sections)


urlpatterns = [
    path("maintenance/", reports, name="maintenance"),
    path("maintenance/<int:pk>/", report, name="maintenance-report"),
]
