"""Writing a new item, and editing one."""

from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from msgspec.structs import replace

from itembank.banks.permissions import Can, granted
from itembank.errors import NotFound, Refusal
from itembank.items import starters, stimuli, working_copies
from itembank.items.attributes import Attributes, set_attributes
from itembank.items.hints import Hint
from itembank.items.lookup import find_version
from itembank.items.models import Band, DraftSave, FormatName, Item, ItemVersion, Status
from itembank.items.saves import last_save, saves_of
from itembank.items.sheets import Sheet
from itembank.items.versions import Draft, NewItem, create_items, save_draft
from itembank.loop import revising
from itembank.loop.advice import advise
from itembank.loop.revising import Consequence
from itembank.pages.base import FORM, POST, Visit, bank_page
from itembank.pages.desk import Answers, Ask, Desk
from itembank.pages.items import check_again
from itembank.parameters.history import current_records
from itembank.pools.releases import releases_holding


class NewItemDesk(Desk):
    """The base, if there is one, is the save that the item is a copy of."""

    subject = working_copies.NEW_ITEM
    item: Item | None = None

    def find(self, base: int | None) -> DraftSave:
        saves = DraftSave.objects.filter(version__item__bank=self.bank)
        return get_object_or_404(saves_of(self.item) if self.item else saves, pk=base)

    def original(self, base: int | None) -> Sheet:
        return Sheet.of(self.find(base).snapshot) if base or self.item else Sheet()

    def hints(self, sheet: Sheet) -> list[Hint]:
        return advise(self.bank, sheet, self.item)

    def choices(self, sheet: Sheet) -> dict[str, Any]:
        domains = self.bank.domains.prefetch_related("subdomains", "demands")
        if self.item:
            domains = domains.filter(pk=self.item.domain_id)
        elif code := self.visit.request.GET.get("domain"):
            domains = domains.filter(pk=self.bank.domain(code).pk)
        shared = list(stimuli.newest_stimuli(self.bank).defer("pages"))
        if (pinned := sheet.pinned(self.bank)) and pinned not in shared:
            shared.insert(0, pinned)
        return {"domains": domains, "stimuli": shared, "formats": FormatName.choices}

    def save(self, sheet: Sheet, base: int | None, answers: Answers) -> HttpResponse:
        if base is None:
            [version] = create_items(self.actor, self.bank, [NewItem(sheet.draft(self.bank))])
        else:
            model = self.find(base)
            draft = sheet.draft(self.bank)
            if "enemies" not in answers and not model.templates.exists():
                raise Ask("items/editor/copied.html", model=model.version)
            enemies = answers.get("enemies") == "yes"
            version = starters.create_from(self.actor, model.version, draft, enemies=enemies)
        if (band := self.visit.request.GET.get("band", "")) in map(str, Band.values):
            set_attributes(self.actor, self.bank, [(version.item, Attributes(band=int(band)))])
        saying = _("The item is saved as the draft {id}.").format(id=version)
        return self.visit.redirect("item", version, saying=saying)


class ItemDesk(NewItemDesk):
    item: Item

    def __init__(self, visit: Visit, item: Item) -> None:
        super().__init__(visit)
        self.item, self.subject = item, working_copies.subject_of(item)

    def caught_up(self, sheet: Sheet, base: int | None) -> int | None:
        head = last_save(self.item.latest)
        return head.pk if head.pk != base and sheet.sanitised() == Sheet.of(head.snapshot) else base

    def news(self, base: int | None) -> list[str]:
        head = last_save(self.item.latest)
        author = head.user.username if head.user else _("The operator")
        return self.company(author if head.pk != base else None)

    @transaction.atomic
    def autosave(self, sheet: Sheet, base: int | None) -> int | None:
        self.bank.lock()
        latest = self.item.latest
        if not _saves_itself(latest) or last_save(latest).pk != base:
            return None
        try:
            draft = sheet.draft(self.bank, latest.content)
        except Refusal:  # the hints say what is missing
            return None
        return last_save(save_draft(self.actor, latest, draft, revision=latest.revision)).pk

    def save(self, sheet: Sheet, base: int | None, answers: Answers) -> HttpResponse:
        latest = self.item.latest
        head = last_save(latest)
        sheet = self.merged(sheet, base, head.pk, answers)
        if sheet == Sheet.of(head.snapshot):
            return self.visit.redirect("item", latest, saying=_("Everything is saved."))
        version, saying = self._revise(latest, sheet.draft(self.bank, latest.content), answers)
        return self.leave("item", version, saying, answers)

    def _revise(
        self, latest: ItemVersion, draft: Draft, answers: Answers
    ) -> tuple[ItemVersion, str]:
        consequence, decision = revising.consequence_of(latest, draft), answers.get("decision")
        maintains = Can.MAINTAIN in granted(self.actor, self.bank)
        reason = answers.get("reason", "").strip()
        if consequence and (not decision or (decision == "keep" and not reason)):
            raise Ask(
                f"items/editor/{consequence}.html",
                version=latest,
                key=draft.content.response.key_text if draft.content.response else "",
                maintains=maintains,
                lacks_reason=bool(decision),
                answers={n: v for n, v in answers.items() if n not in ("decision", "reason")},
            )
        if (consequence, decision) == (Consequence.KEY_CORRECTION, "correct"):
            assert draft.content.response
            version = revising.revise_key(self.actor, latest, draft.content.response.key_text)
            if not maintains:
                return version, _("The maintainers are asked to correct the key.")
            check_again(self.visit, latest)
            done = _("The key is corrected and stored answers are rescored. Calibrate again.")
            return version, done
        if (consequence, decision) == (Consequence.PARAMETERS_MAY_HOLD, "keep"):
            version = revising.revise_keeping_parameters(self.actor, latest, draft, reason)
            asked = _("The draft is saved. The maintainers are asked to keep its parameters.")
            return version, _("The draft is saved with its parameters.") if maintains else asked
        version = save_draft(self.actor, latest, draft, revision=latest.revision)
        return version, _("The draft {id} is saved.").format(id=version)


