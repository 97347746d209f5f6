"""“Try this test”. A test in progress lives in the maintainer's session."""

from typing import TYPE_CHECKING, Any

import msgspec
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.urls import path

from itembank.banks.permissions import Can
from itembank.errors import Conflict
from itembank.pages.base import FORM, Visit, attempt, bank_page, bound
from itembank.pages.simulations import STOPS, TestForm, asked_for
from itembank.simulations.orders import title_of

if TYPE_CHECKING:
    from itembank.simulations.trial import Trial


def _key(visit: Visit) -> str:
    return f"tried-test-{visit.bank.pk}"


def _resume(visit: Visit) -> "Trial | None":
    from itembank.simulations.trial import Trial

    return msgspec.convert(visit.request.session.get(_key(visit)), Trial | None)


def _go_on(visit: Visit, trial: "Trial") -> HttpResponse:
    visit.request.session[_key(visit)] = trial.saved()
    return visit.redirect("trial")


@bank_page("simulation", Can.MAINTAIN, FORM)
def start(visit: Visit) -> HttpResponse:
    def begin(**values: Any) -> HttpResponse:
        from itembank.simulations.trial import Trial

        return _go_on(visit, Trial.start(visit.actor, visit.bank, form.request(**values)))

    last = _resume(visit) if "again" in visit.request.GET else None
    like = last.request.as_dict() if last else asked_for(visit)
    form = bound(TestForm, visit.request, bank=visit.bank, like=like)
    return attempt(form, begin) or visit.render("simulations/start_trial.html", form=form)


@bank_page("simulation", Can.MAINTAIN, FORM)
def take(visit: Visit) -> HttpResponse:
    if not (trial := _resume(visit)):
        return visit.redirect("try-test")
    # A form sent twice, or from an older tab, is no answer to the item that is due.
    turn = f"{trial.seed}-{len(trial.steps)}"
    if visit.request.method == "POST":
        try:
            if visit.request.POST.get("turn") == turn:
                trial.answer(visit.actor, visit.bank, dict(visit.request.POST.lists()))
        except Conflict as conflict:
            messages.error(visit.request, str(conflict))
        return _go_on(visit, trial)
    return visit.render(
        "simulations/trial.html",
        trial=trial,
        title=title_of(visit.bank, trial.request),
        turn=turn,
        version=trial.version,
        points=range(trial.item.max_score + 1) if trial.item else (),
        last=trial.steps[-1] if trial.steps else None,
        ending=STOPS.get(trial.stop),
    )


@bank_page("simulation", Can.MAINTAIN)
def chart(visit: Visit) -> HttpResponse:
    from itembank.pages.charts import simulations

    if not (trial := _resume(visit)):
        raise Http404
    return simulations.estimate(trial)


urlpatterns = [
    path("try-test/", start, name="try-test"),
    path("try-test/take/", take, name="trial"),
    path("try-test/estimate.svg", chart, name="trial-chart"),
]
