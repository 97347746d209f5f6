"""Shared stimuli: the list, one with its versions and items, and its editor."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.items import stimuli, working_copies
from itembank.items.comparison import compare
from itembank.items.hints import Hint, picture_hints
from itembank.items.lookup import find_versions
from itembank.items.models import Stimulus, StimulusVersion
from itembank.items.sheets import Sheet
from itembank.pages.base import FORM, POST, Visit, bank_page
from itembank.pages.desk import Answers, Desk


def _sheet(version: StimulusVersion) -> Sheet:
    return Sheet(version.title, pages=tuple(version.pages))


class StimulusDesk(Desk):
    def __init__(self, visit: Visit, stimulus: Stimulus | None) -> None:
        super().__init__(visit)
        self.stimulus = stimulus
        self.subject = working_copies.NEW_STIMULUS + (f":{stimulus.pk}" if stimulus else "")

    def newest(self) -> StimulusVersion | None:
        return stimuli.find_stimulus(self.bank, self.stimulus.pk) if self.stimulus else None

    def original(self, base: int | None) -> Sheet:
        if self.stimulus is None:
            return Sheet()
        return _sheet(get_object_or_404(self.stimulus.versions, pk=base))

    def hints(self, sheet: Sheet) -> list[Hint]:
        return picture_hints(sheet)

    def news(self, base: int | None) -> list[str]:
        newest = self.newest()
        return self.company(_("Someone else") if newest.pk != base else None) if newest else []

    def save(self, sheet: Sheet, base: int | None, answers: Answers) -> HttpResponse:
        if newest := self.newest():
            sheet = self.merged(sheet, base, newest.pk, answers)
        saved = stimuli.save_stimulus(self.actor, self.bank, sheet.title, sheet.pages, newest)
        return self.leave("stimulus", saved.stimulus_id, _("Everything is saved."), answers)


@bank_page("items")
def stimulus_list(visit: Visit) -> HttpResponse:
    rows = stimuli.with_item_counts(stimuli.newest_stimuli(visit.bank))
    return visit.render("items/stimuli.html", page=visit.paginate(rows))


@bank_page("items")
def stimulus(visit: Visit, pk: int) -> HttpResponse:
    newest = stimuli.find_stimulus(visit.bank, pk)
    versions = list(newest.stimulus.versions.order_by("-number"))
    number = visit.request.GET.get("version")
    shown = next((version for version in versions if str(version.number) == number), newest)
    before = next((version for version in versions if version.number < shown.number), None)
    items = list(stimuli.items_with(newest.stimulus))
    return visit.render(
        "items/stimulus.html",
        shown=shown,
        newest=newest,
        versions=versions,
        before=before,
        parts=compare(visit.bank, _sheet(before), _sheet(shown)) if before else [],
        items=items,
        behind=[version for version in items if version.stimulus_id != newest.pk],
    )


@bank_page("items", Can.WRITE, FORM)
def edit_stimulus(visit: Visit, pk: int | None = None) -> HttpResponse:
    newest = None if pk is None else stimuli.find_stimulus(visit.bank, pk)
    desk = StimulusDesk(visit, newest.stimulus if newest else None)
    if visit.request.method == "POST":
        return desk.reply()
    base, copy = newest.pk if newest else None, next(iter(desk.copies()), None)
    return desk.open("items/editor/stimulus.html", desk.original(base), base, copy, shared=newest)


@bank_page("items", Can.WRITE, POST)
def pin_stimulus(visit: Visit, pk: int, number: int) -> HttpResponse:
    shared = stimuli.find_stimulus(visit.bank, pk, number)
    items = find_versions(visit.bank, visit.request.POST.getlist("item"))
    if not items:
        raise Refusal(_("Tick the items that should show this version."))
    stimuli.pin(visit.actor, shared, items)
    return visit.redirect("stimulus", pk, saying=_("The items' drafts show this version now."))


urlpatterns = [
    path("stimuli/", stimulus_list, name="stimuli"),
    path("stimuli/new/", edit_stimulus, name="new-stimulus"),
    path("stimuli/<int:pk>/", stimulus, name="stimulus"),
    path("stimuli/<int:pk>/edit/", edit_stimulus, name="edit-stimulus"),
    path("stimuli/<int:pk>/pin/<int:number>/", pin_stimulus, name="pin-stimulus"),
]
