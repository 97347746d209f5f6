"""The item list with its filters, saved views and spreadsheet."""

from urllib.parse import parse_qsl

from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.items import saved_views
from itembank.loop.filters import ItemFilter
from itembank.loop.list_files import list_as_xlsx
from itembank.pages.base import POST, Visit, attachment, bank_page
from itembank.parameters.history import current_records

IN_VIEW = ("search", "domain", "status", "tag", "needs")


@bank_page("items")
def item_list(visit: Visit) -> HttpResponse:
    chosen = ItemFilter(visit.bank, visit.request.GET)
    number, faults = visit.request.GET.get("page", ""), chosen.faults
    window = None if faults else chosen.window(int(number[:9]) if number.isdecimal() else 1)
    versions = window.versions if window else []
    records = current_records(versions)
    folded = [field for field in chosen.form if field.name not in IN_VIEW]
    views = list(saved_views.views_of(visit.actor, visit.bank))
    return visit.render(
        "items/list.html",
        in_view=[chosen.form[name] for name in IN_VIEW],
        folded=folded,
        folded_in_use=sum(field.name in chosen.data for field in folded if field.name != "sort"),
        faults=faults,
        query=chosen.query,
        order=chosen.data.get("sort", "id"),
        views=views,
        view=next((view for view in views if view.query == chosen.query), None),
        window=window,
        rows=[(version, records.get(version.pk)) for version in versions],
        bank_has_items=bool(versions) or visit.bank.items.exists(),
    )


@bank_page("items", Can.MAINTAIN)
def spreadsheet(visit: Visit) -> HttpResponse:
    data = list_as_xlsx(visit.actor, ItemFilter(visit.bank, visit.request.GET))
    return attachment(f"{visit.bank.slug}-items.xlsx", data)


def back_to_list(visit: Visit, query: str, saying: str) -> HttpResponse:
    return visit.redirect("items", query=parse_qsl(query), saying=saying)


@bank_page("items", methods=POST)
def save_view(visit: Visit) -> HttpResponse:
    given = visit.request.POST
    query = ItemFilter(visit.bank, visit.request.GET).valid_query()
    name, shared = given.get("name", ""), "shared" in given
    saved_views.save_view(visit.actor, visit.bank, name, query, shared=shared)
    return back_to_list(visit, query, _("The view is saved."))


@bank_page("items", methods=POST)
def remove_view(visit: Visit, pk: int) -> HttpResponse:
    saved_views.remove_view(visit.actor, visit.bank, pk)
    return visit.redirect("items", saying=_("The view is removed. Its items stay."))


urlpatterns = [
    path("items/", item_list, name="items"),
    path("items.xlsx", spreadsheet, name="items-xlsx"),
    path("views/", save_view, name="save-view"),
    path("views/<int:pk>/remove/", remove_view, name="remove-view"),
]
