"""Checking, freezing, comparing and delivering releases."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts.tokens import MAX_DAYS
from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.items import rights
from itembank.items.models import ItemVersion
from itembank.loop.pools import recipe_for
from itembank.loop.readiness import check_release
from itembank.loop.release_jobs import release_order
from itembank.pages import cat_form
from itembank.pages.base import FORM, POST, Visit, attempt, bank_page, bound
from itembank.pages.fields import domain_field
from itembank.pages.pools import item_table
from itembank.pools import delivery, releases
from itembank.pools.cat_settings import LONGEST, CatSettings
from itembank.pools.comparison import compare_releases
from itembank.pools.models import Kind, Release
from itembank.pools.saved import find_pool

PILOT = "pilot"


class ScopeForm(forms.Form):
    """For a whole domain, or for the saved pool that `pool` names."""

    kind = forms.ChoiceField(
        label=_("Kind"), choices=[*Kind.choices, (PILOT, _("Pilot form, with uncalibrated items"))]
    )
    length = forms.IntegerField(
        label=_("Test length"),
        initial=CatSettings().max_length,
        min_value=1,
        max_value=LONGEST,
        required=False,
        help_text=_("For a CAT pool. A simulation tells how many items you need."),
    )
    purpose = forms.CharField(
        label=_("Purpose"),
        required=False,
        help_text=_("Items whose rights name purposes are taken only for one of those."),
    )

    def __init__(self, *args: Any, bank: Bank, pool: str, **options: Any) -> None:
        super().__init__(*args, **options)
        self.pool = pool
        if pool:
            del self.fields["purpose"], self.fields["length"]
        else:
            self.fields = {"domain": domain_field(bank), **self.fields}

    def scope(self, kind: str, domain: Domain | None = None, **more: Any) -> dict[str, Any]:
        """The form's values as `recipe_for` takes them."""
        changes = {"kind": Kind.FORM, "pilot": True} if kind == PILOT else {"kind": kind}
        return {"domain": domain.code if domain else "", "pool": self.pool, **more, **changes}


class ReleaseForm(ScopeForm):
    name = forms.CharField(label=_("Name"), help_text=_("Such as spring-2027. It cannot change."))


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Delivery system"), max_length=100)
    days = forms.IntegerField(
        label=_("Days it lasts"), initial=365, min_value=1, max_value=MAX_DAYS
    )


@bank_page("releases")
def release_list(visit: Visit) -> HttpResponse:
    rows = releases.listed_releases(visit.bank.releases.all())
    return visit.render("pools/list.html", page=visit.paginate(rows))


@bank_page("releases", Can.MAINTAIN, FORM)
def new_release(visit: Visit) -> HttpResponse:
    def create(name: str, **values: Any) -> HttpResponse:
        scope = form.scope(**values)
        if (recipe := recipe_for(visit.bank, **scope)).needs_tuning:
            return visit.start(release_order(visit.bank, name, **scope))
        return to_frozen(visit, releases.freeze_release(visit.actor, recipe, name).name)

    given: dict[str, Any] = visit.request.GET.dict()
    if "like" in given:
        given = _scope_of(releases.find_release(visit.bank, given["like"]))
    named = given.get("pool", "")
    pool = find_pool(visit.bank, named) if named else None
    form = bound(ReleaseForm, visit.request, bank=visit.bank, pool=named, initial=given)
    return attempt(form, create) or visit.render(
        "pools/new.html", form=form, pool=pool, pools=visit.bank.pools.all()
    )


def to_frozen(visit: Visit, name: str) -> HttpResponse:
    return visit.redirect("release", name, saying=gettext("The release is frozen."))


def _scope_of(release: Release) -> dict[str, Any]:
    """What the form needs to release the same test again."""
    if release.bank.pools.filter(name=release.pool).exists():
        return {"pool": release.pool, "kind": release.kind}
    length = CatSettings.of(release.cat_settings).max_length
    domain, kind = release.domain.code, release.kind
    return {"domain": domain, "kind": kind, "purpose": release.purpose, "length": length}


@bank_page("releases", Can.MAINTAIN)
def preview(visit: Visit) -> HttpResponse:
    form = ScopeForm(visit.request.GET, bank=visit.bank, pool=visit.request.GET.get("pool", ""))
    if not form.is_valid():
        return visit.render("pools/preview.html")
    try:
        readiness = check_release(recipe_for(visit.bank, **form.scope(**form.cleaned_data)))
    except Refusal as refusal:
        return visit.render("pools/preview.html", refusal=refusal)
    return visit.render("pools/preview.html", readiness=readiness)


