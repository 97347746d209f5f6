from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.pages.base import FORM, Visit, bank_page


@bank_page("responses", Can.MAINTAIN, FORM)
def erase(visit: Visit, pk: int) -> HttpResponse:
    batch = get_object_or_404(visit.bank.batches, pk=pk)
    if visit.request.method != "POST":
        scores = batch.runs.exclude(persons_file="")
        return visit.render("responses/erase.html", batch=batch, scores=scores)
    from itembank.loop.erasure import erase_persons

    erase_persons(visit.actor, batch)
    return visit.redirect("batch", pk, saying=_("The person data have been erased."))


urlpatterns = [path("responses/<int:pk>/erase/", erase, name="erase-persons")]
