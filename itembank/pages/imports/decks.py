"""Exporting the item list's items to a deck."""

from django.http import HttpResponse

from itembank.banks.permissions import Can
from itembank.imports import deck_export
from itembank.loop.filters import ItemFilter
from itembank.pages.base import FORM, Visit, attachment, bank_page


@bank_page("items", Can.WRITE, FORM)
def export_deck(visit: Visit) -> HttpResponse:
    versions = ItemFilter.of_view(visit.actor, visit.bank, visit.request.GET).checked()
    if visit.request.method == "POST":
        data, _selection = deck_export.export_deck(visit.actor, visit.bank, versions)
        return attachment(f"{visit.bank.slug}.pptx", data)
    selection = deck_export.select(visit.actor, visit.bank, versions)
    return visit.render("imports/export_deck.html", **selection.summary)
