"""The drift dashboard, and each item's evidence with the decision on it."""

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.permissions import Can
from itembank.drift import lookup
from itembank.drift.decisions import change_of
from itembank.drift.models import Action, Verdict, Watch
from itembank.drift.wording import describe
from itembank.items.lookup import find_version
from itembank.loop.alarms import decide, run_to_adopt
from itembank.pages.base import FORM, POST, Visit, attempt, bank_page, bound
from itembank.pages.items import retirement_news
from itembank.parameters.history import adoptions_of
from itembank.pools.releases import releases_holding
from itembank.reviews.tasks import ALARM, pending_tasks

WHEN_TO = {
    Action.RETIRE: _("If it has leaked. New releases leave it out."),
    Action.REVISE: _("If its content has aged. The new version needs a pilot."),
    Action.RECALIBRATE: _("If it is sound, and the change will last. You then adopt the estimate."),
    Action.ACCEPT: _("If the change is harmless. Only a further one raises an alarm."),
}


def _explained_actions() -> list[tuple[str, str]]:
    layout = '<span>{}<span class="help">{}</span></span>'
    return [(action, format_html(layout, action.label, when)) for action, when in WHEN_TO.items()]


class DecisionForm(forms.Form):
    action = forms.ChoiceField(
        label=_("What should happen?"),
        choices=_explained_actions,
        widget=forms.RadioSelect({"class": "explained"}),
    )
    reason = forms.CharField(label=_("Reason"), required=False, help_text=_("Needed to accept."))


@bank_page("drift")
def dashboard(visit: Visit) -> HttpResponse:
    open_alarms = pending_tasks(visit.bank).filter(kind=ALARM).order_by()
    alarms = dict(open_alarms.values_list("version__item__domain").annotate(Count("pk")))
    domains = list(lookup.watched_domains(visit.bank))
    if not domains:
        return visit.render("drift/dashboard.html")
    wanted = visit.request.GET.get("domain")
    domain = max(domains, key=lambda each: (each.code == wanted, each.pk in alarms))
    verdicts = lookup.verdicts_in(domain)
    watch = Watch.objects.filter(domain=domain).first()
    order = lookup.check_order(domain)
    return visit.render(
        "drift/dashboard.html",
        domains=[(each, alarms.get(each.pk)) for each in domains],
        domain=domain,
        alarms=alarms.get(domain.pk),
        watch=watch,
        last_cohort=watch
        and verdicts.exclude(n=0, since="").exists()
        and watch.summary["cohorts"][-1],
        up_to_date=lookup.is_up_to_date(domain),
        last_check=visit.bank.jobs.filter(kind=order.kind, arguments=order.arguments).first(),
        counts=lookup.status_counts(domain),
        page=visit.paginate(verdicts),
        unadopted=lookup.awaiting_adoption(visit.bank),
    )


@bank_page("drift", Can.MAINTAIN, POST)
def check(visit: Visit, domain: str) -> HttpResponse:
    return visit.start(lookup.check_order(visit.bank.domain(domain)))


@bank_page("drift", methods=FORM, to_post=Can.MAINTAIN)
def item_drift(visit: Visit, id: str) -> HttpResponse:
    version = find_version(visit.bank, id)
    verdict = get_object_or_404(Verdict, version=version)

    def act(action: str, reason: str) -> HttpResponse:
        job = decide(visit.actor, version, action, reason)
        if action == Action.RECALIBRATE:
            news = gettext("The alarm stays open until you adopt the new estimate.")
            return visit.redirect("job", job.pk, saying=news)
        if action == Action.ACCEPT:
            news = gettext("The change of {id} is accepted.").format(id=version)
            return visit.redirect("drift", query={"domain": version.item.domain.code}, saying=news)
        if action == Action.RETIRE:
            return visit.redirect("item", id, saying=retirement_news(version.item))
        news = gettext("The drifted version is retired, and this draft waits for its changes.")
        return visit.redirect("item", version.item.latest, saying=news)

    form = bound(DecisionForm, visit.request)
    return attempt(form, act) or visit.render(
        "drift/item.html",
        version=version,
        verdict=verdict,
        meaning=describe(verdict),
        alarm=pending_tasks(visit.bank).filter(kind=ALARM, version=version).first(),
        run_to_adopt=run_to_adopt(version),
        form=form if change_of(version) else None,
        decisions=version.drift_decisions.select_related("user"),
        releases=releases_holding(version.item),
    )


@bank_page("drift")
def comparison_chart(visit: Visit, domain: str) -> HttpResponse:
    from itembank.pages.charts import drift

    measured = lookup.verdicts_in(visit.bank.domain(domain)).filter(current__isnull=False)
    points = measured.values_list(
        "version__structured_id", "status", "banked", "current", "details__current_se"
    )
    return drift.banked_against_current(
        list(map(drift.Point._make, points)), visit.bank.rules.drift_size
    )


@bank_page("drift")
def cohort_chart(visit: Visit, domain: str) -> HttpResponse:
    from itembank.pages.charts import drift

    return drift.cohorts(
        get_object_or_404(Watch, domain=visit.bank.domain(domain)).summary["cohorts"]
    )


@bank_page("drift")
def timeline_chart(visit: Visit, id: str) -> HttpResponse:
    from itembank.pages.charts import drift

    version = find_version(visit.bank, id)
    verdicts = Verdict.objects.filter(version__item=version.item).select_related("version")
    return drift.timeline(list(verdicts.order_by("version__number")), adoptions_of(version.item))


urlpatterns = [
    path("drift/", dashboard, name="drift"),
    path("drift/<str:domain>/check/", check, name="check-drift"),
    path("drift/<str:domain>/comparison.svg", comparison_chart, name="drift-comparison-chart"),
    path("drift/<str:domain>/cohorts.svg", cohort_chart, name="drift-cohort-chart"),
    path("items/<str:id>/drift/", item_drift, name="item-drift"),
    path("items/<str:id>/drift.svg", timeline_chart, name="drift-timeline-chart"),
]
