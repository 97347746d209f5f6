"""The rights of items and pictures, and what needs clarifying."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.items import markup
from itembank.items.lookup import find_version, find_versions
from itembank.items.media import find_media
from itembank.items.models import Item, ItemVersion, Media, Rights
from itembank.items.rights import origin, terms, usability
from itembank.pages.base import FORM, POST, Visit, attempt, bank_page, bound
from itembank.pages.licences import LicenceField, TermsForm, typed_terms


class OwnerForm(TermsForm):
    """For an item or a picture: a licence that the bank has, or new terms."""

    source = forms.CharField(
        label=_("Source"), required=False, help_text=_("Empty for the bank's own material.")
    )

    def __init__(self, data: Any, files: Any, owner: Item | Media) -> None:
        super().__init__(data, files, initial={"source": owner.source, "shared": owner.rights})
        self.fields["shared"] = LicenceField(
            owner.bank, label=_("Held under"), required=False, empty_label=_("No licence")
        )


class ApplyForm(forms.Form):
    def __init__(self, bank: Bank, data: Any = None) -> None:
        super().__init__(data)
        self.fields["shared"] = LicenceField(
            bank, label=_("Licence for the ticked items"), empty_label=_("Choose a licence")
        )


class OriginForm(forms.Form):
    def __init__(self, data: Any, files: Any, item: Item) -> None:
        super().__init__(data, files, initial=item.origin)
        for key, label in origin.FACTS.items():
            self.fields[key] = forms.CharField(label=label, required=False)
        self.fields["computer"].help_text = _("Yes, no, or what would have to change.")


def _chosen(shared: Rights | None, **typed: Any) -> terms.Terms | Rights:
    return shared if shared and not any(typed.values()) else typed_terms(**typed)


@bank_page("rights")
def concerns(visit: Visit) -> HttpResponse:
    page = visit.paginate(usability.in_doubt(visit.bank))
    return visit.render(
        "rights/concerns.html",
        page=page,
        concerns=usability.concerns_of(visit.bank, page),
        form=ApplyForm(visit.bank),
        has_licences=visit.bank.rights.exists(),
    )


@bank_page("rights", Can.MAINTAIN, POST)
def apply_licence(visit: Visit) -> HttpResponse:
    form, ids = ApplyForm(visit.bank, visit.request.POST), visit.request.POST.getlist("ticked")
    items = [version.item for version in find_versions(visit.bank, ids)]
    if not items or not form.is_valid():
        raise Refusal(gettext("Tick some items and choose a licence."))
    terms.set_rights(visit.actor, visit.bank, items, None, form.cleaned_data["shared"])
    count = len(items)
    saying = ngettext("{count} item has the licence.", "{count} items have the licence.", count)
    return visit.redirect("rights", saying=saying.format(count=count))


@bank_page("items", Can.MAINTAIN, FORM)
def item_rights(visit: Visit, id: str) -> HttpResponse:
    version = find_version(visit.bank, id)

    def save(source: str, **typed: Any) -> HttpResponse:
        terms.set_rights(visit.actor, visit.bank, [version.item], source, _chosen(**typed))
        return visit.redirect("item", id, saying=gettext("The rights are saved."))

    form = bound(OwnerForm, visit.request, owner=version.item)
    title = gettext("Rights of {id}").format(id=version)
    return attempt(form, save) or visit.render(
        "rights/owner.html", form=form, title=title, rights=version.item.rights
    )


@bank_page("rights", Can.MAINTAIN, FORM)
def media_rights(visit: Visit, name: str) -> HttpResponse:
    media = find_media(visit.bank, name)

    def save(source: str, **typed: Any) -> HttpResponse:
        terms.set_media_rights(visit.actor, media, source, _chosen(**typed))
        return visit.redirect("media-rights", name, saying=gettext("The rights are saved."))

    form = bound(OwnerForm, visit.request, owner=media)
    items = media.uses.values("version__item")
    showing = ItemVersion.objects.filter(item__in=items, is_latest=True).in_order()
    is_picture = markup.tag_for(name) == "img"
    return attempt(form, save) or visit.render(
        "rights/media.html",
        form=form,
        title=_("Rights of a picture") if is_picture else _("Rights of a recording"),
        media=media,
        rights=media.rights,
        page=visit.paginate(showing, 20),
    )


@bank_page("items", Can.WRITE, FORM)
def edit_origin(visit: Visit, id: str) -> HttpResponse:
    version = find_version(visit.bank, id)

    def save(**facts: str) -> HttpResponse:
        origin.set_origin(visit.actor, version.item, facts)
        return visit.redirect("item", version, saying=gettext("The origin is saved."))

    form = bound(OriginForm, visit.request, item=version.item)
    return attempt(form, save) or visit.render(
        "parts/form_page.html",
        form=form,
        title=gettext("Origin of {id}").format(id=version),
        lead=_("For an item taken from an earlier test or study. Fill in what is known."),
        button=_("Save origin"),
    )


urlpatterns = [
    path("rights/", concerns, name="rights"),
    path("rights/apply/", apply_licence, name="apply-licence"),
    path("items/<str:id>/rights/", item_rights, name="edit-rights"),
    path("items/<str:id>/origin/", edit_origin, name="edit-origin"),
    path("media/<str:name>/rights/", media_rights, name="media-rights"),
]