def _saves_itself(version: ItemVersion) -> bool:
    """A stray keystroke should neither use up a version nor take a draft out of review."""
    return not version.frozen and version.status != Status.IN_REVIEW


@bank_page("items", Can.WRITE, FORM)
def edit_item(visit: Visit, id: str) -> HttpResponse:
    item = find_version(visit.bank, id).item
    desk = ItemDesk(visit, item)
    if visit.request.method == "POST":
        return desk.reply()
    version = item.latest
    head = last_save(version)
    return desk.open(
        "items/editor/item.html",
        Sheet.of(head.snapshot),
        head.pk,
        next(iter(desk.copies()), None),
        version=version,
        saves_itself=_saves_itself(version),
        calibrated=bool(current_records([version])),
        releases=releases_holding(item),
    )


@bank_page("items", Can.WRITE, FORM)
def new_item(visit: Visit) -> HttpResponse:
    desk, asked = NewItemDesk(visit), visit.request.GET
    if visit.request.method == "POST":
        return desk.reply()
    copies = desk.copies()
    if copy := next((copy for copy in copies if str(copy.pk) == asked.get("resume")), None):
        return desk.open("items/editor/item.html", Sheet(), None, copy)
    if not {"layout", "template", "copy"} & set(asked):
        return visit.render(
            "items/editor/start.html",
            layouts=starters.layouts(),
            templates=visit.bank.templates.select_related("model__version"),
            unfinished=[(copy, working_copies.sheet_in(copy)) for copy in copies],
        )
    model = _model(visit)
    sheet = Sheet.of(model.snapshot) if model else starters.layouts()[asked["layout"]].sheet
    base = model.pk if model else None
    return desk.open("items/editor/item.html", _placed(visit, sheet), base, None)


def _model(visit: Visit) -> DraftSave | None:
    asked = visit.request.GET
    if "copy" in asked:
        return last_save(find_version(visit.bank, asked["copy"].strip()))
    if template := visit.bank.templates.filter(name=asked.get("template", "")).first():
        return template.model
    if asked.get("layout") not in starters.layouts():
        raise NotFound(_("The bank has no such template."))
    return None


def _placed(visit: Visit, sheet: Sheet) -> Sheet:
    """With the classification and the stimulus that the address asks for."""
    asked = visit.request.GET
    if asked.get("domain"):
        domain = visit.bank.domain(asked["domain"])
        if not domain.subdomains.filter(pk=sheet.subdomain or 0).exists():
            sheet = replace(sheet, subdomain=None, demand=None)
        for name, find in (("subdomain", domain.subdomain), ("demand", domain.demand)):
            if asked.get(name):
                sheet = replace(sheet, **{name: find(asked[name]).pk})
    if (shared := asked.get("stimulus", "")).isdecimal():
        sheet = replace(sheet, stimulus=stimuli.find_stimulus(visit.bank, int(shared)).pk)
    return sheet


@bank_page("items", Can.WRITE, POST)
def add_template(visit: Visit, id: str) -> HttpResponse:
    name = visit.request.POST.get("name", "")
    starters.add_template(visit.actor, find_version(visit.bank, id), name)
    return visit.redirect("item", id, saying=_("New items can now start from this template."))


@bank_page("items", Can.WRITE, POST)
def remove_template(visit: Visit, pk: int) -> HttpResponse:
    starters.remove_template(
        visit.actor, visit.bank, get_object_or_404(visit.bank.templates, pk=pk)
    )
    return visit.redirect("new-item", saying=_("The template is removed. Its item stays."))


urlpatterns = [
    path("new-item/", new_item, name="new-item"),
    path("items/<str:id>/edit/", edit_item, name="edit-item"),
    path("items/<str:id>/template/", add_template, name="add-template"),
    path("templates/<int:pk>/remove/", remove_template, name="remove-template"),
]
