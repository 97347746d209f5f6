from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from itembank.analyses.models import Kind
from itembank.analyses.orders import classical_order
from itembank.banks.permissions import Can
from itembank.pages.analyses import paper_batches
from itembank.pages.base import POST, Visit, bank_page
from itembank.pages.runs import run_context
from itembank.parameters.models import Scale


@bank_page("responses")
def batch_list(visit: Visit) -> HttpResponse:
    batches = visit.bank.batches.order_by("-first_date", "-pk")
    return visit.render("responses/list.html", page=visit.paginate(batches))


@bank_page("responses")
def batch(visit: Visit, pk: int) -> HttpResponse:
    """With its newest item analysis or, until there is one, the number of answers to each item."""
    found = get_object_or_404(visit.bank.batches, pk=pk)
    has_scale = Scale.objects.filter(domain__bank=visit.bank).exists()
    linkable = has_scale and paper_batches(visit.bank).filter(pk=pk).exists()
    shown = {"batch": found, "linkable": linkable}
    if report := found.runs.filter(kind=Kind.CLASSICAL, domain=None).first():
        return visit.render("responses/batch.html", **shown, **run_context(visit, report))
    rows = found.items.select_related("version__item").order_by("version__structured_id")
    return visit.render("responses/batch.html", **shown, page=visit.paginate(rows))


@bank_page("responses", Can.MAINTAIN, POST)
def analyse(visit: Visit, pk: int) -> HttpResponse:
    return visit.start(classical_order(get_object_or_404(visit.bank.batches, pk=pk)))


urlpatterns = [
    path("responses/", batch_list, name="batches"),
    path("responses/<int:pk>/", batch, name="batch"),
    path("responses/<int:pk>/analyse/", analyse, name="analyse-batch"),
]
