"""Saved pools."""

import re
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.loop.pools import recipe_of, save_pool
from itembank.pages import cat_form
from itembank.pages.base import FORM, POST, Visit, attempt, bank_page, bound
from itembank.pages.blueprint_form import BlueprintForm
from itembank.pages.simulations import numbered
from itembank.pools.blueprints import Blueprint
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import Pool, ReleaseItem
from itembank.pools.saved import Definition, definition_of, delete_pool, find_pool


class PoolForm(BlueprintForm, cat_form.CatSettingsForm):
    name = forms.CharField(label=_("Name"), help_text=_("Such as placement-test."))
    purpose = forms.CharField(
        label=_("Purpose"), required=False, help_text=_("What the items' rights must cover.")
    )
    query = forms.CharField(
        label=_("By filter"),
        required=False,
        help_text=_("Filter the item list and paste its address. Items that match later join."),
    )
    items = forms.CharField(
        label=_("Or by hand"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("IDs, with commas or line breaks between. With neither, the whole domain."),
    )
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def clean_items(self) -> list[str]:
        return list(filter(None, map(str.strip, re.split(r"[,;\t\n]", self.cleaned_data["items"]))))


@bank_page("pools")
def pool_list(visit: Visit) -> HttpResponse:
    rows = visit.bank.pools.select_related("domain")
    return visit.render("pools/pools.html", page=visit.paginate(rows))


@bank_page("pools")
def pool(visit: Visit, name: str) -> HttpResponse:
    found = find_pool(visit.bank, name)
    settings = cat_form.describe(CatSettings.of(found.cat_settings))
    for side in Blueprint.of(found.domain, found.blueprint).sides(found.domain):
        settings += side.counts.items()
    releases = visit.bank.releases.filter(pool=found.name).defer("left_out")
    context = {"pool": found, "settings": settings, "releases": releases}
    try:
        selection = recipe_of(found).select()
    except Refusal as refusal:  # the filter names a tag or a class that is gone
        return visit.render("pools/pool.html", refusal=refusal, **context)
    page = visit.paginate(selection.taken)
    context |= item_table(
        [ReleaseItem(version=v, record=r, subdomain=v.subdomain.name) for v, r in page]
    )
    return visit.render("pools/pool.html", page=page, left_out=selection.left_out, **context)


def item_table(entries: list[ReleaseItem]) -> dict[str, Any]:
    """For pools/items.html, which leaves out the columns that say nothing."""
    records = [entry.record for entry in entries if entry.record]
    return {
        "rows": entries,
        "sloped": any(record.a != 1 for record in records),
        "guessed": any(record.c for record in records),
        "controlled": any(entry.admission is not None for entry in entries),
    }


@bank_page("pools", Can.MAINTAIN, FORM)
def new_pool(visit: Visit) -> HttpResponse:
    given = visit.request.GET
    query = given.get("query", "")
    code = given.get("domain") or QueryDict(query).get("domain")
    domain = visit.bank.domain(code) if code else visit.bank.domains.all()[0]
    rest = QueryDict(query, mutable=True)
    rest.pop("domain", None)
    return _edit(visit, Definition(domain, query=rest.urlencode()))


@bank_page("pools", Can.MAINTAIN, FORM)
def edit_pool(visit: Visit, name: str) -> HttpResponse:
    found = find_pool(visit.bank, name)
    return _edit(visit, definition_of(found), found)


@bank_page("pools", Can.MAINTAIN, POST)
def remove_pool(visit: Visit, name: str) -> HttpResponse:
    delete_pool(visit.actor, find_pool(visit.bank, name))
    return visit.redirect("pools", saying=gettext("The pool is deleted. Its releases stay."))


def _edit(visit: Visit, now: Definition, existing: Pool | None = None) -> HttpResponse:
    def save(
        name: str, revision: int | None, cat_settings: CatSettings, **rest: Any
    ) -> HttpResponse:
        wanted = Definition(now.domain, cat_settings=cat_settings.as_dict(), **rest)
        saved = save_pool(visit.actor, name, wanted, revision)
        return visit.redirect("pool", saved.name, saying=gettext("The pool is saved."))

    if simulation := next(iter(numbered(visit, "like")), None):
        now = _as_simulated(now, simulation.request)
    initial: dict[str, Any] = {
        "purpose": now.purpose,
        "query": now.query,
        "items": ", ".join(now.items),
    }
    if existing:
        initial |= {"name": existing.name, "revision": existing.revision}
    form = bound(
        PoolForm,
        visit.request,
        domain=now.domain,
        blueprint=now.blueprint,
        cat_settings=CatSettings.of(now.cat_settings),
        initial=initial,
    )
    form.fields["name"].disabled = bool(existing)
    return attempt(form, save) or visit.render(
        "pools/edit.html",
        form=form,
        pool=existing,
        domain=now.domain,
        query=now.query,
        simulation=simulation,
    )


def _as_simulated(pool: Definition, request: dict[str, Any]) -> Definition:
    """The pool's own blueprint goes on giving the shares."""
    settings = request["settings"] | {"subdomain_shares": {}, "demand_shares": {}}
    if settings["content_balance"] == "blueprint":
        del settings["content_balance"]
    return replace(pool, cat_settings=settings, purpose=request["purpose"])


urlpatterns = [
    path("pools/", pool_list, name="pools"),
    path("new-pool/", new_pool, name="new-pool"),
    path("pools/<str:name>/", pool, name="pool"),
    path("pools/<str:name>/edit/", edit_pool, name="edit-pool"),
    path("pools/<str:name>/delete/", remove_pool, name="delete-pool"),
]
