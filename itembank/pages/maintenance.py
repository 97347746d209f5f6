from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from itembank.banks.permissions import Can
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
    return visit.render("drift/report.html", report=found)


urlpatterns = [
    path("maintenance/", reports, name="maintenance"),
    path("maintenance/<int:pk>/", report, name="maintenance-report"),
]
