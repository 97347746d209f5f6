"""An item's history, the comparison of two of its saves, and going back to one."""

from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.items import saves
from itembank.items.comparison import compare
from itembank.items.lookup import find_version
from itembank.items.sheets import Sheet
from itembank.loop.history import history_of
from itembank.pages.base import POST, Visit, bank_page
from itembank.reviews.access import reach_with_key


@bank_page("items")
def item_history(visit: Visit, id: str) -> HttpResponse:
    item = find_version(visit.bank, id).item
    latest = item.latest
    return visit.render(
        "items/history.html",
        version=latest,
        chapters=history_of(item),
        head=saves.last_save(latest),
    )


@bank_page("items", Can.ENTER)
def compare_versions(visit: Visit, id: str) -> HttpResponse:
    version = reach_with_key(visit.actor, visit.bank, id)
    item = version.item
    before, after = saves.find_pair(version, visit.request.GET)
    parts = compare(visit.bank, Sheet.of(before.snapshot), Sheet.of(after.snapshot))
    return visit.render(
        "items/compare.html",
        version=version,
        sides={"a": before, "b": after},
        saves=saves.saves_of(item).defer("snapshot").reverse(),
        head=saves.last_save(item.latest),
        parts=parts,
        changed=[part.label for part in parts if part.changed],
    )


@bank_page("items", Can.WRITE, POST)
def restore(visit: Visit, id: str) -> HttpResponse:
    item, posted = find_version(visit.bank, id).item, visit.request.POST
    save, seen = (saves.find_save(item, posted.get(name, "")) for name in ("save", "seen"))
    version = saves.restore(visit.actor, save, seen)
    saying = _("The earlier text is now the draft {id}. What it replaces stays in the history.")
    return visit.redirect("item", version, saying=saying.format(id=version))


urlpatterns = [
    path("items/<str:id>/history/", item_history, name="item-history"),
    path("items/<str:id>/compare/", compare_versions, name="compare-versions"),
    path("items/<str:id>/restore/", restore, name="restore-version"),
]
