"""The review page of one item. Guests come here, so items are found through `reviews.access`."""

import re
from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can, granted
from itembank.errors import Conflict, Forbidden, NotFound, Refusal
from itembank.items.models import ItemVersion
from itembank.pages.base import POST, Visit, bank_page
from itembank.pages.reviews import SendForm
from itembank.reviews import comments, deciding, queues
from itembank.reviews.access import reach_version
from itembank.reviews.dossier import dossier_of


@bank_page("review", Can.ENTER)
def review(visit: Visit, id: str) -> HttpResponse:
    return _page(visit, _latest(visit, id))


@bank_page("review", Can.DECIDE, POST)
def answer(visit: Visit, id: str) -> HttpResponse:
    version = _latest(visit, id)
    response = version.content.response
    raw = response.answer_in(dict(visit.request.POST.lists())) if response else ""
    deciding.answer_first(visit.actor, version, _revision_read(visit, version), raw)
    return visit.redirect("review-item", version)


@bank_page("review", Can.DECIDE, POST)
def decide(visit: Visit, id: str) -> HttpResponse:
    version, posted = _latest(visit, id), visit.request.POST
    _previous, following = queues.neighbours(visit.actor, version)
    approve, note, ticked = "approve" in posted, posted.get("note", ""), posted.getlist("confirmed")
    try:
        revision = _revision_read(visit, version)
        deciding.decide(
            visit.actor, version, revision, approve=approve, confirmed=ticked, note=note
        )
    except NotFound:
        raise
    except Refusal as refusal:
        # Ticks vouch for a text, so they go when it has changed. The note stays.
        kept = [] if isinstance(refusal, Conflict) else ticked
        return _page(visit, version, refusal=refusal, note=note, confirmed=kept)
    news = _("{id} is approved.") if approve else _("{id} goes back to its author.")
    if following:
        return visit.redirect("review-item", following, saying=news.format(id=version))
    return visit.redirect("queue", saying=news.format(id=version))


@bank_page("review", Can.COMMENT, POST)
def comment(visit: Visit, id: str, thread: int | None = None) -> HttpResponse:
    version, text = _latest(visit, id), visit.request.POST.get("text", "")
    first = None if thread is None else comments.find_thread(version.item, thread)
    try:
        comments.comment(visit.actor, version.item, text, first)
    except (Forbidden, NotFound):
        raise
    except Refusal as refusal:
        return _page(visit, version, unsent={"thread": thread, "text": text, "refusal": refusal})
    return visit.redirect("review-item", version)


@bank_page("review", Can.COMMENT, POST)
def resolve(visit: Visit, id: str, thread: int) -> HttpResponse:
    version = _latest(visit, id)
    first = comments.find_thread(version.item, thread)
    comments.resolve(visit.actor, first, resolved="reopen" not in visit.request.POST)
    return visit.redirect("review-item", version)


def _latest(visit: Visit, id: str) -> ItemVersion:
    return reach_version(visit.actor, visit.bank, id).item.latest


def _revision_read(visit: Visit, version: ItemVersion) -> int:
    """`reviewed` is the version's key and the revision that the page showed."""
    if read := re.fullmatch(rf"{version.pk}:(\d{{1,9}})", visit.request.POST.get("reviewed", "")):
        return int(read[1])
    raise Conflict(_("Changed since you looked, so review again: {ids}.").format(ids=version))


def _page(visit: Visit, version: ItemVersion, **typed: Any) -> HttpResponse:
    previous, following = queues.neighbours(visit.actor, version)
    allowed = granted(visit.actor, visit.bank)
    return visit.render(
        "reviews/item.html",
        version=version,
        dossier=dossier_of(visit.actor, version),
        previous=previous,
        following=following,
        checklist=visit.bank.rules.checklist,
        form=SendForm(visit) if Can.WRITE in allowed else None,
        **typed,
    )


urlpatterns = [
    path("items/<str:id>/review/", review, name="review-item"),
    path("items/<str:id>/review/answer/", answer, name="answer-first"),
    path("items/<str:id>/review/decide/", decide, name="decide-review"),
    path("items/<str:id>/comments/", comment, name="comment"),
    path("items/<str:id>/comments/<int:thread>/", comment, name="reply"),
    path("items/<str:id>/comments/<int:thread>/resolve/", resolve, name="resolve-thread"),
]
