from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from itembank.pages.base import Visit, bank_page


@bank_page("responses")
def batch_list(visit: Visit) -> HttpResponse:
    batches = visit.bank.batches.order_by("-first_date", "-pk")
    return visit.render("responses/list.html", page=visit.paginate(batches))


@bank_page("responses")
def batch(visit: Visit, pk: int) -> HttpResponse:
    found = get_object_or_404(visit.bank.batches, pk=pk)
    rows = found.items.select_related("version__item").order_by("version__structured_id")
    return visit.render("responses/batch.html", batch=found, page=visit.paginate(rows))


urlpatterns = [
    path("responses/", batch_list, name="batches"),
    path("responses/<int:pk>/", batch, name="batch"),
]