@bank_page("releases")
def release(visit: Visit, name: str) -> HttpResponse:
    found = releases.find_release(visit.bank, name)
    page = visit.paginate(releases.entries_of(found))
    others = found.domain.releases.values_list("name", flat=True)
    return visit.render(
        "pools/release.html",
        release=found,
        page=page,
        warnings=_warnings(found),
        pool=visit.bank.pools.filter(name=found.pool).first(),
        settings=_test_of(found),
        others=others.exclude(pk=found.pk),
        earlier=others.filter(pk__lt=found.pk, kind=found.kind, pool=found.pool).first(),
        **item_table(list(page)),
    )


@bank_page("releases")
def compare(visit: Visit, name: str) -> HttpResponse:
    names = (visit.request.GET.get("with", ""), name)
    before, after = sorted(
        (releases.find_release(visit.bank, n) for n in names), key=lambda r: r.pk
    )
    comparison = compare_releases(before, after)
    was, now = _facts_of(before), _facts_of(after)
    facts = [(label, was.get(label), now.get(label)) for label in was | now]
    differing = [fact for fact in facts if fact[1] != fact[2]]
    rows = [(kind, row) for kind in ("removed", "added", "changed") for row in comparison[kind]]
    page = visit.paginate(rows, 100)
    return visit.render("pools/compare.html", comparison=comparison, settings=differing, page=page)


@bank_page("releases", Can.MAINTAIN, FORM)
def tokens(visit: Visit, name: str) -> HttpResponse:
    def show(form: TokenForm, secret: str = "") -> HttpResponse:
        return visit.render("pools/tokens.html", release=found, form=form, secret=secret)

    def create(**values: Any) -> HttpResponse:
        return show(TokenForm(), delivery.create_delivery_token(visit.actor, found, **values)[1])

    found, form = releases.find_release(visit.bank, name), bound(TokenForm, visit.request)
    return attempt(form, create) or show(form)


@bank_page("releases", Can.MAINTAIN, POST)
def revoke(visit: Visit, name: str, pk: int) -> HttpResponse:
    delivery.revoke_delivery_token(visit.actor, releases.find_release(visit.bank, name), pk)
    return visit.redirect("delivery-tokens", name, saying=gettext("The token is revoked."))


def _warnings(release: Release) -> list[tuple[str, Any, list[ItemVersion]]]:
    """What has happened to its items since: the tone, what to do, and the versions."""
    withdrawn: list[Any] = list(releases.withdrawn(releases.entries_of(release)))
    released = ItemVersion.objects.filter(release_items__release=release).select_related("item")
    corrected = _("Key corrected since. This release keeps the old key, so make a new one.")
    retired = _("Withdrawn since. Switch these off in your test player, or make a new release.")
    ending = _("The rights to these have ended, or end soon. Renew them, or make a new release.")
    return [
        ("bad", corrected, [entry.version for entry in withdrawn if entry.wrong_key]),
        ("bad", retired, [entry.version for entry in withdrawn if not entry.wrong_key]),
        ("warn", ending, list(rights.with_ending_rights(released, release.bank))),
    ]


def _test_of(release: Release) -> list[tuple[Any, Any]]:
    """The settings that are not the standard CAT's, and the blueprint."""
    if not release.cat_settings:
        return []
    settings = CatSettings.of(release.cat_settings)
    counts = [*settings.subdomain_shares.items(), *settings.demand_shares.items()]
    return [*cat_form.describe(settings), *((name, f"{n:.3g}") for name, n in counts)]


def _facts_of(release: Release) -> dict[Any, Any]:
    facts = {_("Kind"): release.get_kind_display(), _("Purpose"): release.purpose or None}
    if scale := release.scale:
        effects = [
            f"{first}–{last}: {effect:+.2f}" for first, last, effect in scale.position_effects
        ]
        facts |= {
            _("Population mean, variance"): f"{scale.mean:z.3f}, {scale.variance:.3f}",
            _("Reported mean, SD"): f"{scale.reporting_mean:g}, {scale.reporting_sd:g}",
            _("Position effects"): "; ".join(effects) or None,
        }
    return facts | dict(_test_of(release))


urlpatterns = [
    path("releases/", release_list, name="releases"),
    path("new-release/", new_release, name="new-release"),
    path("new-release/preview/", preview, name="preview-release"),
    path("releases/<str:name>/", release, name="release"),
    path("releases/<str:name>/compare/", compare, name="compare-releases"),
    path("releases/<str:name>/tokens/", tokens, name="delivery-tokens"),
    path("releases/<str:name>/tokens/<int:pk>/revoke/", revoke, name="revoke-delivery-token"),
]
