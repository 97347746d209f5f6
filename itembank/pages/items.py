"""The item list, an item's page, and what can be done there."""

from datetime import date

from django import forms
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.permissions import Can
from itembank.drift.models import Verdict
from itembank.errors import Refusal
from itembank.items import rights, versions
from itembank.items.lookup import find_version
from itembank.items.media import find_media
from itembank.items.models import UNAPPROVED, Item
from itembank.items.serving import send_media
from itembank.items.working_copies import own_copies, subject_of
from itembank.loop.filters import ItemFilter
from itembank.pages.base import FORM, POST, Visit, attempt, bank_page, bound
from itembank.pages.fields import DayField
from itembank.parameters import history
from itembank.pools.models import ReleaseItem
from itembank.pools.releases import releases_holding
from itembank.responses.models import BatchItem
from itembank.reviews.tasks import pending_tasks


class RightsForm(forms.Form):
    source = forms.CharField(
        label=_("Source"), required=False, help_text=_("Empty for the bank's own items.")
    )
    holder = forms.CharField(label=_("Rights holder"), required=False)
    licence = forms.CharField(label=_("Licence"), required=False)
    purposes = forms.CharField(
        label=_("Permitted purposes"),
        required=False,
        help_text=_("Separated by commas. With none, any purpose is permitted."),
    )
    until = DayField(label=_("Last day of use"), required=False)
    evidence = forms.CharField(
        label=_("Evidence"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Where the permission is on record."),
    )


@bank_page("items")
def item_list(visit: Visit) -> HttpResponse:
    chosen = ItemFilter(visit.bank, visit.request.GET)
    page = visit.paginate(chosen.qs)
    records = history.current_records(list(page))
    return visit.render(
        "items/list.html",
        form=chosen.form,
        page=page,
        rows=[(version, records.get(version.pk)) for version in page],
        bank_has_items=visit.bank.items.exists(),
    )


@bank_page("items")
def item(visit: Visit, id: str) -> HttpResponse:
    version = find_version(visit.bank, id)
    item = version.item
    adoptions = history.adoptions_of(item)
    purposes = item.rights.purposes if item.rights else []
    return visit.render(
        "items/item.html",
        version=version,
        item=item,
        unapproved=version.status in UNAPPROVED,
        versions=item.versions.order_by("-number"),
        unsaved=own_copies(visit.actor, visit.bank, subject_of(item)).exists(),
        record=history.current_records([version]).get(version.pk),
        adoptions=adoptions[::-1],
        rights_obstacle=rights.obstacle(item, (purposes or [""])[0], timezone.localdate()),
        verdict=Verdict.objects.filter(version=version).first(),
        tasks=pending_tasks(visit.bank).filter(version__item=item),
        released=ReleaseItem.objects.filter(version__item=item).select_related(
            "release", "version"
        ),
        answered=BatchItem.objects.filter(version__item=item).select_related("batch"),
    )


@bank_page("items", methods=POST)
def try_answer(visit: Visit, id: str) -> HttpResponse:
    """Scores what was entered in the candidate's view. Nothing is stored."""
    content = find_version(visit.bank, id).content
    if content.response is None:
        raise Refusal(gettext("This item cannot be answered here."))
    score = content.response.score_form(dict(visit.request.POST.lists()))
    return visit.render("items/score.html", score=score, max_score=content.max_score)


@bank_page("items")
def media(visit: Visit, name: str) -> HttpResponseBase:
    return send_media(find_media(visit.bank, name), visit.request.headers.get("Range", ""))


@bank_page("items")
def history_chart(visit: Visit, id: str) -> HttpResponse:
    from itembank.pages.charts import parameters

    return parameters.history(history.adoptions_of(find_version(visit.bank, id).item))


@bank_page("items", Can.MAINTAIN, FORM)
def edit_rights(visit: Visit, id: str) -> HttpResponse:
    version = find_version(visit.bank, id)
    item = version.item

    def save(source: str, purposes: str, until: date | None, **texts: str) -> HttpResponse:
        terms = rights.Terms(purposes=tuple(purposes.split(",")), until=until, **texts)
        rights.set_rights(visit.actor, visit.bank, [item], source, terms)
        return visit.redirect("item", id, saying=gettext("The rights are saved."))

    now = {"source": item.source}
    if item.rights:
        now |= forms.model_to_dict(item.rights) | {"purposes": ", ".join(item.rights.purposes)}
    form = bound(RightsForm, visit.request, initial=now)
    return attempt(form, save) or visit.render(
        "parts/form_page.html",
        form=form,
        title=gettext("Rights of {id}").format(id=version),
        button=_("Save rights"),
    )


@bank_page("items", Can.MAINTAIN, POST)
def correct_key(visit: Visit, id: str) -> HttpResponse:
    key = visit.request.POST.get("key", "")
    corrected = versions.correct_key(visit.actor, find_version(visit.bank, id), key)
    saying = gettext("The key is corrected and stored answers are rescored. Calibrate again.")
    return visit.redirect("item", corrected, saying=saying)


@bank_page("items", Can.MAINTAIN, POST)
def retire(visit: Visit, id: str) -> HttpResponse:
    reason = visit.request.POST.get("reason", "")
    item = find_version(visit.bank, id).item
    versions.retire(visit.actor, item, reason)
    return visit.redirect("item", id, saying=retirement_news(item))


def retirement_news(item: Item) -> str:
    if names := releases_holding(item):
        news = gettext("The item is retired. These releases still hold it: {names}.")
        return news.format(names=", ".join(names))
    return gettext("The item is retired. No release holds it.")


@bank_page("items", Can.MAINTAIN, POST)
def carry_over(visit: Visit, id: str) -> HttpResponse:
    reason = visit.request.POST.get("reason", "")
    history.carry_over(visit.actor, find_version(visit.bank, id), reason)
    return visit.redirect("item", id, saying=gettext("The parameters are carried over."))


urlpatterns = [
    path("items/", item_list, name="items"),
    path("items/<str:id>/", item, name="item"),
    path("items/<str:id>/try/", try_answer, name="try-answer"),
    path("items/<str:id>/history.svg", history_chart, name="history-chart"),
    path("items/<str:id>/rights/", edit_rights, name="edit-rights"),
    path("items/<str:id>/correct-key/", correct_key, name="correct-key"),
    path("items/<str:id>/retire/", retire, name="retire"),
    path("items/<str:id>/carry-over/", carry_over, name="carry-over"),
    path("media/<str:name>", media, name="media"),
]
