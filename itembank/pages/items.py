"""An item's page, and what can be done there."""

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.urls import path
from django.utils.translation import gettext

from itembank.analyses.orders import rechecks
from itembank.banks.permissions import Can
from itembank.drift.models import Verdict
from itembank.errors import Refusal
from itembank.items import versions
from itembank.items.lookup import find_version
from itembank.items.models import UNAPPROVED, Item, ItemVersion
from itembank.items.serving import send_media
from itembank.items.working_copies import own_copies, subject_of
from itembank.jobs.queue import submit
from itembank.loop.revising import keep_parameters
from itembank.pages.attributes import facts_about
from itembank.pages.base import POST, Visit, bank_page
from itembank.parameters import history
from itembank.pools.models import ReleaseItem
from itembank.pools.releases import releases_holding
from itembank.responses.models import BatchItem
from itembank.reviews.access import reach_media
from itembank.reviews.approval import written_by
from itembank.reviews.tasks import pending_tasks


@bank_page("items")
def item(visit: Visit, id: str) -> HttpResponse:
    version = find_version(visit.bank, id)
    item = version.item
    adoptions = history.adoptions_of(item)
    released = ReleaseItem.objects.filter(version__item=item)
    return visit.render(
        "items/item.html",
        version=version,
        item=item,
        unapproved=version.status in UNAPPROVED,
        wrote_it=version.status in UNAPPROVED
        and bool(written_by(visit.actor, visit.bank, [version])),
        may_keep_parameters=any(
            each.version.number < version.number
            and each.version.content.response == version.content.response
            for each in adoptions
        ),
        versions=item.versions.order_by("-number"),
        unsaved=own_copies(visit.actor, visit.bank, subject_of(item)).exists(),
        record=history.current_records([version]).get(version.pk),
        adoptions=adoptions[::-1],
        verdict=Verdict.objects.filter(version=version).first(),
        tasks=pending_tasks(visit.bank).filter(version__item=item),
        released=released.select_related("release", "version").defer("release__left_out"),
        answered=BatchItem.objects.filter(version__item=item).select_related("batch"),
        **facts_about(version),
    )


@bank_page("items", methods=POST)
def try_answer(visit: Visit, id: str) -> HttpResponse:
    """Scores what was entered in the candidate's view. Nothing is stored."""
    content = find_version(visit.bank, id).content
    if content.response is None:
        raise Refusal(gettext("This item cannot be answered here."))
    score = content.response.score_form(dict(visit.request.POST.lists()))
    return visit.render("items/score.html", score=score, max_score=content.max_score)


@bank_page("items", Can.ENTER)
def media(visit: Visit, name: str) -> HttpResponseBase:
    return send_media(
        reach_media(visit.actor, visit.bank, name), visit.request.headers.get("Range", "")
    )


@bank_page("items")
def history_chart(visit: Visit, id: str) -> HttpResponse:
    from itembank.pages.charts import parameters

    return parameters.history(history.adoptions_of(find_version(visit.bank, id).item))


@bank_page("items", Can.MAINTAIN, POST)
def correct_key(visit: Visit, id: str) -> HttpResponse:
    key = visit.request.POST.get("key", "")
    wrong = find_version(visit.bank, id)
    corrected = versions.correct_key(visit.actor, wrong, key)
    check_again(visit, wrong)
    saying = gettext("The key is corrected, and stored answers are rescored.")
    return visit.redirect("item", corrected, saying=saying)


def check_again(visit: Visit, wrong: ItemVersion) -> None:
    """Repeats the item analyses that questioned a key which is now corrected."""
    for order in rechecks(wrong):
        submit(visit.actor, visit.bank, order)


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
    keep_parameters(visit.actor, find_version(visit.bank, id), reason)
    return visit.redirect("item", id, saying=gettext("The parameters are carried over."))


urlpatterns = [
    path("items/<str:id>/", item, name="item"),
    path("items/<str:id>/try/", try_answer, name="try-answer"),
    path("items/<str:id>/history.svg", history_chart, name="history-chart"),
    path("items/<str:id>/correct-key/", correct_key, name="correct-key"),
    path("items/<str:id>/retire/", retire, name="retire"),
    path("items/<str:id>/carry-over/", carry_over, name="carry-over"),
    path("media/<str:name>", media, name="media"),
]
